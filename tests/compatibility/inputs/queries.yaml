query: podStatus
pod: {spec: {containers: [{name: app}]}, status: {phase: Running, containerStatuses: [{name: app, restartCount: 3, state: {waiting: {reason: CrashLoopBackOff}}}]}}
---
request:
  query: podList
  namespace: shop
  params: {serviceName: db, sortBy: name, ascending: "true", limit: "1", page: "2"}
  services: [{metadata: {name: db, namespace: shop}, spec: {selector: {app: db}}}]
  pods:
    - metadata: {name: b, namespace: shop, labels: {app: db}}
    - metadata: {name: a, namespace: shop, labels: {app: db}}
    - metadata: {name: c, namespace: shop}
---
query: crdApproval
crd: {metadata: {annotations: {api-approved.kubernetes.io: "https://git.example.com/reviews/1"}}, spec: {group: platform.example.com}}
---
query: crdApproval
crd: {metadata: {annotations: {api-approved.kubernetes.io: "unapproved"}}, spec: {group: test.k8s.io}}
---
query: crdApproval
crd: {metadata: {annotations: {api-approved.kubernetes.io: "no"}}, spec: {group: test.k8s.io}}
---
query: crdApproval
crd: {metadata: {annotations: {api-approved.kubernetes.io: ""}}, spec: {group: example.org}}
---
query: interpret
operation: InterpretReplica
desiredObj: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: ml, labels: {resourcetemplate.karmada.io/retain-replicas: "true"}}, spec: {replicas: 2, template: {spec: {imagePullSecrets: [{name: registry}], containers: [{name: app, resources: {requests: {cpu: 500m}}}]}}}, status: {replicas: 2, readyReplicas: 1}}
---
query: interpret
operation: InterpretStatus
desiredObj: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: ml, labels: {resourcetemplate.karmada.io/retain-replicas: "true"}}, spec: {replicas: 2, template: {spec: {imagePullSecrets: [{name: registry}], containers: [{name: app, resources: {requests: {cpu: 500m}}}]}}}, status: {replicas: 2, readyReplicas: 1}}
---
query: interpret
operation: InterpretHealth
desiredObj: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: ml, labels: {resourcetemplate.karmada.io/retain-replicas: "true"}}, spec: {replicas: 2, template: {spec: {imagePullSecrets: [{name: registry}], containers: [{name: app, resources: {requests: {cpu: 500m}}}]}}}, status: {replicas: 2, readyReplicas: 1}}
---
query: interpret
operation: InterpretDependency
desiredObj: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: ml, labels: {resourcetemplate.karmada.io/retain-replicas: "true"}}, spec: {replicas: 2, template: {spec: {imagePullSecrets: [{name: registry}], containers: [{name: app, resources: {requests: {cpu: 500m}}}]}}}, status: {replicas: 2, readyReplicas: 1}}
---
query: interpret
operation: ReviseReplica
desiredObj: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: ml, labels: {resourcetemplate.karmada.io/retain-replicas: "true"}}, spec: {replicas: 2, template: {spec: {imagePullSecrets: [{name: registry}], containers: [{name: app, resources: {requests: {cpu: 500m}}}]}}}, status: {replicas: 2, readyReplicas: 1}}
inputReplicas: 7
---
query: interpret
operation: AggregateStatus
desiredObj: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: ml, labels: {resourcetemplate.karmada.io/retain-replicas: "true"}}, spec: {replicas: 2, template: {spec: {imagePullSecrets: [{name: registry}], containers: [{name: app, resources: {requests: {cpu: 500m}}}]}}}, status: {replicas: 2, readyReplicas: 1}}
statusItems: [{clusterName: east, status: {replicas: 2}}, {clusterName: west, status: {replicas: 3}}]
---
query: interpret
operation: Retain
desiredObj: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: ml, labels: {resourcetemplate.karmada.io/retain-replicas: "true"}}, spec: {replicas: 2, template: {spec: {imagePullSecrets: [{name: registry}], containers: [{name: app, resources: {requests: {cpu: 500m}}}]}}}, status: {replicas: 2, readyReplicas: 1}}
observedObj: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: ml, labels: {resourcetemplate.karmada.io/retain-replicas: "true"}}, spec: {replicas: 6, template: {spec: {imagePullSecrets: [{name: registry}], containers: [{name: app, resources: {requests: {cpu: 500m}}}]}}}, status: {replicas: 2, readyReplicas: 1}}
---
query: interpret
operation: InterpretReplica
observedObj: {apiVersion: example.com/v1, kind: Fleet, spec: {size: 3, cpu: 250m}}
---
query: interpret
operation: InterpretHealth
observedObj: {apiVersion: example.com/v1, kind: Fleet}
---
query: interpret
operation: InterpretStatus
observedObj: {apiVersion: example.com/v1, kind: Clock}
customizations:
  - metadata: {name: clock}
    spec:
      target: {apiVersion: example.com/v1, kind: Clock}
      customizations: {statusReflection: {luaScript: "function ReflectStatus() return {now = os.time()} end"}}
---
query: hookPlan
operation: scale-up
hosts: [192.0.2.2]
env: [A=flag]
imageEnv: [A=image, B=image]
cluster: {metadata: {name: c}, spec: {hosts: [{ips: [192.0.2.1], roles: [master]}, {ips: [192.0.2.2], roles: [node]}]}}
plugins:
  - {metadata: {name: a}, spec: {type: SHELL, action: pre-init-host|post-scaleup, scope: node, data: echo $A}}
