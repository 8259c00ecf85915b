{{/* The policy server copies a policy's settings for every request, and holds those of all policies in 1 MiB. */}}

{{/*
`.section`, which is `interpreters`, as JSON with only the scripts for the operations in `.keep`. A customization that has none of
those gets an empty function for each of its scripts, so that its kind and its operations stay known.
*/}}
{{- define "tidewaiter.trimScripts" }}
{{- $trimmed := list }}
{{- range .section.customizations }}
  {{- $scripts := dict }}
  {{- $stubs := dict }}
  {{- range $operation, $script := .spec.customizations }}
    {{- $source := get ($script | default dict) "luaScript" }}
    {{- if and $source (has $operation $.keep) }}
      {{- $_ := set $scripts $operation (dict "luaScript" $source) }}
    {{- else if and $source (hasKey $.functions $operation) }}
      {{- $_ := set $stubs $operation (dict "luaScript" (printf "function %s() end" (get $.functions $operation))) }}
    {{- end }}
  {{- end }}
  {{- $scripts = $scripts | default $stubs }}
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
