#!/usr/bin/env bats
# What the policy calls breaking does break on a real API server.

load cluster

setup_file() {
  can_start_cluster || return 0
  start_cluster
  enforce --set-json 'settings.crdApproval={"protectedGroups": ["core.example.com"], "breakingChanges": "deny", "deletion": "deny"}'
}

# definition REVIEW FILTER: the test's own CRD, with the jq filter applied to the schema of `spec`.
definition() {
  crd "${NS//-/}s" core.example.com "https://example.com/reviews/$1" | jq '.spec.versions[0].schema.openAPIV3Schema.properties.spec = ({
    type: "object", properties: {size: {type: "integer"}, color: {type: "string"}, tags: {type: "array", items: {type: "string"}},
    extra: {type: "object", "x-kubernetes-preserve-unknown-fields": true}}} | '"$2)"
}

sample() {
  jq -n --arg kind "My${NS//-/}s" '{apiVersion: "core.example.com/v1", kind: $kind, metadata: {name: "sample"},
    spec: {size: 7, color: "Red", tags: ["a", "a"], extra: {note: 1}}}'
}

apply() {
  "$@" | kubectl apply --server-side -f -
}

# breaks FILTER FINDING: the sample is valid at first. The change is denied with that finding, and passes with a new review.
breaks() {
  apply definition 1 .
  eventually "$PATIENCE" is_stored_as '. == {size: 7, color: "Red", tags: ["a", "a"], extra: {note: 1}}'
  denied_by crd-approval "$2" apply definition 1 "$1"
  prints "Warning: $2" apply definition 2 "$1"
}

is_refused() {
  eventually "$PATIENCE" fails_with "$1" dry_run sample
}

is_stored_as() {
  sample | kubectl create --validate=false --dry-run=server -o json -f - | holds ".spec | $1"
}

@test "a changed type" {
  breaks '.properties.size.type = "string"' 'v1 spec.size: the type changes'
  is_refused 'must be of type string'
}

@test "a new required field" {
  breaks '.properties.owner = {type: "string"} | .required = ["owner"]' 'v1 spec.owner: the field is new'
  is_refused 'Required value'
}

@test "a lower maximum" {
  breaks '.properties.size.maximum = 5' 'v1 spec.size: maximum changes'
  is_refused 'less than or equal to 5'
}

@test "a new pattern" {
  breaks '.properties.color.pattern = "^[a-z]+$"' 'v1 spec.color: pattern changes'
  is_refused 'should match'
}

@test "a new CEL rule" {
  breaks '.["x-kubernetes-validations"] = [{rule: "self.size < 5"}]' 'v1 spec: the CEL rule'
  is_refused 'failed rule'
}

@test "a list that becomes a set" {
  breaks '.properties.tags["x-kubernetes-list-type"] = "set"' 'v1 spec.tags: the list type changes'
  is_refused 'Duplicate value'
}

@test "a removed field" {
  breaks 'del(.properties.color)' 'v1 spec.color: the field is removed'
  eventually "$PATIENCE" is_stored_as 'has("color") | not'
}

@test "pruning that is switched on" {
  breaks '.properties.extra = {type: "object"}' 'v1 spec.extra: x-kubernetes-preserve-unknown-fields'
  eventually "$PATIENCE" is_stored_as '.extra == {}'
}

@test "a looser schema passes in silence" {
  apply definition 1 '.properties.size.maximum = 9'
  said=$(apply definition 1 '.properties.size.type = "number" | .properties.owner = {type: "string"}' 2>&1)
  [[ $said != *Warning* ]]
}

@test "a protected CRD is deleted only under an exception, and then goes with its objects" {
  apply definition 1 .
  eventually "$PATIENCE" create sample
  denied_by crd-approval 'deletes all its objects' kubectl delete crd "${NS//-/}s.core.example.com"
  enforce --set-json 'settings.crdApproval={"protectedGroups": ["core.example.com"], "deletion": "deny"}' \
    --set-json 'settings.exceptions=[{"rules": ["crdApproval"], "until": "2999-01-01", "reason": "Retired"}]'
  prints Retired kubectl delete crd "${NS//-/}s.core.example.com" --timeout "${PATIENCE}s"
}
