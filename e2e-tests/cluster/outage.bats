#!/usr/bin/env bats
# The table "When the policy server is down" in docs/operations.md, row by row. A request fails exactly when the
# chart's rules and conditions send it to the policy server.

load cluster

setup_file() {
  can_start_cluster || return 0
  start_cluster
  install_chart -f "$FIXTURES/values.yaml"
  await_crds
  kubectl create namespace guarded
  create edited '.spec.unschedulable = true' node stored
  NODE=stored crashed_pod guarded crashed
  create edited '.metadata.finalizers = ["example.com/hold"]' pod guarded leaving
  kubectl delete pod -n guarded leaving --wait=false
  create pod default plain
  create pod default translated "fpga.intel.com/region-$INTERFACE"
  create workload Deployment default stored
  create fpga_function default nlb0 af
  create crd stored core.example.com https://example.com/reviews/1
  create edited '.metadata.finalizers = ["example.com/hold"]' fleet default leaving 1
  kubectl delete fleet leaving --wait=false
  start_outage
}

# reaches POLICY COMMAND...
reaches() {
  fails_with "failed calling webhook \"clusterwide-tidewaiter-$1.kubewarden.admission\"" "${@:2}"
}

# prepare [HELM_FLAG...]: lifts the outage, and installs the fixture's values with these changes.
# The tests that call it come last, since the changes stay.
prepare() {
  remove_webhooks
  install_chart -f "$FIXTURES/values.yaml" "$@"
}

# prepare_guarded [HELM_FLAG...]: the same, with a Pod rule that guards the test's namespace.
prepare_guarded() {
  prepare --set-json "settings.podRules=[{\"name\": \"keep\", \"operations\": [\"delete\", \"evict\"],
    \"match\": {\"failing\": true, \"namespace\": [\"$NS\"]}}]" "$@"
}

@test "only a Pod that asks for an FPGA or an alias is sent" {
  dry_run pod default new
  dry_run pod default new nvidia.com/gpu
  dry_run pod default new fpga.intel.com.example.org/card
  dry_run edited 'del(.spec.containers[0].resources)' pod default new
  reaches devices-mutate dry_run pod default new fpga.intel.com/nlb0
  reaches devices-mutate dry_run pod default new example.com/gpu-small
  reaches devices-mutate dry_run edited '.spec.containers[0].resources |= {requests: .limits}' pod default new fpga.intel.com/nlb0
  reaches devices-mutate dry_run edited '.spec |= {initContainers: .containers, containers: [{name: "app", image: "app"}]}' \
    pod default new fpga.intel.com/nlb0
}

@test "a Pod with no containers gets the API server's own error" {
  fails_with 'spec.containers: Required value' dry_run edited '.spec = {}' pod default new
}

@test "only a new or changed template that asks for a device is sent" {
  for kind in PodTemplate ReplicationController DaemonSet Job CronJob; do
    dry_run workload $kind default new
    reaches devices dry_run workload $kind default new fpga.intel.com/nlb0
  done
  create workload PodTemplate "$NS" changed
  workload PodTemplate "$NS" changed fpga.intel.com/nlb0 | reaches devices kubectl replace -f -
}

@test "a workload that asks for no device and that no rule covers runs" {
  add_node
  create with_image 'done' workload Job "$NS" nightly
  await_object job/nightly '.status.succeeded == 1'
}

@test "stored objects can still be labelled" {
  kubectl label -n default pod/translated acceleratorfunction/nlb0 crd/stored.core.example.com outage=yes
}

@test "a Pod rule's operations are refused on any Pod in its namespaces, except to those whom it exempts" {
  create pod guarded sound
  create pod "$NS" unguarded
  reaches pod-rules kubectl delete pod -n guarded crashed
  reaches pod-rules kubectl delete pod -n guarded sound
  reaches pod-rules evict guarded crashed
  reaches pod-rules kubectl exec unguarded -- true
  fails_with 'does not have a host assigned' as alice incident exec unguarded -- true
  as on-call people delete pod -n guarded sound
  kubectl delete pod unguarded
  kubectl delete pod -n guarded leaving --force --wait=false
}

@test "only the workloads that a rule names are sent" {
  reaches workloads-mutate kubectl scale -n default deployment stored --replicas 2
  reaches workloads-mutate kubectl set image -n default deployment stored main=example.com/app:2
  reaches workloads dry_run workload StatefulSet default new
  dry_run workload DaemonSet default new
}

@test "a controller is trusted only for an owner that a rule has judged" {
  owned() {
    edited ".metadata.ownerReferences = [{apiVersion: \"apps/v1\", kind: \"$1\", name: \"owner\", uid: \"1\", controller: true}]" \
      workload ReplicaSet default new
  }
  controller=(system:serviceaccount:kube-system:deployment-controller system:serviceaccounts)
  owned Deployment | as "${controller[@]}" create -n default --dry-run=server -f -
  owned DaemonSet | reaches workloads as "${controller[@]}" create -n default --dry-run=server -f -
  reaches workloads dry_run owned Deployment
}

@test "a finalizer can still be removed" {
  kubectl patch -n default fleet leaving --type merge -p '{"metadata": {"finalizers": null}}'
  fails_with NotFound kubectl get -n default fleet leaving
}

@test "only a CRD in a protected group is sent, and only when its approval is new" {
  dry_run crd things example.com
  dry_run crd things hardcore.example.com
  dry_run crd things x-k8s.io
  reaches crd-approval dry_run crd things core.example.com
  reaches crd-approval dry_run crd things sub.core.example.com
  reaches crd-approval dry_run crd things storage.k8s.io https://example.com/reviews/2
  reaches crd-approval kubectl annotate crd stored.core.example.com api-approved.kubernetes.io-
  kubectl patch crd stored.core.example.com --type merge -p '{"spec": {"names": {"shortNames": ["kept"]}}}'
  kubectl delete crd stored.core.example.com --timeout "${PATIENCE}s"
}

@test "nothing in kube-system or in Kubewarden's namespace is sent" {
  for namespace in kube-system kubewarden; do
    dry_run pod $namespace new fpga.intel.com/nlb0
    dry_run workload Deployment $namespace new example.com/gpu-small
    dry_run plugin $namespace new post-install
  done
}

@test "new and changed mappings, interpreters and hooks are sent" {
  reaches devices dry_run fpga_function default new af
  reaches devices kubectl patch -n default acceleratorfunction nlb0 --type merge -p '{"spec": {"mode": "region"}}'
  reaches interpreters dry_run interpreter new Fleet 'function GetReplicas() return 1 end'
  reaches hooks dry_run plugin default new post-install
}

@test "a rollout goes on, and its workload can shrink; with Lua no other update passes" {
  prepare
  create edited '.spec.replicas = 3' workload Deployment "$NS" web
  await_pods 'length == 3'
  kubectl set image deployment web main=example.com/app:2
  start_outage
  add_node
  await_rollout deployment/web
  await_pods 'map(.spec.containers[0].image) == [range(3) | "example.com/app:2"]'
  kubectl scale deployment web --replicas 1
  await_pods 'length == 1'
  reaches workloads-mutate kubectl label deployment web outage=yes
}

@test "without Lua a covered workload can be labelled, and an exempt user can do anything" {
  prepare --set settings.interpreters=null --set customKinds=null --set-json 'settings.workloadRules=[{"name": "cap",
    "kinds": [{"apiVersion": "apps/v1", "kind": "Deployment"}], "maxReplicas": 2, "exempt": {"users": ["on-call"]}}]'
  start_outage
  workload Deployment "$NS" web | as on-call people create -f -
  kubectl label deployment web outage=yes
  reaches workloads kubectl scale deployment web --replicas 3
  as on-call people scale deployment web --replicas 3
  await_pods 'length == 3'
}

@test "the cluster still cleans up guarded Pods" {
  prepare_guarded
  add_node
  create with_image crashing workload ReplicaSet "$NS" owned
  create edited '.spec.tolerations = [{operator: "Exists"}]' with_image crashing pod "$NS" tolerant
  await_pods 'map(waiting) == ["CrashLoopBackOff", "CrashLoopBackOff"]'
  start_outage
  kubectl delete replicaset owned
  await_pods 'map(.metadata.name) == ["tolerant"]'
  crashed_pod "$NS" intolerant
  kubectl taint node "$NODE" example.com/broken:NoExecute
  await_gone pod intolerant
  for user in system:serviceaccount:kube-system:pod-garbage-collector system:kube-scheduler; do
    as $user system:authenticated delete pod tolerant --dry-run=server
  done
  kubectl delete namespace "$NS" --timeout "${PATIENCE}s"
}

@test "under controllers: pass, a rollout of guarded Pods goes on" {
  prepare_guarded --set 'settings.podRules[0].controllers=pass' --set settings.workloadRules=null
  start_outage
  add_node
  create workload Deployment "$NS" web
  await_rollout deployment/web
  reaches pod-rules kubectl delete pod --all
  kubectl set image deployment web main=example.com/app:2
  await_pods 'map(.spec.containers[0].image) == ["example.com/app:2"]'
}

@test "a Pod rule holds up a drain and a ReplicaSet that scales down, unless its part fails open" {
  prepare_guarded
  add_node
  create workload ReplicaSet "$NS" sound
  await_pods 'running | length == 1'
  start_outage
  reaches pod-rules kubectl drain "$NODE" --pod-selector app=sound --timeout "${PATIENCE}s"
  expect_held replicaset-controller
  kubectl scale replicaset sound --replicas 0
  await_held replicaset-controller 'failed calling webhook'

  create edited ".spec.nodeName = \"$NODE\"" pod "$NS" bare
  prepare_guarded --set parts.podRules.failurePolicy=Ignore
  start_outage
  kubectl drain "$NODE" --force --pod-selector app=bare --timeout "${PATIENCE}s"
}

@test "under retainFor, a user who is not in it can still scale down" {
  prepare --set-json 'settings.workloadRules=[{"name": "retain", "kinds": [{"apiVersion": "apps/v1", "kind": "Deployment"}],
    "retainFor": {"users": ["gitops"]}}]'
  create edited '.spec.replicas = 3' workload Deployment "$NS" web
  start_outage
  as_editor scale deployment web --replicas 1
  await_pods 'length == 1'
  reaches workloads-mutate as gitops robots scale deployment web --replicas 0
}

@test "with Lua, a covered workload can still be deleted, with its Pods or without them" {
  prepare
  add_node
  for cascade in orphan foreground background; do
    create workload Deployment "$NS" $cascade
  done
  await_pods 'running | length == 3'
  start_outage
  for cascade in orphan foreground background; do
    kubectl delete deployment $cascade --cascade=$cascade --timeout "${PATIENCE}s"
  done
  await_pods 'map(.metadata.labels.app) == ["orphan"]'
  kubectl get replicasets -o json | holds '[.items[].metadata.ownerReferences] == [null]'
}
