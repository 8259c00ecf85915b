module: {tag: v9, digest: "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
mode: monitor
rbac: {create: false}
settings:
  mutate: false
  queries: true
  fpga: {fromCluster: true}
  crdApproval: {mode: ignore}
  interpreters: {mode: ignore}
  hooks: {mode: ignore}
  workloadRules: [{name: cap, kinds: [{apiVersion: apps/v1, kind: Deployment}], maxReplicas: 10, overMaxReplicas: clamp}]
