crdApproval:
  protectedGroups: [platform.example.com]
  unapproved: warn
  approvalUrlPrefixes: [https://git.example.com/api-reviews]
