# Stored Pods, to be judged with `--operation delete`. The first is protected, the second is not.
apiVersion: v1
kind: Pod
metadata:
  name: checkout-7d9f8
  namespace: shop
  creationTimestamp: "2026-03-02T09:14:00Z"
  labels: {app: checkout}
spec:
  nodeName: node-1
  containers:
    - {name: app, image: registry.example.com/checkout:3.1}
status:
  phase: Running
  containerStatuses:
    - name: app
      ready: false
      restartCount: 7
      state:
        waiting: {reason: CrashLoopBackOff}
      lastState:
        terminated: {exitCode: 137, reason: OOMKilled, finishedAt: "2026-03-02T09:40:00Z"}
---
apiVersion: v1
kind: Pod
metadata:
  name: catalog-5c6b2
  namespace: shop
  creationTimestamp: "2026-03-01T17:02:00Z"
  labels: {app: catalog}
spec:
  nodeName: node-2
  containers:
    - {name: app, image: registry.example.com/catalog:1.9}
status:
  phase: Running
  containerStatuses:
    - name: app
      ready: true
      restartCount: 0
      state:
        running: {startedAt: "2026-03-01T17:02:10Z"}
