# The autoscaler may add workers up to maxReplicas, which is over the budget of eight GPUs: refused.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: ranking-model
spec:
  entrypoint: python train.py
  rayClusterSpec:
    enableInTreeAutoscaling: true
    headGroupSpec:
      template:
        spec:
          containers:
            - name: head
              image: registry.example.com/ray:2.46
              resources:
                limits: {cpu: 2, memory: 8Gi}
    workerGroupSpecs:
      - groupName: gpu
        replicas: 1
        maxReplicas: 6
        template:
          spec:
            containers:
              - name: worker
                image: registry.example.com/ray:2.46
                resources:
                  limits: {cpu: 8, memory: 32Gi, nvidia.com/gpu: 2}
---
# Fifty replicas are clamped to twenty.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
spec:
  replicas: 50
  selector:
    matchLabels: {app: storefront}
  template:
    metadata:
      labels: {app: storefront}
    spec:
      containers:
        - {name: app, image: registry.example.com/storefront:5.2}
