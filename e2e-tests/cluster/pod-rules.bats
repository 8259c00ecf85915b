#!/usr/bin/env bats
# Rules that keep failing Pods, against the controllers that want them gone.

load cluster

setup_file() {
  can_start_cluster || return 0
  start_cluster
  enforce -f "$FIXTURES/pod-rules.yaml"
  # The garbage collector takes a minute to give up on a Node, so this starts now and is checked last.
  use_namespace lost
  add_node
  crashed_pod lost stranded
  denied_by pod-rules hour kubectl delete pod stranded
  kubectl delete node "$NODE"
}

# under RULE BUILDER ARGUMENT...: the workload's Pods fall under that rule of the fixture.
under() {
  "${@:2}" | jq --arg rule "$1" '(.spec | .jobTemplate.spec // .).template.metadata.labels.rule = $rule'
}

# Waits for a crash loop of the test's only Pod.
await_crash() {
  await_pods 'map(waiting) == ["CrashLoopBackOff"]'
}

# fix_image OBJECT: and waits until only a Pod with the new image is left.
fix_image() {
  as_editor set image "$1" main=example.com/app
  await_pods 'length == 1 and (running | map(.spec.containers[0].image)) == ["example.com/app"]'
}

@test "preemption removes a guarded Pod" {
  add_node '{"cpu": "1"}'
  crashed_pod "$NS" crashed
  denied_by pod-rules hour as_editor delete pod crashed
  create edited '.spec.priorityClassName = "system-cluster-critical"' pod "$NS" critical
  await_pods 'length == 1 and (running | map(.metadata.name)) == ["critical"]'
}

@test "a device's taint removes a guarded Pod" {
  add_node
  sed "s/NODE/$NODE/" "$FIXTURES/device.yaml" | kubectl create -f -
  create edited '.spec.resourceClaims = [{name: "card", resourceClaimName: "card"}]' with_image crashing pod "$NS" crashed
  await_crash
  denied_by pod-rules hour as_editor delete pod crashed
  kubectl patch resourceslice cards --type json \
    -p '[{"op": "add", "path": "/spec/devices/0/taints", "value": [{"key": "example.com/broken", "effect": "NoExecute"}]}]'
  await_gone pod crashed
}

@test "every account of Kubernetes that may delete or evict a Pod is known" {
  crashed_pod "$NS" crashed
  kubectl label pod crashed rule=pass
  denied_by pod-rules pass as_editor delete pod crashed
  users=$(kubectl get clusterroles,clusterrolebindings -l kubernetes.io/bootstrapping=rbac-defaults -o json | jq -r '
    def allows($verb; $resource): any(.rules[]?; any(.apiGroups[]?; IN("", "*"))
      and any(.resources[]?; IN($resource, "*")) and any(.verbs[]; IN($verb, "*")));
    [.items[] | select(allows("delete"; "pods") or allows("create"; "pods/eviction")).metadata.name] as $roles
    | .items[] | select(.roleRef.name | IN($roles[])) | .subjects[]? | select(.kind != "Group")
    | if .namespace then "system:serviceaccount:\(.namespace):\(.name)" else .name end')
  contains "$users" system:kube-scheduler
  contains "$users" kube-system:replicaset-controller
  for user in $users; do
    kubectl --as "$user" delete pod crashed --dry-run=server
  done
}

@test "the fix for an image that cannot be pulled rolls out at once" {
  add_node
  create edited '.spec.strategy.type = "Recreate"' with_image missing workload Deployment "$NS" web
  await_pods 'map(waiting) == ["ImagePullBackOff"]'
  denied_by pod-rules hour as_editor delete pod --all
  fix_image deployment/web
}

@test "a crash loop holds a controller until keepFor after its start, and a person for as long as it lasts" {
  add_node
  expect_held replicaset-controller
  create with_image crashing workload ReplicaSet "$NS" young
  await_crash
  as_editor scale replicaset young --replicas 0
  await_held replicaset-controller 'rule "hour"'
  # Two hours pass, and the Pod still crashes.
  kubectl patch "$(kubectl get pod -o name)" --subresource status --type merge \
    -p "$(jq -n '{status: {startTime: (now - 7200 | todate)}}')"
  await_pods 'length == 0'

  crashed_pod "$NS" old
  kubectl patch pod old --subresource status --type merge -p "$(jq -n '{status: {startTime: (now - 7200 | todate)}}')"
  denied_by pod-rules hour as_editor delete pod old
}

@test "crash-looping Jobs end, a CronJob runs again, and rollouts leave a crashing image" {
  add_node
  for controller in job daemon-set replicaset; do
    expect_held $controller-controller
  done
  # crashing KIND NAME FILTER
  crashing() {
    create edited "(.. | .restartPolicy? | strings) = \"OnFailure\" | $3" under brief with_image crashing workload "$1" "$NS" "$2"
  }
  crashing Job retried '.spec.backoffLimit = 1'
  crashing Job late '.spec += {backoffLimit: 1000, activeDeadlineSeconds: 5}'
  crashing DaemonSet agent .
  crashing Deployment web '.spec.strategy.type = "Recreate"'
  crashing CronJob yearly '.spec += {schedule: "@yearly", concurrencyPolicy: "Forbid"} | .spec.jobTemplate.spec.backoffLimit = 1'
  # A run that was missed is made up at once.
  kubectl patch cronjob yearly --subresource status --type merge -p '{"status": {"lastScheduleTime": "2020-01-01T00:00:00Z"}}'
  await_pods 'map(waiting) == ["CrashLoopBackOff", "CrashLoopBackOff"]' -l 'app in (agent, web)'
  await_object cronjob/yearly '.status.active | length == 1'
  as_editor set image daemonset/agent deployment/web cronjob/yearly main=example.com/app
  as_editor patch cronjob yearly -p '{"spec": {"schedule": "* * * * *"}}'

  await_object job/retried 'any(.status.conditions[]?; .type == "Failed" and .reason == "BackoffLimitExceeded")'
  await_object job/late 'any(.status.conditions[]?; .type == "Failed" and .reason == "DeadlineExceeded")'
  await_pods 'length == 3 and (running | map(select(.spec.containers[0].image == "example.com/app").metadata.labels.app))
    == ["agent", "web", "yearly"]'
}

@test "a StatefulSet's failed Pod is kept until it is released" {
  add_node
  expect_held statefulset-controller
  create with_image failed workload StatefulSet "$NS" db
  await_held statefulset-controller 'rule "hour"'
  as_editor set image statefulset/db main=example.com/app
  await_object statefulset/db '.status.observedGeneration == 2'
  pods_are 'map(.status.phase) == ["Failed"]'
  as_editor annotate pod db-0 example.com/release=true
  await_pods 'running | length == 1'
}

@test "under controllers: pass, a StatefulSet replaces its failed Pod, and a rollout leaves a crashing image" {
  add_node
  create under pass workload StatefulSet "$NS" db
  await_pods 'running | length == 1'
  uid=$(kubectl get pod db-0 -o 'jsonpath={.metadata.uid}')
  kubectl set image pod/db-0 main=example.com/failed
  await_pods "running | length == 1 and .[0].metadata.uid != \"$uid\""
  kubectl delete statefulset db --cascade=foreground --timeout "${PATIENCE}s"

  create edited '.spec.strategy.type = "Recreate"' under pass with_image crashing workload Deployment "$NS" web
  await_crash
  denied_by pod-rules pass as_editor delete pod --all
  fix_image deployment/web
}

@test "a Job's ttlSecondsAfterFinished removes its guarded Pod" {
  add_node
  create edited '.spec.backoffLimit = 0' with_image failed workload Job "$NS" nightly
  await_object job/nightly 'any(.status.conditions[]?; .type == "Failed")'
  denied_by pod-rules hour as_editor delete pod --all
  as_editor patch job nightly -p '{"spec": {"ttlSecondsAfterFinished": 1}}'
  await_pods 'length == 0'
}

@test "a drain waits for a guarded Pod and for a disruption budget, and then ends" {
  add_node
  crashed_pod "$NS" crashed
  create pod "$NS" budgeted
  kubectl create poddisruptionbudget one --selector app=budgeted --min-available 1
  await_object poddisruptionbudget/one '.status.currentHealthy == 1'
  eventually "$PATIENCE" denied_by pod-rules 'will retry' kubectl drain "$NODE" --force --timeout 2s
  fails_with 'disruption budget' evict "$NS" budgeted
  pods_are 'running | length == 2'
  as_editor annotate pod crashed example.com/release=true
  as_editor delete poddisruptionbudget one
  kubectl drain "$NODE" --force --timeout "${PATIENCE}s"
  pods_are 'length == 0'
}

@test "a node's taint removes a guarded Pod" {
  add_node
  crashed_pod "$NS" crashed
  denied_by pod-rules hour as_editor delete pod crashed
  kubectl taint node "$NODE" example.com/broken:NoExecute
  await_gone pod crashed
}

@test "a namespace with a guarded Pod can be deleted" {
  add_node
  crashed_pod "$NS" crashed
  denied_by pod-rules hour as_editor delete pod crashed
  kubectl delete namespace "$NS" --timeout "${PATIENCE}s"
}

@test "the guarded Pod of a deleted node is removed" {
  await_gone pod -n lost stranded
}
