#!/usr/bin/env bats
# Every part, the whole way: installed by the chart, called by the API server, and used through kubectl.

load cluster

APPROVAL=api-approved.kubernetes.io

setup_file() {
  can_start_cluster || return 0
  start_cluster
  for namespace in lab other guarded; do
    kubectl create namespace $namespace
  done
  create crd legacy core.example.com unapproved
  create interpreter fleets Fleet 'function GetReplicas(fleet) return fleet.spec.ships, nil end'
  enforce -f "$FIXTURES/values.yaml"
}

@test "an FPGA Pod is stored translated in the mapping's namespace, and denied in another" {
  create fpga_function lab nlb0 region
  eventually "$PATIENCE" create pod lab compute fpga.intel.com/nlb0
  kubectl get pod -n lab compute -o json | holds "{\"fpga.intel.com/region-$INTERFACE\": \"1\"} as \$real
    | .spec.containers[0] | .resources == {limits: \$real, requests: \$real}
      and .env == [{name: \"FPGA_REGION_1\", value: \"$INTERFACE\"}, {name: \"FPGA_AFU_1\", value: \"$AFU\"}]"
  denied_by devices-mutate 'no mapping in namespace other' create pod other compute fpga.intel.com/nlb0
}

@test "a translated Pod can be labelled after its mapping is gone" {
  create fpga_function other brief af
  eventually "$PATIENCE" create pod other survivor fpga.intel.com/brief
  kubectl delete acceleratorfunction -n other brief
  eventually "$PATIENCE" denied_by devices-mutate 'no mapping' dry_run pod other late fpga.intel.com/brief
  kubectl label pod -n other survivor still=here
}

@test "a misspelt alias fails at the workload, whose template is stored as written" {
  create fpga_function lab nlb3 af
  eventually "$PATIENCE" create workload Deployment lab service fpga.intel.com/nlb3
  kubectl get deployment -n lab service -o json | holds '.spec.template.spec.containers[0].resources.limits == {"fpga.intel.com/nlb3": "1"}'
  denied_by devices fpga.intel.com/nlb3 create workload CronJob lab nightly fpga.intel.com/nbl3
}

@test "a bad or clashing mapping is denied" {
  denied_by devices spec.mode create fpga_function lab odd afternoon
  create fpga_region lab board
  denied_by devices clashes create fpga_function lab board af
}

@test "a device alias brings its node selector" {
  dry_run pod lab train example.com/gpu-small |
    holds '.spec | .nodeSelector == {"example.com/gpu": "a100"} and .containers[0].resources.limits == {"nvidia.com/mig-1g.5gb": "1"}'
}

@test "a bare Pod with an alias cannot be applied twice, but can be replaced" {
  pod "$NS" train example.com/gpu-small >"$BATS_TEST_TMPDIR/pod.json"
  kubectl apply -f "$BATS_TEST_TMPDIR/pod.json"
  fails_with 'is invalid' kubectl apply -f "$BATS_TEST_TMPDIR/pod.json"
  kubectl replace --force -f "$BATS_TEST_TMPDIR/pod.json"
}

@test "an unapproved CRD is denied when new, and warned about when it was there before" {
  denied_by crd-approval 'marked as unapproved' create crd drafts core.example.com 'unapproved, an experiment'
  denied_by crd-approval 'marked as unapproved' create crd drafts storage.k8s.io unapproved
  denied_by crd-approval 'Required value' create crd drafts core.example.com
  prints "Warning: metadata.annotations[$APPROVAL]: the API is marked as unapproved" \
    kubectl annotate crd legacy.core.example.com --overwrite "$APPROVAL=unapproved, still"
}

@test "an approval cannot be changed through the status" {
  create crd volumes storage.k8s.io https://example.com/reviews/7
  denied_by crd-approval 'does not count as an approval' kubectl patch crd volumes.storage.k8s.io --subresource status \
    --type merge -p "{\"metadata\": {\"annotations\": {\"$APPROVAL\": \"https://example.org/elsewhere\"}}}"
}

@test "an approved CRD becomes established and can be deleted" {
  create crd things core.example.com https://example.com/reviews/8
  eventually "$PATIENCE" kubectl wait crd things.core.example.com --for=condition=Established --timeout 5s
  kubectl delete crd things.core.example.com --timeout "${PATIENCE}s"
}

@test "a CRD of 1 MiB can be updated, though policy-server could not read that request" {
  large() {
    crd larges core.example.com https://example.com/reviews/9 |
      jq '.spec.versions[0].schema.openAPIV3Schema.description = "words " * 180000'
  }
  create large
  kubectl label crd larges.core.example.com size=large
  fails_with 'failed calling webhook' kubectl annotate crd larges.core.example.com --overwrite "$APPROVAL=https://example.com/reviews/10"
}

@test "a crashed Pod survives delete, eviction and drain until its annotation releases it" {
  crashed_pod guarded crashed
  denied_by pod-rules CrashLoopBackOff kubectl delete pod -n guarded crashed
  denied_by pod-rules keep-crashed kubectl delete --raw /api/v1/namespaces/guarded/pods
  denied_by pod-rules keep-crashed evict guarded crashed
  create edited '.spec.unschedulable = true' node "$NODE"
  eventually "$PATIENCE" denied_by pod-rules 'will retry' kubectl drain "$NODE" --force --pod-selector app=crashed --timeout 2s
  kubectl get pod -n guarded crashed -o json | holds '.metadata.deletionTimestamp == null'

  kubectl annotate pod -n guarded crashed example.com/release=true
  evict guarded crashed
  await_gone pod -n guarded crashed
}

@test "a kubelet can delete its crashed Pod, and anyone a sound one" {
  crashed_pod guarded doomed
  as "system:node:$NODE" system:nodes delete pod -n guarded doomed --force
  fails_with NotFound kubectl get pod -n guarded doomed
  create pod guarded sound
  kubectl delete pod -n guarded sound
}

@test "exec and debug are refused for a Pod behind the guarded Service" {
  kubectl create service clusterip payments -n lab --tcp 80
  create pod lab payments
  create pod lab scratch
  denied_by pod-rules hands-off-payments kubectl exec -n lab payments -- true
  denied_by pod-rules hands-off-payments kubectl debug -n lab payments --image example.com/tools --profile general
  # This one passes admission, and then finds that the Pod has no node.
  fails_with 'does not have a host assigned' kubectl exec -n lab scratch -- true
}

@test "a custom kind is capped through the cluster's Lua interpreter, also by kubectl scale" {
  denied_by workloads fleet-cap create fleet lab armada 6
  create fleet lab flotilla 3
  denied_by workloads fleet-cap kubectl patch fleet -n lab flotilla --type merge -p '{"spec": {"ships": 6}}'
  denied_by workloads fleet-cap kubectl scale fleet -n lab flotilla --replicas 6
  kubectl scale fleet -n lab flotilla --replicas 5
  kubectl get fleet -n lab flotilla -o json | holds '.spec.ships == 5'
}

@test "a Deployment is clamped, also by kubectl scale" {
  create edited '.spec.replicas = 50' workload Deployment lab wide
  kubectl get deployment -n lab wide -o json | holds '.spec.replicas == 10'
  kubectl scale deployment -n lab wide --replicas 0
  kubectl scale deployment -n lab wide --replicas 30
  kubectl get deployment -n lab wide -o json | holds '.spec.replicas == 10'
}

@test "a workload waits for what it refers to" {
  database() {
    edited '.spec.template.spec.containers[0].envFrom = [{secretRef: {name: "password"}}]' workload StatefulSet lab database
  }
  denied_by workloads password create database
  kubectl create secret generic -n lab password
  create database
}

@test "a broken interpreter and a hook that would never run are denied" {
  denied_by interpreters luaScript create interpreter broken Raft 'function GetReplicas('
  denied_by interpreters conflicts create interpreter rival Fleet 'function GetReplicas() return 1 end'
  denied_by hooks post-install create plugin lab late post-instal
  create plugin lab timely post-install
}

@test "a raw query is answered by the one policy that is meant for it" {
  crashed_pod lab asked
  query=$(kubectl get pod -n lab asked -o json | jq '{request: {query: "podStatus", pod: .}}')
  ask validate_raw queries <<<"$query" | holds '.allowed and (.status.message | fromjson
    | .status == "CrashLoopBackOff" and .ready == "0/1" and .restarts > 0 and .failing)'
  ask validate_raw devices <<<"$query" | holds '.allowed == false'
}

@test "stored objects pass the audit, and one from before the policy fails it" {
  create fpga_function lab audited region
  eventually "$PATIENCE" create pod lab audited fpga.intel.com/audited
  create workload Deployment lab audited fpga.intel.com/audited
  create fleet lab audited 5
  create crd audits core.example.com https://example.com/reviews/11

  passes_audit devices -n lab pod/audited
  passes_audit devices -n lab deployment/audited
  passes_audit devices -n lab acceleratorfunction/audited
  passes_audit workloads -n lab deployment/audited
  passes_audit workloads -n lab fleet/audited
  passes_audit crd-approval crd/audits.core.example.com
  passes_audit interpreters resourceinterpretercustomization/fleets
  kubectl get crd legacy.core.example.com -o json | as_create_request | ask audit crd-approval |
    holds '.allowed == false and .status.code == 403'
}
