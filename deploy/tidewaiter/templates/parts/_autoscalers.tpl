{{/* The ceiling of an autoscaler, under the caps in `.rules`. Its every Scale is judged too, so an outage need not stop it. */}}
{{- define "tidewaiter.autoscalers" }}
{{- $entries := list }}
{{- range .rules }}
  {{- $rule := pick . "name" "mode" "kinds" "match" "overrides" "exempt" "message" "maxResources" }}
  {{- if ne (toString .overMaxReplicas) "clamp" }}{{ $rule = merge $rule (pick . "maxReplicas") }}{{ end }}
  {{- $entry := dict "root" $.root "rule" $rule "request" "true" }}
  {{- include "tidewaiter.workloadRules.entry" $entry }}
  {{- $scales := false }}
  {{- range $entry.kinds }}{{ $scales = or $scales .reads.scaled }}{{ end }}
  {{- if and $scales $entry.keys (include "tidewaiter.isOn" .) }}{{ $entries = append $entries $entry }}{{ end }}
{{- end }}
{{- if $entries }}
{{- $policy := dict "root" .root "entries" $entries "unneeded" (list "revisions") }}
{{- include "tidewaiter.workloadRules.prepare" $policy }}
- name: autoscalers
  failurePolicy: Ignore
  audit: {{ not $policy.exempts }}
  settings: {{ include "tidewaiter.workloadRules.settings" $policy }}
  rules: {{ include "tidewaiter.kindRules" (dict "root" .root "kinds" .root.facts.autoscalers) }}
  reads: {{ include "tidewaiter.workloadRules.reads" $policy }}
  conditions:
    - name: new-or-changed
      expression: |-
        request.operation == 'CREATE' || request.operation == 'UPDATE' &&
        (object.?spec != oldObject.?spec || object.metadata.?annotations != oldObject.metadata.?annotations)
    - name: a-rule-applies
      expression: |-
        {{- include "tidewaiter.anyRule" $entries | nindent 8 }}
{{- end }}
{{- end }}
