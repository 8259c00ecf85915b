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
---
apiVersion: v1
kind: Pod
metadata: {name: released, namespace: shop, uid: released-uid, creationTimestamp: "2026-01-30T09:00:00Z", annotations: {example.com/release: "yes"}}
spec: {containers: [{name: app}], nodeName: node-2}
status:
  phase: Running
  containerStatuses:
    - name: app
      restartCount: 7
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-01-31T11:50:00Z"}}
---
apiVersion: v1
kind: Pod
metadata: {name: db-0, namespace: shop, uid: db-0-uid, creationTimestamp: "2026-01-20T09:00:00Z", labels: {app: db}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: db-uid}]}
spec: {containers: [{name: app}], nodeName: node-1, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
status:
  phase: Running
  podIP: 192.0.2.7
  containerStatuses: [{name: app, ready: true, restartCount: 1, state: {running: {}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: waiting, namespace: ml, uid: waiting-uid, creationTimestamp: "2026-01-25T09:00:00Z", annotations: {kubesphere.io/alias-name: trainer}}
spec: {containers: [{name: app}]}
status:
  phase: Pending
---
apiVersion: v1
kind: Service
metadata: {name: db, namespace: shop}
spec: {selector: {app: db}}
