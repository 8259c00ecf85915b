# Every value of release 0.1.0, away from its default. The test adds settings-format-1.yaml as `settings`.
global: {}
module: {repository: registry.example.org/policies/tidewaiter, tag: v9}
mode: protect
failurePolicy: Ignore
timeoutSeconds: 7
excludedNamespaces: [kube-system, infra]
namespaceExpressions: [{key: tier, operator: NotIn, values: [system]}]
parts:
  devices: {failurePolicy: Fail}
  crdApproval: {timeoutSeconds: 3}
  podRules: {excludedNamespaces: []}
  interpreters: {namespaceExpressions: []}
  workloadRules: {timeoutSeconds: 20}
  hooks: {mode: monitor}
customKinds:
  - {apiVersion: example.com/v1, kind: Fleet, resource: fleets}
  - {apiVersion: ray.io/v1, kind: RayCluster, resource: rayclusters, scale: false}
dependencyKinds: [{apiVersion: v1, kind: Service, resource: services}]
policyServer: {name: reserved, serviceAccount: {name: reader, namespace: policies}}
rbac: {create: true}
fpgaCrds: {install: true}
