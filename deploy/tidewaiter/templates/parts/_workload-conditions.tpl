{{/* The conditions keep from the policy server what the module would pass anyway, so that it goes on during an outage. */}}
{{- define "tidewaiter.workloadRules.conditions" -}}
{{- $tests := list }}
{{- $retained := dict "users" list "groups" list }}
{{- range .entries }}
  {{- $request := include "tidewaiter.workloadRules.covers" . }}
  {{- $names := (include "tidewaiter.scope" .rule.match | fromJson).names }}
  {{- $tests = append $tests (dict "request" $request "names" $names "user" (include "tidewaiter.notAmong" .rule.exempt)) }}
  {{- range $key, $subjects := $.mutating | ternary .rule.retainFor dict }}
    {{- $_ := set $retained $key (concat (get $retained $key) ($subjects | default list) | uniq) }}
  {{- end }}
{{- end -}}
- name: a-write
  expression: request.operation in ['CREATE', 'UPDATE']
- name: a-rule-applies
  expression: |-
    [request.userInfo.username in {{ toJson .root.part.accounts.controllers }} ?
      object.metadata.?ownerReferences.orValue([]).filter(owner, owner.?controller.orValue(false))
        .map(owner, owner.apiVersion + ' ' + owner.kind) : []].exists(owners,
    [request.resource.group + '/' + request.resource.resource].exists(resource,
    {{- include "tidewaiter.anyRule" $tests | nindent 4 }}))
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
- name: not-scaling-down
  expression: |-
    {{- with include "tidewaiter.notAmong" $retained }}
    !({{ . }}) ||
    {{- end }}
    request.kind.kind != 'Scale' || object.?spec.?replicas.orValue(0) > oldObject.?spec.?replicas.orValue(0)
{{- end }}

{{/*
CEL for whether one rule covers the `resource`. As in the module, what a built-in controller makes for `owners` that the
rule has judged is left alone, so that rollouts go on while the policy server is down.
*/}}
{{- define "tidewaiter.workloadRules.covers" -}}
{{- $resources := list }}
{{- $owners := list }}
{{- range $key, $kind := .kinds }}
  {{- if $.rule.kinds }}{{ $resources = append $resources (print (include "tidewaiter.group" .apiVersion) "/" .resource) }}{{ end }}
  {{- if .controller }}{{ $owners = append $owners $key }}{{ end }}
{{- end }}
{{- $tests := list }}
{{- with $resources }}{{ $tests = append $tests (print "resource in " (uniq . | toJson)) }}{{ end }}
{{- with $owners }}{{ $tests = append $tests (printf "!owners.exists(owner, owner in %s)" (toJson .)) }}{{ end }}
{{- join " && " $tests }}
{{- end }}
