fpga: {mode: warn}
crdApproval: {mode: warn, protectedGroups: [platform.example.com], unapproved: allow}
interpreters: {mode: warn}
workloadRules: [{name: budget, mode: warn, maxResources: {cpu: 16}}]
hooks: {mode: warn}
