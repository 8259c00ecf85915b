# Settings format 1: every key of release 0.1.0.
mutate: true
queries: true
fpga:
  mode: enforce
  fromCluster: true
  maxRegionsPerContainer: 2
  mappings:
    - apiVersion: fpga.intel.com/v2
      kind: AcceleratorFunction
      metadata: {name: zip}
      spec: {interfaceId: ce48969398f05f33946d560708be108a, afuId: d8424dc4a4a3c413f89e433683f9040b, mode: region}
    - apiVersion: fpga.intel.com/v2
      kind: AcceleratorFunction
      metadata: {name: fixed, namespace: ml}
      spec: {interfaceId: ce48969398f05f33946d560708be108a, afuId: d8424dc4a4a3c413f89e433683f9040b, mode: af}
deviceAliases:
  - name: example.com/gpu
    resource: nvidia.com/gpu
    namespaces: [ml]
    nodeSelector: {example.com/gpu: a100}
    tolerations: [{key: nvidia.com/gpu, operator: Exists}]
    env: [{name: PROFILE, value: small}]
crdApproval:
  mode: enforce
  protectedGroups: [platform.example.com]
  unapproved: deny
  unapprovedGroups: [sandbox.platform.example.com]
  approvalUrlPrefixes: [https://git.example.com/reviews]
podRules:
  - name: keep-crashed
    mode: enforce
    operations: [delete, evict]
    match: {failing: true, namespace: [shop]}
    keepFor: 30m
    overrideAnnotation: example.com/release
    exempt: {users: [oncall], groups: [sre]}
    message: Ask the platform team
  - name: no-shell
    operations: [exec, attach, portforward, debug]
    match:
      status: [Running]
      phase: [Running]
      nodeName: [node-1]
      ownerKind: [StatefulSet]
      pvcName: [data]
      serviceName: [db]
      labelSelector: app=db
      minRestarts: 1
  - {name: only-warns, mode: warn, operations: [delete], match: {labelSelector: app=db}}
  - {name: switched-off, mode: ignore, operations: [delete]}
interpreters:
  mode: enforce
  fromCluster: true
  customizations:
    - apiVersion: config.karmada.io/v1alpha1
      kind: ResourceInterpreterCustomization
      metadata: {name: fleet}
      spec:
        target: {apiVersion: example.com/v1, kind: Fleet}
        customizations:
          replicaResource:
            luaScript: "function GetReplicas(o) return o.spec.size, {resourceRequest = {cpu = o.spec.cpu}} end"
          replicaRevision:
            luaScript: "function ReviseReplica(o, size) o.spec.size = size return o end"
          retention:
            luaScript: "function Retain(new, old) new.spec.size = old.spec.size return new end"
          dependencyInterpretation:
            luaScript: "function GetDependencies(o) return {{apiVersion = 'v1', kind = 'Service', namespace = 'shop', name = o.spec.service}} end"
    - apiVersion: config.karmada.io/v1alpha1
      kind: ResourceInterpreterCustomization
      metadata: {name: ray}
      spec:
        target: {apiVersion: ray.io/v1, kind: RayCluster}
        customizations:
          componentResource:
            luaScript: |
              local kube = require("kube")
              function GetComponents(o)
                local group = o.spec.workerGroupSpecs[1]
                return {{name = "workers", replicas = group.replicas, replicaRequirements = kube.accuratePodRequirements(group.template)}}
              end
workloadRules:
  - name: budget
    mode: enforce
    maxResources: {nvidia.com/gpu: 4, cpu: "16"}
    exempt: {users: [oncall], groups: [sre]}
  - name: deployments
    kinds: [{apiVersion: apps/v1, kind: Deployment}]
    maxReplicas: 10
    overMaxReplicas: deny
    requireDependencies: true
    requireHealthyToGrow: true
  - name: fleets
    kinds: [{apiVersion: example.com/v1, kind: Fleet}]
    maxReplicas: 5
    overMaxReplicas: clamp
    requireDependencies: true
    retainFor: {users: [argocd], groups: [gitops]}
hooks:
  mode: enforce
