{{/* The conditions keep from the policy server what the module would pass anyway, so that it goes on during an outage. */}}
{{- define "tidewaiter.workloadRules.conditions" -}}
{{- $clauses := list }}
{{- $retained := list }}
{{- range .entries }}
  {{- $clauses = append $clauses (include "tidewaiter.workloadRules.applies" (dict "rule" .rule "kinds" .kinds "part" $.root.part)) }}
  {{- with include "tidewaiter.notExempt" (dict "exempt" .rule.retainFor) | fromJsonArray }}
    {{- if $.mutating }}{{ $retained = append $retained (printf "!(%s)" (join " && " .)) }}{{ end }}
  {{- end }}
{{- end -}}
- name: a-write
  expression: request.operation in ['CREATE', 'UPDATE']
- name: a-rule-applies
  expression: {{ uniq $clauses | join " ||\n" | toJson }}
- name: new-or-changed
  expression: |-
    request.operation == 'CREATE' ||
    [object, oldObject].exists(side, side.exists(key, !(key in ['metadata', 'status']) && object[?key] != oldObject[?key])) ||
    {{- if .scripted }}
    {{- /* A script may read any label or annotation. Kubernetes' controllers only keep their own records there. */}}
    !has(object.metadata.deletionTimestamp) && !(request.userInfo.username in {{ toJson .root.part.accounts.controllers }}) &&
    (object.metadata.?labels != oldObject.metadata.?labels || object.metadata.?annotations != oldObject.metadata.?annotations)
    {{- else }}
    {{ toJson .root.part.names.annotations }}.exists(key,
      object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key])
    {{- end }}
{{- $grows := "request.kind.kind != 'Scale' || object.?spec.?replicas.orValue(0) > oldObject.?spec.?replicas.orValue(0)" }}
- name: not-scaling-down
  expression: {{ prepend (uniq $retained) $grows | join " ||\n" | toJson }}
{{- end }}

{{/*
CEL for whether one rule concerns the request. As in the module, what a built-in controller makes for an owner
that the rule has judged is left alone, so that rollouts go on while the policy server is down.
*/}}
{{- define "tidewaiter.workloadRules.applies" -}}
{{- $resources := list }}
{{- $owners := list }}
{{- range $key, $kind := .kinds }}
  {{- $resources = append $resources (print (include "tidewaiter.group" .apiVersion) "/" .resource) }}
  {{- if .controller }}{{ $owners = append $owners $key }}{{ end }}
{{- end }}
{{- $tests := include "tidewaiter.notExempt" .rule | fromJsonArray }}
{{- if .rule.kinds }}
  {{- $tests = prepend $tests (print "request.resource.group + '/' + request.resource.resource in " (uniq $resources | toJson)) }}
{{- end }}
{{- with $owners }}
  {{- $isOwner := print "owner.?controller.orValue(false) && owner.apiVersion + ' ' + owner.kind in " (toJson .) }}
  {{- $isController := print "request.userInfo.username in " (toJson $.part.accounts.controllers) }}
  {{- $tests = append $tests (printf "!(%s &&\nobject.metadata.?ownerReferences.orValue([]).exists(owner, %s))" $isController $isOwner) }}
{{- end }}
{{- join " &&\n" $tests | default "true" }}
{{- end }}
