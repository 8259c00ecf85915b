# A misspelt alias fails at `kubectl apply`, not later in the ReplicaSet's events.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: archiver
spec:
  selector:
    matchLabels: {app: archiver}
  template:
    metadata:
      labels: {app: archiver}
    spec:
      containers:
        - name: app
          image: registry.example.com/archiver:2.0
          resources:
            limits:
              fpga.intel.com/compresion: 1
