mutate: false
fpga: {mode: ignore}
deviceAliases: [{name: example.com/gpu, resource: nvidia.com/gpu}]
workloadRules: [{name: cap, kinds: [{apiVersion: apps/v1, kind: Deployment}], maxReplicas: 10, overMaxReplicas: clamp}]
