crdApproval:
  protectedGroups: [platform.example.com]
  breakingChanges: deny
  deletion: deny
