apiVersion: apps/v1
kind: Deployment
metadata: {name: at-the-cap, namespace: ml}
spec:
  replicas: 4
  template: {spec: {containers: [{name: app, resources: {limits: {cpu: 4}}}], imagePullSecrets: [{name: registry}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: too-many, namespace: ml}
spec:
  replicas: 11
  template: {spec: {containers: [{name: app, resources: {limits: {cpu: 1}}}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: aliased-gpus, namespace: ml}
spec:
  replicas: 3
  template: {spec: {containers: [{name: app, resources: {limits: {example.com/gpu: 2}}}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: missing-secret, namespace: ml}
spec:
  replicas: 1
  template: {spec: {containers: [{name: app, resources: {limits: {cpu: 1}}}], imagePullSecrets: [{name: gone}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: stateful, namespace: ml}
spec:
  replicas: 17
  template: {spec: {containers: [{name: app, resources: {limits: {cpu: 1}}}]}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: replicas, namespace: ml}
spec:
  replicas: 17
  template: {spec: {containers: [{name: app, resources: {limits: {cpu: 1}}}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: daemon, namespace: ml}
spec:
  template: {spec: {containers: [{name: app, resources: {limits: {cpu: 16}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job, namespace: ml}
spec: {parallelism: 3, template: {spec: {containers: [{name: app, resources: {limits: {cpu: 6}}}]}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: cron, namespace: ml}
spec: {jobTemplate: {spec: {parallelism: 3, template: {spec: {containers: [{name: app, resources: {limits: {cpu: 6}}}]}}}}}
---
apiVersion: example.com/v1
kind: Fleet
metadata: {name: clamped, namespace: shop}
spec: {size: 9, cpu: 1, service: db}
---
apiVersion: example.com/v1
kind: Fleet
metadata: {name: missing-service, namespace: shop}
spec: {size: 1, cpu: 1, service: gone}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: ray, namespace: ml}
spec:
  headGroupSpec: {template: {spec: {containers: [{name: head}]}}}
  workerGroupSpecs: [{groupName: gpu, replicas: 5, maxReplicas: 5, template: {spec: {containers: [{name: app, resources: {limits: {nvidia.com/gpu: 1}}}]}}}]
