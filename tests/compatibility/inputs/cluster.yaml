apiVersion: v1
kind: Service
metadata: {name: db, namespace: shop}
spec: {selector: {app: db}}
---
apiVersion: v1
kind: Secret
metadata: {name: registry, namespace: ml}
---
apiVersion: fpga.intel.com/v2
kind: FpgaRegion
metadata: {name: board, namespace: ml}
spec: {interfaceId: 0123456789abcdef}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: scaled, namespace: ml}
spec:
  replicas: 2
  template: {spec: {containers: [{name: app, resources: {limits: {cpu: 4}}}]}}
status: {replicas: 2, updatedReplicas: 2, availableReplicas: 2, readyReplicas: 2}
---
apiVersion: v1
kind: Pod
metadata: {name: crashed, namespace: shop, uid: crashed-uid, creationTimestamp: "2026-01-31T09:00:00Z", labels: {app: web}}
spec: {containers: [{name: app}], nodeName: node-2}
status:
  phase: Running
  containerStatuses:
    - name: app
      restartCount: 7
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-01-31T11:50:00Z"}}
