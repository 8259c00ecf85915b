settings: settings.yaml
cases:
  - name: the autoscaler's ceiling counts
    input: workloads.yaml
    expect: {status: denied, rule: workloadRules/gpu-budget, message: "12"}
  - name: fifty replicas become twenty
    input: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 50}}
    expect:
      status: changed
      object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 20}}
