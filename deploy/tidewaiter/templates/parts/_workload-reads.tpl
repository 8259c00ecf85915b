{{/* The grants that a workload policy needs, as a JSON list. facts.yaml says which reads each key of a rule causes. */}}
{{- define "tidewaiter.workloadRules.reads" }}
{{- $part := .root.part }}
{{- /* For each read, the kinds for whose requests it is made. */}}
{{- $needed := dict }}
{{- range $entry := .entries }}
  {{- /* A script may count in any way, so a Scale always needs its workload. */}}
  {{- $reads := $.scripted | ternary (list "scaled") list }}
  {{- range $key, $names := $part.keys }}
    {{- $value := get $entry.rule $key }}
    {{- if eq $key "retainFor" }}{{ $value = include "tidewaiter.workloadRules.retains" $entry.rule }}{{ end }}
    {{- if or $value (eq (toJson $value) "0") }}{{ $reads = concat $reads $names }}{{ end }}
  {{- end }}
  {{- if eq (len (.rule.kinds | default list)) 1 }}{{ $reads = without $reads "owners" }}{{ end }}
  {{- range $name := uniq $reads }}
    {{- $kinds := get $needed $name | default dict }}
    {{- range $key, $row := $entry.kinds }}{{ $_ := set $kinds $key $row }}{{ end }}
    {{- $_ := set $needed $name $kinds }}
  {{- end }}
{{- end }}
{{- range $name := list "claims" "limitRanges" }}
  {{- if not (include "tidewaiter.workloadRules.capsAny" (list $.capped (get $part.names $name))) }}{{ $_ := unset $needed $name }}{{ end }}
{{- end }}

{{- $grants := list }}
{{- range $name, $kinds := $needed }}
  {{- $candidates := get $part.reads $name }}
  {{- if eq $name "dependencies" }}
    {{- $candidates = list }}
    {{- range concat $part.reads.dependencies ($.root.Values.dependencyKinds | default list) }}
      {{- $candidates = append $candidates (merge (dict "verbs" (list "get")) .) }}
    {{- end }}
  {{- end }}
  {{- $builtIn := list }}
  {{- range $kinds }}
    {{- $builtIn = append $builtIn .key }}
    {{- /* facts.yaml cannot know the kinds that the values add. */}}
    {{- if and .own (or (eq $name "owners") (and .scale (hasPrefix "scaled" $name))) }}
      {{- $grants = append $grants (merge (dict "verbs" (list "get")) (pick . "apiVersion" "kind" "resource")) }}
    {{- end }}
  {{- end }}
  {{- range $candidates }}
    {{- if or (not .of) (has .of $builtIn) }}{{ $grants = append $grants (omit . "of") }}{{ end }}
  {{- end }}
{{- end }}
{{- /* A script can name dependencies of any granted kind by a label selector. A list that RBAC refuses hangs the server. */}}
{{- if and .scripted (hasKey $needed "dependencies") }}
  {{- range $grants }}{{ $_ := set . "verbs" (list "get" "list" "watch") }}{{ end }}
{{- end }}
{{- if dig "interpreters" "fromCluster" false .settings }}{{ $grants = concat $grants .root.parts.interpreters.reads.customizations }}{{ end }}
{{- if .settings.fpga.fromCluster }}{{ $grants = concat $grants .root.parts.devices.reads.mappings }}{{ end }}
{{- toJson (uniq $grants) }}
{{- end }}
