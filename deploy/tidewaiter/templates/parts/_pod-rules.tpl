{{- define "tidewaiter.podRules" }}
{{- $split := dict "rules" list }}
{{- range .settings.podRules }}
  {{- if include "tidewaiter.isOn" . }}{{ $_ := set $split "rules" (append $split.rules .) }}{{ end }}
{{- end }}
{{- include "tidewaiter.groupBySelector" $split }}
{{- range $split.groups }}{{ include "tidewaiter.podRules.policy" (set . "part" $.part) }}{{ end }}
{{- end }}

{{/* The conditions repeat the module's own exemptions, so that these hold while the policy server is down. */}}
{{- define "tidewaiter.podRules.policy" }}
{{- $routes := .part.routes }}
{{- $operations := list }}
{{- $tests := list }}
{{- $keys := list }}
{{- range $rule := .rules }}
  {{- $guarded := list }}
  {{- range $rule.operations | default (list nil) }}
    {{- if not (hasKey $routes (toString .)) }}
      {{- fail (printf "settings.podRules: the operations of %q must be some of %s" $rule.name (keys $routes | sortAlpha | join ", ")) }}
    {{- end }}
    {{- $operations = append $operations . | uniq }}
    {{- $guarded = append $guarded (index $routes . 0 "resources" 0 | trimPrefix "pods" | trimPrefix "/") }}
  {{- end }}
  {{- $request := print "request.?subResource.orValue('') in " (sortAlpha $guarded | toJson) }}
  {{- if eq (toString $rule.controllers) "pass" }}
    {{- $request = printf "%s && !(request.userInfo.username in %s)" $request (toJson $.part.accounts.workloadControllers) }}
  {{- end }}
  {{- $names := (include "tidewaiter.scope" $rule.match | fromJson).names }}
  {{- $tests = append $tests (dict "request" $request "names" $names "user" (include "tidewaiter.notAmong" $rule.exempt)) }}
  {{- if ($rule.match | default dict).serviceName }}{{ $keys = list "match.serviceName" }}{{ end }}
{{- end }}
- name: pod-rules{{ .suffix }}
  settings: {{ toJson (dict "podRules" .rules) }}
  namespaces: {{ toJson .namespaces }}
  rules:
    {{- /* An eviction is a CREATE, but the audit scanner reports an error for a subresource unless the rule says "*". */}}
    {{- range $operations }}
    {{- range get $routes . }}
    - {{ has "CREATE" .operations | ternary (merge (dict "operations" (list "*")) .) . | toJson }}
    {{- end }}
    {{- end }}
  conditions:
    - name: not-the-cluster-itself
      expression: |-
        !request.userInfo.username.startsWith('system:node:') &&
        !('system:nodes' in request.userInfo.?groups.orValue([])) &&
        !(request.userInfo.username in {{ toJson .part.accounts.neverStopped }})
    - name: not-terminating
      expression: request.operation != 'DELETE' || !has(oldObject.metadata.deletionTimestamp)
    - name: a-rule-applies
      expression: {{ include "tidewaiter.anyRule" $tests | toJson }}
  reads: {{ include "tidewaiter.reads" (dict "part" .part "keys" (concat $operations $keys)) }}
{{- end }}
