apiVersion: apps/v1
kind: Deployment
metadata: {name: healthy, namespace: ml}
spec:
  replicas: 3
  template: {spec: {containers: [{name: app, resources: {limits: {cpu: 1}}}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: unhealthy, namespace: ml}
spec:
  replicas: 3
  template: {spec: {containers: [{name: app, resources: {limits: {cpu: 1}}}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shrinks, namespace: ml}
spec:
  replicas: 20
  template: {spec: {containers: [{name: app, resources: {limits: {cpu: 1}}}]}}
---
apiVersion: example.com/v1
kind: Fleet
metadata: {name: autoscaled, namespace: shop}
spec: {size: 1, cpu: 1, service: db}
