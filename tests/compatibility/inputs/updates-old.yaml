apiVersion: apps/v1
kind: Deployment
metadata: {name: healthy, namespace: ml}
spec:
  replicas: 2
  template: {spec: {containers: [{name: app, resources: {limits: {cpu: 1}}}]}}
status: {replicas: 2, updatedReplicas: 2, availableReplicas: 2, readyReplicas: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: unhealthy, namespace: ml}
spec:
  replicas: 2
  template: {spec: {containers: [{name: app, resources: {limits: {cpu: 1}}}]}}
status: {replicas: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shrinks, namespace: ml}
spec:
  replicas: 30
  template: {spec: {containers: [{name: app, resources: {limits: {cpu: 1}}}]}}
---
apiVersion: example.com/v1
kind: Fleet
metadata: {name: autoscaled, namespace: shop}
spec: {size: 4, cpu: 1, service: db}
