{{/* The conditions repeat the module's own exemptions, so that these hold while the policy server is down. */}}
{{- define "tidewaiter.podRules" }}
{{- $routes := .part.routes }}
{{- $operations := list }}
{{- $clauses := list }}
{{- $keys := list }}
{{- range $rule := .settings.podRules }}
  {{- if include "tidewaiter.isOn" $rule }}
    {{- $guarded := list }}
    {{- range $rule.operations | default (list nil) }}
      {{- if not (hasKey $routes (toString .)) }}
        {{- fail (printf "settings.podRules: the operations of %q must be some of %s" $rule.name (keys $routes | sortAlpha | join ", ")) }}
      {{- end }}
      {{- $operations = append $operations . }}
      {{- $guarded = append $guarded (index $routes . 0 "resources" 0 | trimPrefix "pods" | trimPrefix "/") }}
    {{- end }}
    {{- $match := $rule.match | default dict }}
    {{- $tests := list (print "request.?subResource.orValue('') in " (toJson $guarded)) }}
    {{- with $match.namespace }}{{ $tests = append $tests (print "request.namespace in " (toJson .)) }}{{ end }}
    {{- $tests = concat $tests (include "tidewaiter.notExempt" $rule | fromJsonArray) }}
    {{- if eq (toString $rule.controllers) "pass" }}
      {{- $tests = append $tests (printf "!(request.userInfo.username in %s)" (toJson $.part.accounts.workloadControllers)) }}
    {{- end }}
    {{- $clauses = append $clauses (join " && " $tests) }}
    {{- if $match.serviceName }}{{ $keys = append $keys "match.serviceName" }}{{ end }}
  {{- end }}
{{- end }}

{{- if $operations }}
- name: pod-rules
  settings: {{ include "tidewaiter.ownSettings" . }}
  rules:
    {{- /* An eviction is a CREATE, but the audit scanner reports an error for a subresource unless the rule says "*". */}}
    {{- range uniq $operations }}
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
      expression: {{ uniq $clauses | join " ||\n" | toJson }}
  reads: {{ include "tidewaiter.reads" (dict "part" .part "keys" (concat $operations $keys)) }}
{{- end }}
{{- end }}
