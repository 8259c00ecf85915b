{{/* Pods are translated by one policy, and checked by another once every mutating webhook has run. */}}
{{- define "tidewaiter.devices" }}
{{- $fpga := .settings.fpga | default dict }}
{{- $fpgaOn := include "tidewaiter.isOn" $fpga }}
{{- $fromCluster := and $fpgaOn $fpga.fromCluster }}
{{- $aliases := list }}
{{- range .settings.deviceAliases }}{{ $aliases = append $aliases .name }}{{ end }}

{{- /* The kinds whose Pod template is not at spec.template. */}}
{{- $unusual := list }}
{{- range .kinds }}
  {{- if and .template (ne (toString .template) "spec.template") }}{{ $unusual = append $unusual . }}{{ end }}
{{- end }}

{{- $tests := list }}
{{- if $fpgaOn }}{{ $tests = append $tests "name.startsWith('fpga.intel.com/')" }}{{ end }}
{{- if $aliases }}{{ $tests = append $tests (print "name in " (uniq $aliases | toJson)) }}{{ end }}

{{- if $tests }}
{{- range $mutating := .mutate | ternary (list true false) (list false) }}
- name: {{ $mutating | ternary "devices-mutate" "devices" }}
  mutating: {{ $mutating }}
  audit: {{ not $mutating }}
  settings: {{ include "tidewaiter.ownSettings" $ }}
  {{- $rules := $.part.routes.pods }}
  {{- if not $mutating }}
    {{- $rules = concat $rules $.part.routes.templates (empty $fromCluster | ternary list $.part.routes.mappings) }}
  {{- end }}
  rules: {{ toJson $rules }}
  conditions:
    - name: asks-for-a-device
      expression: |-
        request.kind.group == 'fpga.intel.com' || [
          request.kind.kind == 'Pod' ? object.?spec :
          {{- range $unusual }}
          request.kind.kind == '{{ .kind }}' ? object.?{{ replace "." ".?" .template }}.?spec :
          {{- end }}
          object.?spec.?template.?spec
        ].exists(pod, [pod.?containers.orValue([]), pod.?initContainers.orValue([])].exists(containers,
          containers != null && containers.exists(container,
            [container.?resources.?limits.orValue({}), container.?resources.?requests.orValue({})].exists(amounts,
              amounts.exists(name, {{ join " || " $tests }})))))
    {{- if not $mutating }}
    - name: new-or-changed
      expression: |-
        request.operation == 'CREATE' || (
          request.kind.group == 'fpga.intel.com' ? object.?spec != oldObject.?spec :
          {{- range $unusual }}
          request.kind.kind == '{{ .kind }}' ? object.?{{ replace "." ".?" .template }} != oldObject.?{{ replace "." ".?" .template }} :
          {{- end }}
          object.?spec.?template != oldObject.?spec.?template)
    {{- end }}
  {{- if $fromCluster }}
  reads: {{ toJson $.part.reads.mappings }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
