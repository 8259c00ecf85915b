workloadRules:
  - name: gpu-budget
    maxResources:
      nvidia.com/gpu: "8"
  - name: replica-cap
    kinds: [{apiVersion: apps/v1, kind: Deployment}]
    maxReplicas: 20
    overMaxReplicas: clamp
