#!/usr/bin/env bats
# The recipes of examples/device-recipes on a real API server, and which templates the chart sends.

load cluster

RECIPES=$ROOT/examples/device-recipes

setup_file() {
  can_start_cluster || return 0
  start_cluster
  kubectl create -f - <<<'{"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": "nvidia"}, "handler": "nvidia"}'
  serve_kind ray.io v1 RayCluster
  serve_kind kubeflow.org v1 PyTorchJob
  serve_kind trainer.kubeflow.org v1alpha1 TrainJob
  serve_kind tekton.dev v1 TaskRun
  serve_kind serving.kserve.io v1beta1 InferenceService
  { echo settings: && sed 's/^/  /' "$RECIPES/settings.yaml"; } >"$WORK/values.yaml"
  enforce -f "$WORK/values.yaml" --set-json 'settings.workloadKinds=[{"apiVersion": "example.com/v1", "kind": "Fleet",
    "resource": "fleets", "podSets": [{"each": "spec.ship-types", "template": "pod"},
      {"podSpec": "spec.tug"}, {"container": "spec.pilot"}, {"resources": "spec.cargo"}]}]'
  kubectl create -f "$RECIPES/pods.yaml"
}

# stored NAMESPACE NAME FILTER: the jq filter is true of the Pod's spec. `main` is its container.
stored() {
  kubectl get pod -n "$1" "$2" -o json | holds "def main: .containers[0]; .spec | $3"
}

@test "the API server stores each recipe" {
  stored research slice 'main.resources.limits == {"nvidia.com/mig-1g.10gb": "1"} and .nodeSelector == {"example.com/pool": "mig"}'
  stored research node 'main.resources.requests == {"nvidia.com/gpu": "4", "rdma/ib": "1"} and .runtimeClassName == "nvidia"
    and main.volumeMounts == [{name: "shm", mountPath: "/dev/shm"}] and .volumes[0].emptyDir.medium == "Memory"'
  stored research shared '.schedulerName == "hami-scheduler"
    and main.resources.limits == {"nvidia.com/gpu": "1", "nvidia.com/gpumem": "10k", "nvidia.com/gpucores": "25"}'
  stored attestation enclave 'main.env == [{name: "SGX_AESM_ADDR", value: "1"}] and .volumes[0].hostPath.path == "/var/run/aesmd"
    and main.resources.limits == {"sgx.intel.com/epc": "1048576", "sgx.intel.com/enclave": "1", "sgx.intel.com/provision": "1"}'
  stored by-class class 'main.resources.limits == {"deviceclass.resource.kubernetes.io/cards.example.com": "2"}'
  stored research plugin 'main.resources.limits == {"vendor.example/accelerator": "2"}'
}

@test "the scheduler allocates the same manifest's devices from a ResourceSlice, through a class and through a claim template" {
  sed "s/NODE/$NODE/; s/\[{name: card-0}\]/[{name: a}, {name: b}, {name: c}, {name: d}]/; /^kind: ResourceClaim/,\$d" "$FIXTURES/device.yaml" |
    sed '$d; s|^spec: {}|spec: {extendedResourceName: vendor.example/accelerator}|' | kubectl create -f -
  create claim_template by-claim one-card cards.example.com 1
  add_node
  for namespace in research by-claim; do
    await_pods 'running | length == 1' -n $namespace
    kubectl get resourceclaims -n $namespace -o json | holds '[.items[].status.allocation.devices.results[].device] | unique | length == 2'
  done
}

@test "a real name, a typo and another team's alias are refused" {
  denied_by devices-mutate 'ask for example.com/gpu-shared' create pod "$NS" direct nvidia.com/gpu
  denied_by devices-mutate 'none that gives it is available' create pod "$NS" quotes sgx.intel.com/provision
  denied_by devices-mutate 'the nearest being example.com/gpu-small' create pod "$NS" typo example.com/gpu-smal
  denied_by devices 'is reserved' create workload Deployment "$NS" direct nvidia.com/gpu
  denied_by devices 'not available' create workload CronJob "$NS" gold example.com/gpu-node
}

@test "a translated Pod passes the audit and can be restored, but only where its alias is available" {
  backup() { kubectl get pod -n research node -o json | jq --arg namespace "$1" '.metadata = {name: "restored", namespace: $namespace}'; }
  passes_audit devices -n research pod/node
  create backup research
  denied_by devices-mutate 'is reserved' create backup "$NS"
}

# operators RESOURCE: one object a line, with that resource in each sort of place that the chart's condition looks at.
operators() {
  pod "$NS" job "$1" | jq -c '{spec} as $pod | .spec.containers[0].resources as $resources | {metadata} + (
    {apiVersion: "ray.io/v1", kind: "RayCluster", spec: {headGroupSpec: null, workerGroupSpecs: [{template: {spec: {containers:
      [{resources: {limits: null}}]}}}, {template: $pod}]}},
    {apiVersion: "ray.io/v1", kind: "RayCluster", metadata: {name: "sidecar"}, spec: {autoscalerOptions: {resources: $resources}}},
    {apiVersion: "tekton.dev/v1", kind: "TaskRun", spec: {taskSpec: {steps: [{}, {computeResources: $resources}]}}},
    {apiVersion: "tekton.dev/v1", kind: "TaskRun", metadata: {name: "whole"}, spec: {computeResources: $resources}},
    {apiVersion: "kubeflow.org/v1", kind: "PyTorchJob", spec: {pytorchReplicaSpecs: {Worker: {template: $pod}}}},
    {apiVersion: "trainer.kubeflow.org/v1alpha1", kind: "TrainJob", spec: {trainer: {resourcesPerNode: $resources}}},
    {apiVersion: "serving.kserve.io/v1beta1", kind: "InferenceService", spec: {predictor: {model: {resources: $resources}}}},
    {apiVersion: "serving.kserve.io/v1beta1", kind: "InferenceService", metadata: {name: "custom"}, spec: {transformer: $pod.spec}},
    {apiVersion: "example.com/v1", kind: "Fleet", spec: {"ship-types": {fast: {pod: $pod}}}},
    {apiVersion: "example.com/v1", kind: "Fleet", metadata: {name: "tug"}, spec: {tug: $pod.spec}},
    {apiVersion: "example.com/v1", kind: "Fleet", metadata: {name: "pilot"}, spec: {pilot: {resources: $resources}}},
    {apiVersion: "example.com/v1", kind: "Fleet", metadata: {name: "cargo"}, spec: {cargo: $resources}})'
}

@test "operators' templates are checked at apply, and only new ones with a device are sent" {
  while read -r object; do
    denied_by devices 'not available' create echo "$object"
  done < <(operators example.com/gpu-node)
  create operators example.com/gpu-small
  start_outage
  while read -r object; do
    fails_with 'failed calling webhook' kubectl replace -f - <<<"$object"
  done < <(operators example.com/gpu-shared)
  kubectl patch raycluster job --type json -p '[{"op": "add", "path": "/spec/workerGroupSpecs/1/replicas", "value": 3}]'
  operators example.com/gpu-small | kubectl delete -f -
  create operators cpu
}
