apiVersion: ml.example.com/v1
kind: TrainingJob
metadata: {name: vision, namespace: ml}
spec: {roles: [{name: worker, replicas: 4, template: {spec: {imagePullSecrets: [{name: registry}], containers: [{name: app, resources: {limits: {cpu: 2}}}]}}}]}
