{{/*
The second line of the caps on devices in `.rules`. Controllers make these Pods, so an outage must never stop one.
The audit scanner would list a namespace's Pods once for each of them; `tidewaiter scan` lists them once.
*/}}
{{- define "tidewaiter.runningPods" }}
{{- $entries := list }}
{{- $held := list }}
{{- range .rules }}
  {{- $caps := dict }}
  {{- range $name, $limit := .maxResources }}{{ if contains "/" $name }}{{ $_ := set $caps $name $limit }}{{ end }}{{ end }}
  {{- $rule := set (pick . "name" "mode" "kinds" "match" "overrides" "exempt" "message") "maxResources" $caps }}
  {{- $entries = append $entries (dict "rule" $rule "request" "true" "keys" (list "runningPods") "kinds" $.root.kinds) }}
  {{- $held = concat $held (keys $caps) }}
{{- end }}
{{- $held = include "tidewaiter.workloadRules.realNames" (dict "root" .root "names" $held) | fromJsonArray }}
{{- $policy := dict "root" .root "entries" $entries }}
{{- include "tidewaiter.workloadRules.prepare" $policy }}
{{- $settings := omit (include "tidewaiter.workloadRules.settings" $policy | fromJson) "runningPods" }}
- name: running-pods{{ .suffix }}
  failurePolicy: Ignore
  settings: {{ merge $settings (pick .root.settings "runningPods") | toJson }}
  namespaces: {{ toJson .namespaces }}
  rules: {{ toJson .root.part.routes.runningPods }}
  reads: {{ include "tidewaiter.workloadRules.reads" $policy }}
  conditions:
    - name: has-a-controller
      expression: |-
        has(object.metadata.ownerReferences) && object.metadata.ownerReferences.exists(owner,
          owner.?controller.orValue(false) && !(owner.apiVersion + ' ' + owner.kind in ['apps/v1 DaemonSet', 'v1 Node']))
    - name: holds-a-capped-device
      expression: |-
        {{- include "tidewaiter.devices.inPod" (include "tidewaiter.workloadRules.deviceTest" (dict "root" .root "capped" $held) | fromJson) | nindent 8 }}
    - name: a-rule-applies
      expression: |-
        {{- include "tidewaiter.anyRule" $entries | nindent 8 }}
{{- end }}
