query: podList
pods: []
params: {labelSelector: a in b}
