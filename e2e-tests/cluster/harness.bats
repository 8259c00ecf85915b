#!/usr/bin/env bats
# The parts of the harness that other tests take on trust.

load cluster

setup_file() {
  can_start_cluster || return 0
  start_cluster
}

@test "the kubelet reports what the image's name asks for, and ends a terminating Pod" {
  add_node
  for image in app crashing 'done' failed missing never-ready; do
    create with_image $image pod "$NS" $image
  done
  columns() { kubectl get pods --no-headers | awk '{printf "%s %s, ", $2, $3}'; }
  eventually "$PATIENCE" prints '1/1 Running, 0/1 CrashLoopBackOff, 0/1 Completed, 0/1 Error, 0/1 ImagePullBackOff, 0/1 Running,' columns
  await_object pod/crashing '.status.containerStatuses[0].restartCount > 1'
  as_editor delete pod app --timeout "${PATIENCE}s"
}

@test "a controller that is refused in a loop fails the test, unless the test expects it" {
  create pod "$NS" unsent
  no_controller_loops
  install_chart --set-json 'settings.workloadRules=[{"name": "cap", "kinds": [{"apiVersion": "v1", "kind": "Pod"}], "maxReplicas": 1}]'
  start_outage
  create workload ReplicaSet "$NS" unexpected
  await_held replicaset-controller 'failed calling webhook' "$LOOP"
  fails_with '"who": "replicaset-controller"' no_controller_loops

  expect_held replication-controller
  create workload ReplicationController "$NS" expected
  await_held replication-controller 'failed calling webhook' "$LOOP"
  no_controller_loops
  BUSY_LOOP=$LOOP fails_with '"who": "replication-controller"' no_controller_loops
}
