#!/usr/bin/env bats
# The ways to a GPU other than a plain request, under a cap and under an exclusive alias. Then the same without RBAC.

load cluster
load caps

CLASS=deviceclass.resource.kubernetes.io/gpu.example.com
CAP='{"name": "gpus", "maxResources": {"nvidia.com/gpu": 8}}'
EXCEPTIONS='settings.exceptions=[{"rules": ["workloadRules"], "match": {"kind": ["CronJob"], "name": ["nightly"]},
  "until": "2999-01-01", "reason": "Agreed"}]'
# The node selector is what tells a translated Pod from one that asks for the real name.
EXCLUSIVE='settings.deviceAliases=[{"name": "example.com/gpu", "resource": "nvidia.com/gpu", "exclusive": true,
  "nodeSelector": {"example.com/pool": "gpu"}}]'

setup_file() {
  can_start_cluster || return 0
  start_cluster
  kubectl create -f "$FIXTURES/gpu-class.yaml"
  revoke_default_rights
  use_rules "$CAP" -- --set-json "$EXCEPTIONS"
}

# limit_range KEY GPUS
limit_range() {
  jq -n --arg key "$1" --arg gpu "$GPU" --arg gpus "$2" \
    '{apiVersion: "v1", kind: "LimitRange", metadata: {name: "gpus"}, spec: {limits: [{type: "Container", ($key): {($gpu): $gpus}}]}}'
}

# plain PODS: a Deployment that asks for no device.
plain() {
  sized Deployment web "$1" 100m cpu
}

with_variable() {
  edited '(.. | objects | select(has("image"))).env = [{name: "NVIDIA_VISIBLE_DEVICES", value: "all"}]' "$@"
}

# add_dra_node: a Node whose eight GPUs only DRA knows of.
add_dra_node() {
  add_node
  jq -n --arg node "$NODE" '{apiVersion: "resource.k8s.io/v1", kind: "ResourceSlice", metadata: {name: $node}, spec: {
    driver: "gpu.example.com", nodeName: $node, pool: {name: $node, generation: 1, resourceSliceCount: 1},
    devices: [range(8) | {name: "gpu-\(.)"}]}}' | kubectl create -f -
}

await_allocated() {
  is_allocated() { kubectl get resourceclaims -o json | holds "[.items[].status.allocation.devices.results[]?] | length == $1"; }
  eventually "$PATIENCE" is_allocated "$1"
}

@test "a LimitRange's default device is counted, and so is its max" {
  add_gpu_node
  create limit_range default 2
  eventually "$PATIENCE" denied_by workloads '10 × 2 = 20' dry_run plain 10
  limit_range max 4 | kubectl replace -f -
  eventually "$PATIENCE" denied_by workloads '10 × 4 = 40' dry_run plain 10
  # The API server has a cache of its own.
  has_default() { dry_run pod "$NS" probe | holds ".spec.containers[0].resources.limits[\"$GPU\"] == \"4\""; }
  eventually "$PATIENCE" has_default
  submit plain 2
  await_pods "running | map(.spec.containers[0].resources.limits[\"$GPU\"]) == [\"4\", \"4\"]"
  denied_by workloads '3 × 4 = 12' as_editor scale deployment/web --replicas 3
}

@test "a cap on the extended name holds for a claim and for the class's own name" {
  add_dra_node
  create claim_template "$NS" four gpu.example.com 4
  denied_by workloads "12 of $GPU" submit with_claim four plain 3
  denied_by workloads "12 of $GPU" submit sized Deployment web 3 4 "$CLASS"
  submit with_claim four plain 2
  await_running 2
  await_allocated 8
  denied_by workloads "12 of $GPU" as_editor scale deployment/web --replicas 3
}

@test "a Job made from an excepted CronJob runs, and a copy with no owner is refused" {
  add_gpu_node
  submit edited '.spec.suspend = true' sized CronJob nightly 3 8
  as_editor create job manual --from cronjob/nightly
  await_running 3
  denied_by workloads "24 of $GPU" submit edited 'del(.metadata.ownerReferences)' \
    kubectl create job copy --from cronjob/nightly --dry-run=client -o json
}

# A request that hangs fails after the webhook's timeout, with none of these words.
@test "without RBAC, a request under a cap says what was not counted" {
  kubectl apply -f "$FIXTURES/accounts.yaml"
  use_rules "$CAP" -- --set-json "$EXCEPTIONS"
  revoke_chart_rights
  create limit_range max 4
  create claim_template "$NS" four gpu.example.com 4
  prints 'what a LimitRange may add to these containers was not counted: cannot read v1 LimitRange' dry_run plain 10
  # The host keeps RBAC's earlier answer about the classes for a few seconds.
  eventually "$PATIENCE" prints 'capped under another name, which was not checked' dry_run sized Deployment web 3 4 "$CLASS"
  prints 'capped under another name, which was not checked' dry_run with_claim four plain 3
  submit edited '.spec.suspend = true' sized CronJob nightly 3 8
  denied_by workloads 'the owner may allow this, but was not checked' as_editor create job manual --from cronjob/nightly
}

@test "a cap on the class holds for its extended name" {
  use_rules "{\"name\": \"class\", \"maxResources\": {\"$CLASS\": 8}}"
  add_dra_node
  denied_by workloads "12 of $CLASS" submit sized Deployment web 3 4
  submit sized Deployment web 2 4
  await_running 2
  await_allocated 8
}

@test "under exclusive, a claim on the class, its name and NVIDIA_VISIBLE_DEVICES are refused" {
  use_rules -- --set-json "$EXCLUSIVE"
  create claim_template "$NS" own gpu.example.com 1
  create claim_template "$NS" network nic.example.com 1
  for builder in pod 'workload Deployment' 'workload CronJob'; do
    read -ra object <<<"$builder $NS direct"
    denied_by devices "\"own\" gives $GPU, which is reserved" dry_run with_claim own "${object[@]}"
    denied_by devices "$CLASS gives $GPU, which is reserved" dry_run "${object[@]}" "$CLASS"
    denied_by devices 'NVIDIA_VISIBLE_DEVICES gives' dry_run with_variable "${object[@]}"
    dry_run with_claim network "${object[@]}"
    dry_run "${object[@]}" example.com/gpu
  done
}

# store_before_the_policies BUILDER ARGUMENT...: a Deployment named web whose Pods run.
store_before_the_policies() {
  add_gpu_node
  remove_webhooks
  create "$@"
  await_rollout deployment/web
  restore_webhooks
}

@test "scaling up a workload whose Pods exclusive will refuse gets a warning" {
  use_rules -- --set-json "$EXCLUSIVE"
  expect_held replicaset-controller
  store_before_the_policies sized Deployment web 1 1
  prints 'the new Pods will be denied' as_editor scale deployment/web --replicas 2
  prints 'the new Pods will be denied' change deployment/web '{"replicas": 3}'
  await_held replicaset-controller 'is reserved'
  [[ $(as_editor scale deployment/web --replicas 1 2>&1) == 'deployment.apps/web scaled' ]]
  submit sized Deployment sound 1 1 example.com/gpu
  [[ $(as_editor scale deployment/sound --replicas 2 2>&1) == 'deployment.apps/sound scaled' ]]
  start_outage
  as_editor scale deployment/sound --replicas 3
  restore_webhooks
}

@test "without RBAC, a request under exclusive says what was not checked" {
  kubectl apply -f "$FIXTURES/accounts.yaml"
  use_rules -- --set-json "$EXCLUSIVE"
  expect_held replicaset-controller
  create claim_template "$NS" own gpu.example.com 1
  # With Kubewarden's controller this upgrades the chart, which would grant the rights again.
  store_before_the_policies sized Deployment web 1 1
  revoke_chart_rights
  eventually "$PATIENCE" prints 'under another name, which was not checked' dry_run with_claim own pod "$NS" direct
  denied_by devices 'NVIDIA_VISIBLE_DEVICES gives' dry_run with_variable pod "$NS" direct
  prints 'whether the new Pods will be admitted was not checked' as_editor scale deployment/web --replicas 2
  prints 'the new Pods will be denied' change deployment/web '{"replicas": 3}'
}
