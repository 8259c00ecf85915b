# Objects for tests. Each builder prints JSON.

INTERFACE=ce48969398f05f33946d560708be108a
AFU=d8424dc4a4a3c413f89e433683f9040b

# edited FILTER BUILDER ARGUMENT...
edited() {
  "${@:2}" | jq "$1"
}

# pod NAMESPACE NAME [RESOURCE]
pod() {
  jq -n --arg namespace "$1" --arg name "$2" --arg resource "${3:-cpu}" '{
    apiVersion: "v1", kind: "Pod", metadata: {namespace: $namespace, name: $name, labels: {app: $name}},
    spec: {containers: [{name: "main", image: "example.com/app", resources: {limits: {($resource): "1"}}}]}}'
}

# workload KIND NAMESPACE NAME [RESOURCE]: any built-in kind with a Pod template.
workload() {
  pod "${@:2}" | jq --arg kind "$1" '{metadata: {labels: .metadata.labels}, spec} as $template
    | {template: ($template | .spec.restartPolicy = "Never")} as $job
    | {kind: $kind, metadata} + ({
        PodTemplate: {apiVersion: "v1", template: $template},
        ReplicationController: {apiVersion: "v1", spec: {template: $template}},
        Job: {apiVersion: "batch/v1", spec: $job},
        CronJob: {apiVersion: "batch/v1", spec: {schedule: "@daily", jobTemplate: {spec: $job}}}
      }[$kind] // {apiVersion: "apps/v1", spec: {selector: {matchLabels: .metadata.labels}, template: $template}})'
}

# with_image NAME BUILDER ARGUMENT...: the name tells the stand-in kubelet what to report. It is one of
# app, never-ready, missing, crashing, failed and done.
with_image() {
  "${@:2}" | jq --arg image "example.com/$1" '(.. | objects | select(has("image"))).image = $image'
}

# node NAME [ALLOCATABLE]: a ready Node. ALLOCATABLE is a JSON object. It has no address, so nothing is ever dialled.
node() {
  jq -n --arg name "$1" --argjson more "${2:-null}" '({cpu: "1000", memory: "1Ti", pods: "1000"} + $more) as $room | {
    apiVersion: "v1", kind: "Node", metadata: {name: $name, labels: {"kubernetes.io/hostname": $name}},
    status: {capacity: $room, allocatable: $room, conditions: [{type: "Ready", status: "True"}]}}'
}

# fpga_function NAMESPACE NAME MODE
fpga_function() {
  jq -n --arg namespace "$1" --arg name "$2" --arg mode "$3" --arg interface $INTERFACE --arg afu $AFU '{
    apiVersion: "fpga.intel.com/v2", kind: "AcceleratorFunction", metadata: {namespace: $namespace, name: $name},
    spec: {interfaceId: $interface, afuId: $afu, mode: $mode}}'
}

# fpga_region NAMESPACE NAME
fpga_region() {
  edited '.kind = "FpgaRegion" | .spec |= {interfaceId}' fpga_function "$@" none
}

# crd PLURAL GROUP [APPROVAL]
crd() {
  jq -n --arg plural "$1" --arg group "$2" --arg approval "${3:-}" '{
    apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition",
    metadata: {name: "\($plural).\($group)",
      annotations: (if $approval == "" then {} else {"api-approved.kubernetes.io": $approval} end)},
    spec: {group: $group, scope: "Namespaced", names: {plural: $plural, kind: "My\($plural)"},
      versions: [{name: "v1", served: true, storage: true, schema: {openAPIV3Schema: {type: "object"}}}]}}'
}

# fleet NAMESPACE NAME SHIPS
fleet() {
  jq -n --arg namespace "$1" --arg name "$2" --argjson ships "$3" \
    '{apiVersion: "example.com/v1", kind: "Fleet", metadata: {namespace: $namespace, name: $name}, spec: {ships: $ships}}'
}

# ray_cluster NAMESPACE NAME WORKERS GPUS_EACH
ray_cluster() {
  pod "$1" "$2" nvidia.com/gpu | jq --argjson workers "$3" --arg each "$4" '{apiVersion: "ray.io/v1", kind: "RayCluster", metadata,
    spec: {workerGroupSpecs: [{groupName: "big", replicas: $workers, template: ({spec} | .spec.containers[0].resources.limits[] = $each)}]}}'
}

# claim_template NAMESPACE NAME CLASS DEVICES
claim_template() {
  jq -n --arg namespace "$1" --arg name "$2" --arg class "$3" --argjson count "$4" '{
    apiVersion: "resource.k8s.io/v1", kind: "ResourceClaimTemplate", metadata: {namespace: $namespace, name: $name},
    spec: {spec: {devices: {requests: [{name: "device", exactly: {deviceClassName: $class, count: $count}}]}}}}'
}

# interpreter NAME KIND SCRIPT
interpreter() {
  jq -n --arg name "$1" --arg kind "$2" --arg script "$3" '{
    apiVersion: "config.karmada.io/v1alpha1", kind: "ResourceInterpreterCustomization", metadata: {name: $name},
    spec: {target: {apiVersion: "example.com/v1", kind: $kind}, customizations: {replicaResource: {luaScript: $script}}}}'
}

# plugin NAMESPACE NAME PHASE
plugin() {
  jq -n --arg namespace "$1" --arg name "$2" --arg phase "$3" '{
    apiVersion: "sealer.io/v1", kind: "Plugin", metadata: {namespace: $namespace, name: $name},
    spec: {type: "SHELL", action: $phase, data: "uname"}}'
}

# Turns the object on standard input into a CREATE, in the shape that the audit scanner sends.
as_create_request() {
  jq '(.apiVersion | split("/") | {group: (.[-2] // ""), version: .[-1]}) as $api | {
    apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request: {
    uid: (.metadata.uid // "none"), name: .metadata.name, namespace: .metadata.namespace, operation: "CREATE",
    kind: ($api + {kind}), requestKind: ($api + {kind}), resource: ($api + {resource: .kind}),
    userInfo: {}, object: ., oldObject: null, options: null}}'
}
