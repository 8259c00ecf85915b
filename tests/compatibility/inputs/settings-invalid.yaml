podrules: []
