{{/* Pods are translated by one policy, and checked by another once every mutating webhook has run. */}}
{{- define "tidewaiter.devices" }}
{{- $fpga := .settings.fpga | default dict }}
{{- $fpgaOn := include "tidewaiter.isOn" $fpga }}
{{- $fromCluster := and $fpgaOn $fpga.fromCluster }}

{{- /* CEL for whether a resource's `name` concerns the policy, and the claim templates that do. */}}
{{- $wanted := dict "tests" list "templates" list }}
{{- $prefixes := empty $fpgaOn | ternary list (list "fpga.intel.com") }}
{{- $names := list }}
{{- if ne (toString .settings.aliasMode) "ignore" }}
  {{- $prefixes = concat $prefixes (.settings.aliasDomains | default list) }}
  {{- range .settings.deviceAliases }}
    {{- $names = append $names .name }}
    {{- if and .exclusive .resource }}{{ $names = append $names .resource }}{{ end }}
    {{- if and .exclusive .claimTemplate }}{{ $_ := set $wanted "templates" (append $wanted.templates .claimTemplate) }}{{ end }}
  {{- end }}
{{- end }}
{{- range $prefixes }}{{ $_ := set $wanted "tests" (append $wanted.tests (printf "name.startsWith(%s)" (print . "/" | toJson))) }}{{ end }}
{{- with $names }}{{ $_ := set $wanted "tests" (append $wanted.tests (print "name in " (uniq . | toJson))) }}{{ end }}

{{- if $wanted.tests }}
{{- $settings := include "tidewaiter.ownSettings" . | fromJson }}
{{- $reads := empty $fromCluster | ternary list .part.reads.mappings }}
{{- if .mutate }}
- name: devices-mutate
  mutating: true
  settings: {{ toJson $settings }}
  rules: {{ toJson .part.routes.pods }}
  conditions:
    - name: asks-for-a-device
      expression: |-
        {{- include "tidewaiter.devices.inPod" $wanted | nindent 8 }}
  reads: {{ toJson $reads }}
{{- end }}
{{- $operators := dict }}
{{- range $key, $row := include "tidewaiter.workloadRules.knownKinds" (dict "kinds" .kinds "settings" .settings "Values" dict) | fromJson }}
  {{- if not .native }}{{ $_ := set $operators $key (omit $row "scale") }}{{ end }}
{{- end }}
{{- $rules := include "tidewaiter.workloadRules.webhookRules" (dict "root" . "covered" $operators) | fromJsonArray }}
- name: devices
  audit: true
  settings: {{ merge $settings (pick .settings "workloadKinds") | toJson }}
  rules: {{ concat .part.routes.pods .part.routes.templates $rules (empty $fromCluster | ternary list .part.routes.mappings) | toJson }}
  conditions:
    - name: asks-for-a-new-device
      expression: |-
        request.kind.kind == 'Pod' && request.kind.group == '' ? (
          {{- include "tidewaiter.devices.inPod" $wanted | nindent 10 }}
        ) :
        !(request.operation in ['CREATE', 'UPDATE']) ? false :
        {{- /* An AppWrapper may hold any kind, so each new one is sent. */}}
        request.kind.group in ['fpga.intel.com', 'workload.codeflare.dev'] ?
          request.operation == 'CREATE' || object.?spec != oldObject.?spec :
        {{- include "tidewaiter.devices.inTemplates" (merge (pick . "kinds" "settings") $wanted) | nindent 8 }}
  reads: {{ toJson $reads }}
{{- end }}
{{- end }}
