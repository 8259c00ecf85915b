# What `kwctl annotate` stores in the module. `make metadata` carries it over to artifacthub-pkg.yml and the chart.
#
# `make generate` writes rules, contextAwareResources and hostCapabilities from what the parts declare.
# The rules are the default of `kwctl scaffold manifest`: all that the module can judge, but for custom workloads.
# The chart in deploy/ narrows them to what your settings need.
rules:
  - apiGroups:
    - ''
    apiVersions:
    - v1
    resources:
    - pods
    - pods/attach
    - pods/ephemeralcontainers
    - pods/eviction
    - pods/exec
    - pods/portforward
    - pods/resize
    - podtemplates
    - replicationcontrollers
    operations:
    - CONNECT
    - CREATE
    - DELETE
    - UPDATE
  - apiGroups:
    - apiextensions.k8s.io
    apiVersions:
    - v1
    resources:
    - customresourcedefinitions
    - customresourcedefinitions/status
    operations:
    - CREATE
    - UPDATE
  - apiGroups:
    - apps
    apiVersions:
    - v1
    resources:
    - daemonsets
    - deployments
    - deployments/scale
    - replicasets
    - replicasets/scale
    - statefulsets
    - statefulsets/scale
    operations:
    - CREATE
    - UPDATE
  - apiGroups:
    - batch
    apiVersions:
    - v1
    resources:
    - cronjobs
    - jobs
    operations:
    - CREATE
    - UPDATE
  - apiGroups:
    - config.karmada.io
    apiVersions:
    - v1alpha1
    resources:
    - resourceinterpretercustomizations
    operations:
    - CREATE
    - UPDATE
  - apiGroups:
    - fpga.intel.com
    apiVersions:
    - v2
    resources:
    - acceleratorfunctions
    - fpgaregions
    operations:
    - CREATE
    - UPDATE
  - apiGroups:
    - sealer.aliyun.com
    apiVersions:
    - '*'
    resources:
    - plugins
    operations:
    - CREATE
    - UPDATE
  - apiGroups:
    - sealer.cloud
    apiVersions:
    - '*'
    resources:
    - plugins
    operations:
    - CREATE
    - UPDATE
  - apiGroups:
    - sealer.io
    apiVersions:
    - '*'
    resources:
    - plugins
    operations:
    - CREATE
    - UPDATE
mutating: true
executionMode: kubewarden-wapc
# Not `raw`, which would make kwctl take every request for a query.
policyType: kubernetes
# The audit scanner gives up on a policy that names a kind which the cluster lacks. The chart audits where it can.
backgroundAudit: false
contextAwareResources:
  - apiVersion: apps/v1
    kind: Deployment
  - apiVersion: apps/v1
    kind: ReplicaSet
  - apiVersion: apps/v1
    kind: StatefulSet
  - apiVersion: config.karmada.io/v1alpha1
    kind: ResourceInterpreterCustomization
  - apiVersion: fpga.intel.com/v2
    kind: AcceleratorFunction
  - apiVersion: fpga.intel.com/v2
    kind: FpgaRegion
  - apiVersion: v1
    kind: ConfigMap
  - apiVersion: v1
    kind: PersistentVolumeClaim
  - apiVersion: v1
    kind: Pod
  - apiVersion: v1
    kind: Secret
  - apiVersion: v1
    kind: Service
  - apiVersion: v1
    kind: ServiceAccount
hostCapabilities:
  - kubernetes/get_resource
  - kubernetes/list_resources_all
  - kubernetes/list_resources_by_namespace
# Cluster reads came with 1.6 and raw requests with 1.9. The module uses no field masks, which would need 1.33.
minimumKubewardenVersion: 1.9.0
annotations:
  io.artifacthub.displayName: tidewaiter
  io.artifacthub.keywords: fpga, gpu, device alias, crd, api approval, pod, eviction, workload, karmada, lua, sealer
  io.artifacthub.resources: Pod, Deployment, ReplicaSet, StatefulSet, DaemonSet, Job, CronJob, CustomResourceDefinition
  io.kubewarden.policy.title: tidewaiter
  io.kubewarden.policy.version: 0.1.0
  io.kubewarden.policy.description: One Kubewarden policy for device aliases, CRD approval, Pod rules, workload rules and sealer hooks
  io.kubewarden.policy.license: Apache-2.0
  io.kubewarden.policy.category: Resource validation
  io.kubewarden.policy.severity: medium
  # Placeholders: the project has no public home, and no image is published. This is the one place to change them.
  io.kubewarden.policy.author: tidewaiter maintainers <tidewaiter@example.com>
  io.kubewarden.policy.ociUrl: registry.example.com/tidewaiter
  io.kubewarden.policy.source: https://example.com/tidewaiter
  io.kubewarden.policy.url: https://example.com/tidewaiter
