name: every role is a component
operation: InterpretComponent
desiredObj:
  apiVersion: ml.example.com/v1
  kind: TrainingJob
  metadata: {name: vision, namespace: ml}
  spec:
    roles:
      - name: worker
        replicas: 4
        template:
          spec:
            nodeSelector: {accelerator: a100}
            containers:
              - name: train
                resources:
                  requests: {cpu: "1.5", memory: 8Gi}
                  limits: {nvidia.com/gpu: 2}
              - name: metrics
                resources:
                  requests: {cpu: 100m, memory: 512Mi}
      - name: coordinator
output:
  components:
    - name: coordinator
      replicas: 1
    - name: worker
      replicas: 4
      replicaRequirements:
        nodeClaim:
          nodeSelector: {accelerator: a100}
        resourceRequest: {cpu: 1600m, memory: 8.5Gi, nvidia.com/gpu: 2}
---
name: a Secret that two roles share is listed once
operation: InterpretDependency
desiredObj:
  apiVersion: ml.example.com/v1
  kind: TrainingJob
  metadata: {name: vision, namespace: ml}
  spec:
    roles:
      - name: worker
        template:
          spec:
            imagePullSecrets: [{name: registry}]
            volumes:
              - name: data
                persistentVolumeClaim: {claimName: images}
      - name: coordinator
        template:
          spec:
            imagePullSecrets: [{name: registry}]
output:
  dependencies:
    - {apiVersion: v1, kind: PersistentVolumeClaim, namespace: ml, name: images}
    - {apiVersion: v1, kind: Secret, namespace: ml, name: registry}
---
name: a running job is healthy
operation: InterpretHealth
observedObj:
  apiVersion: ml.example.com/v1
  kind: TrainingJob
  status: {phase: Running}
output:
  healthy: true
---
name: a job with no status is not
operation: InterpretHealth
observedObj:
  apiVersion: ml.example.com/v1
  kind: TrainingJob
output:
  healthy: false
