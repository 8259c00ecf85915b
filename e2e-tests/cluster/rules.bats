#!/usr/bin/env bats
# The rules on shape, time and labels, autoscalers, and an alias that keeps its name, with real controllers.

load cluster
load caps

setup_file() {
  can_start_cluster || return 0
  start_cluster
  serve_kind argoproj.io v1alpha1 Workflow
  serve_kind ray.io v1 RayCluster
  serve_kind keda.sh v1alpha1 ScaledObject
  jq -n --arg gpu "$GPU" '{settings: {
    deviceAliases: [{name: $gpu, resource: $gpu, tolerations: [{key: $gpu, operator: "Exists"}]}],
    podRules: [{name: "keep", operations: ["delete"], match: {labelSelector: "keep"}, controllers: "pass"}],
    workloadRules: [
      {name: "gpus", match: {requests: [$gpu]}, maxResources: {($gpu): 8}, maxRunTime: "1h", defaultRunTime: "5s",
       exempt: {users: ["system:serviceaccount:ci:*"]}},
      {name: "big", match: {requests: [$gpu], labelSelector: "class in (big)"}, overrides: ["gpus"], maxResources: {($gpu): 16},
       requireLabels: "team"},
      {name: "shape", maxPerDevice: {($gpu): {cpu: 4}}, priorityClasses: ["low"], reservedTaints: {($gpu): [$gpu]}}],
    exceptions: [{rules: ["workloadRules/gpus"], match: {name: ["paper-*"]}, maxResources: {($gpu): 12}, until: "2999-01-01", reason: "Paper"}]
  }}' >"$WORK/values.json"
  enforce -f "$WORK/values.json"
}

# Prints a Pod that a RayCluster controls and that the Pod rule keeps.
kept_worker() {
  local uid
  uid=$(ray_cluster "$NS" ray 0 0 | kubectl create -f - -o 'jsonpath={.metadata.uid}')
  edited ".metadata += {labels: {keep: \"yes\"},
    ownerReferences: [{apiVersion: \"ray.io/v1\", kind: \"RayCluster\", name: \"ray\", uid: \"$uid\", controller: true}]}" pod "$NS" worker
}

@test "the Job controller ends a Job at its default, and the Pod gets only the toleration" {
  add_gpu_node
  submit sized Job train 1 1
  object_is job/train '.spec.activeDeadlineSeconds == 5'
  await_object job/train 'any(.status.conditions[]?; .reason == "DeadlineExceeded")'
  submit edited '.spec.activeDeadlineSeconds = 3000' sized Job long 1 1
  await_pods "running | length == 1 and all(.spec | .activeDeadlineSeconds == null and any(.tolerations[]; .key == \"$GPU\"))" -l app=long
  denied_by workloads 'more than the 1h' change job/long '{"activeDeadlineSeconds": 3601}'
  prints 'cannot be removed' change job/long '{"activeDeadlineSeconds": null}'
  object_is job/long '.spec.activeDeadlineSeconds == 3000'
}

@test "a label selects the rule that overrides, also for a Scale, and cannot be dropped afterwards" {
  add_gpu_node
  denied_by workloads 'add the label team' dry_run edited '.metadata.labels.class = "big"' sized Deployment web 6 2
  submit edited '.metadata.labels += {class: "big", team: "a"}' sized Deployment web 6 2
  as_editor scale deployment/web --replicas 8
  await_running 8
  denied_by workloads-unseen 'rule "big"' as_editor scale deployment/web --replicas 9
  denied_by workloads 'rule "gpus"' as_editor label deployment/web class-
  denied_by workloads 'add the label team' as_editor label deployment/web team-
}

@test "an exception holds for generated names up to its ceiling, and a wildcard exempts" {
  local generated='.metadata |= {generateName: "paper-"} | .spec.suspend = true'
  dry_run edited "$generated" sized Job x 12 1 | holds '.spec.activeDeadlineSeconds == null'
  denied_by workloads 'allows 12 of nvidia.com/gpu, and this is 13' dry_run edited "$generated" sized Job x 13 1
  sized Job x 99 1 | as system:serviceaccount:ci:deployer ci create --dry-run=server -f -
}

@test "an autoscaler that would stall is refused, and one that fits scales" {
  add_gpu_node
  prints 'does not exist yet' dry_run autoscaler web 5 16
  submit sized Deployment web 1 2
  denied_by autoscalers 'set this to 4 or less' submit autoscaler web 5 16
  denied_by autoscalers 'at 100 replicas' dry_run edited '.apiVersion = "keda.sh/v1alpha1" | .kind = "ScaledObject"' autoscaler web 1 4
  submit autoscaler web 4 4
  await_running 4
}

@test "scan reports a stored autoscaler that would stall, and a stored Job over its time" {
  create autoscaler web 1 16
  submit sized Deployment web 1 2
  edited '.spec += {activeDeadlineSeconds: 7200, suspend: true}' sized Job long 1 1 | as system:serviceaccount:ci:a ci create -f -
  run "$TIDEWAITER" scan -n "$NS"
  [[ $status == 1 ]]
  contains "$output" 'so the autoscaler would stall; set this to 4 or less'
  contains "$output" 'may run for 2h'
}

@test "shape and placement are judged at apply" {
  denied_by workloads maxPerDevice dry_run edited '.spec.template.spec.containers[0].resources.limits.cpu = "5"' sized Deployment web 1 1
  denied_by workloads priorityClasses dry_run edited '.spec.template.spec.priorityClassName = "high"' workload Deployment "$NS" web
  denied_by workloads reservedTaints dry_run edited '.spec.tolerations = [{operator: "Exists"}]' pod "$NS" web
  jq -n --arg gpu "$GPU" '{apiVersion: "argoproj.io/v1alpha1", kind: "Workflow", metadata: {name: "steps"},
    spec: {templates: [{name: "a", sidecars: [{resources: {limits: {($gpu): 1}}}]}]}}' |
    kubectl create --dry-run=server -o json -f - | holds '.spec.activeDeadlineSeconds == 5'
}

# This one comes last, since the outage stays.
@test "in an outage, CPU workloads and operators go on, and GPU workloads wait" {
  submit workload Deployment "$NS" cpu
  create kept_worker
  denied_by pod-rules keep kubectl delete pod worker
  start_outage
  dry_run pod "$NS" cpu
  dry_run workload Job "$NS" cpu
  dry_run workload CronJob "$NS" cpu
  as_editor scale deployment/cpu --replicas 3
  as_editor label deployment/cpu class=big
  dry_run autoscaler cpu 1 9
  await_pods 'length == 3' -l app=cpu
  as system:serviceaccount:ray-system:operator ray delete pod worker
  fails_with 'failed calling webhook' dry_run sized Job gpu 1 1
  fails_with 'failed calling webhook' dry_run sized Deployment gpu 1 1
  fails_with 'failed calling webhook' dry_run with_claim any workload Job "$NS" claim
  fails_with 'failed calling webhook' dry_run edited '.spec.template.spec.priorityClassName = "high"' workload Job "$NS" cpu
  install_chart --set-json 'settings.workloadRules=[{"name": "gpus", "match": {"requests": ["nvidia.com/gpu"]}, "maxRunTime": "1h"}]'
  start_outage
  dry_run sized Deployment gpu 1 1
  dry_run ray_cluster "$NS" gpu 1 1
  jq -n '{apiVersion: "argoproj.io/v1alpha1", kind: "Workflow", metadata: {name: "cpu"}, spec: {}}' | kubectl create --dry-run=server -f -
  fails_with 'failed calling webhook' dry_run sized CronJob gpu 1 1
}
