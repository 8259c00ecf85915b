# Six workers with two GPUs each are over the budget of eight: refused.
apiVersion: example.com/v1
kind: TrainingRun
metadata:
  name: ranking-model
spec:
  workers: 6
  gpusPerWorker: 2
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
