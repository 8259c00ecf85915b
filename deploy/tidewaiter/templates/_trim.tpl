{{/* The policy server copies a policy's settings for every request, and holds those of all policies in 1 MiB. */}}

{{/* `.section`, which is `interpreters`, as JSON with only the scripts in `.keep`. With `.stubs`, the others stay as empty scripts. */}}
{{- define "tidewaiter.trimScripts" }}
{{- $trimmed := list }}
{{- range .section.customizations }}
  {{- $scripts := dict }}
  {{- range $operation, $script := .spec.customizations }}
    {{- $source := get ($script | default dict) "luaScript" }}
    {{- if and $source (has $operation $.keep) }}
      {{- $_ := set $scripts $operation (dict "luaScript" $source) }}
    {{- else if and $source (hasKey ($.stubs | default dict) $operation) }}
      {{- $_ := set $scripts $operation (dict "luaScript" (printf "function %s() end" (get $.stubs $operation))) }}
    {{- end }}
  {{- end }}
  {{- $metadata := pick (.metadata | default dict) "name" }}
  {{- $trimmed = append $trimmed (dict "metadata" $metadata "spec" (dict "target" .spec.target "customizations" $scripts)) }}
{{- end }}
{{- $section := omit .section "customizations" }}
{{- with $trimmed }}{{ $_ := set $section "customizations" . }}{{ end }}
{{- toJson $section }}
{{- end }}

{{/* The section `fpga` as JSON, with only the fields of each mapping that the module reads. */}}
{{- define "tidewaiter.trimMappings" }}
{{- $trimmed := list }}
{{- range .mappings }}
  {{- $trimmed = append $trimmed (dict "kind" .kind "metadata" (pick .metadata "name" "namespace") "spec" (pick .spec "interfaceId" "afuId" "mode")) }}
{{- end }}
{{- $section := omit . "mappings" }}
{{- with $trimmed }}{{ $_ := set $section "mappings" . }}{{ end }}
{{- toJson $section }}
{{- end }}
