# What users do and see in the cluster tests.

# create BUILDER ARGUMENT...
create() {
  "$@" | kubectl create -f -
}

# dry_run BUILDER ARGUMENT...: prints the object as it would be stored.
dry_run() {
  "$@" | kubectl create --dry-run=server -o json -f -
}

# add_node [ALLOCATABLE]: gives the test a Node named $NODE. Without one, its Pods stay Pending.
add_node() {
  create node "$NODE" "$@"
}

# pods_are FILTER [KUBECTL_GET_ARGUMENT...]: the jq filter is true of the list of Pods, by default the test's own.
# It may use `running` for the Pods that run and are not terminating, and `waiting` for the reason of a Pod.
pods_are() {
  kubectl get pods -o json "${@:2}" | jq '[.items[] | del(.metadata.managedFields)]' | holds '
    def running: map(select(.status.phase == "Running" and .metadata.deletionTimestamp == null));
    def waiting: .status.containerStatuses[0].state.waiting.reason;'" $1"
}

# await_pods FILTER [KUBECTL_GET_ARGUMENT...]
await_pods() {
  eventually "$PATIENCE" pods_are "$@"
}

# await_object OBJECT FILTER: waits until the jq filter is true of an object such as job/nightly.
await_object() {
  eventually "$PATIENCE" object_is "$@"
}

object_is() {
  kubectl get "$1" -o json | holds "$2"
}

# await_gone KUBECTL_GET_ARGUMENT...
await_gone() {
  eventually "$PATIENCE" fails_with NotFound kubectl get "$@"
}

await_rollout() {
  kubectl rollout status "$1" --timeout "${PATIENCE}s"
}

# crashed_pod NAMESPACE NAME: creates a Pod on the test's Node, and waits for its crash loop.
crashed_pod() {
  create edited ".spec.nodeName = \"$NODE\"" with_image crashing pod "$1" "$2"
  await_pods 'map(waiting) == ["CrashLoopBackOff"]' -n "$1" --field-selector "metadata.name=$2"
}

# evict NAMESPACE NAME
evict() {
  jq -n --arg name "$2" '{apiVersion: "policy/v1", kind: "Eviction", metadata: {name: $name}}' |
    kubectl create --raw "/api/v1/namespaces/$1/pods/$2/eviction" -f -
}

# as USER GROUP KUBECTL_ARGUMENT...: RBAC allows this user everything, so that only admission can refuse.
as() {
  kubectl --as "$1" --as-group "$2" --as-group system:masters "${@:3}"
}

# as_editor KUBECTL_ARGUMENT...: an ordinary user, who has the role `edit` in the test's namespace.
as_editor() {
  kubectl --as editor "$@"
}

# denied_by POLICY PART COMMAND...
denied_by() {
  local said
  said=$("${@:3}" 2>&1) && said="it succeeded: $said"
  contains "$said" "\"clusterwide-tidewaiter-$1.kubewarden.admission\" denied the request" && contains "$said" "$2"
}

# passes_audit POLICY KUBECTL_GET_ARGUMENT...
passes_audit() {
  kubectl get -o json "${@:2}" | as_create_request | ask audit "$1" | holds '.allowed and .patch == null'
}

# serve_kind GROUP VERSION KIND [REPLICAS_PATH]: a CRD that takes any object, in place of an operator's own.
serve_kind() {
  crd "${3,,}s" "$1" | jq --arg version "$2" --arg kind "$3" --arg replicas "${4:-}" '.spec.names.kind = $kind
    | .spec.versions[0] |= (.name = $version | .schema.openAPIV3Schema["x-kubernetes-preserve-unknown-fields"] = true
      | if $replicas == "" then . else .subresources.scale = {specReplicasPath: $replicas, statusReplicasPath: ".status.replicas"} end)' |
    kubectl apply -f -
  eventually "$PATIENCE" kubectl get "${3,,}s.$1"
}
