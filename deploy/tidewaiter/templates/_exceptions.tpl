{{/* The names, as a JSON list, under which `.part` can deny with these `.settings`. */}}
{{- define "tidewaiter.ruleNames" }}
{{- $names := list }}
{{- range $section, $hasRules := .part.denying }}
  {{- $names = append $names $section }}
  {{- if $hasRules }}
    {{- range get $.settings $section | default list }}{{ $names = append $names (print $section "/" .name) }}{{ end }}
  {{- end }}
{{- end }}
{{- toJson $names }}
{{- end }}

{{/* Those of `.exceptions` that name one of `.names`, as a JSON list. The module refuses a name that its policy lacks. */}}
{{- define "tidewaiter.ownExceptions" }}
{{- $own := list }}
{{- range .exceptions }}
  {{- $rules := list }}
  {{- range .rules }}{{ if has . $.names }}{{ $rules = append $rules . }}{{ end }}{{ end }}
  {{- if $rules }}{{ $own = append $own (set (omit . "rules") "rules" $rules) }}{{ end }}
{{- end }}
{{- toJson $own }}
{{- end }}

{{/* Each policy gets only some of the rules, so the chart has to check that names are unique, and that each exception names a rule. */}}
{{- define "tidewaiter.checkRuleNames" }}
{{- $names := list }}
{{- range .parts }}
  {{- $names = concat $names (include "tidewaiter.ruleNames" (dict "part" . "settings" $.settings) | fromJsonArray) }}
{{- end }}
{{- $seen := dict }}
{{- range $names }}
  {{- if hasKey $seen . }}{{ fail (printf "settings: two rules are called %s; rename one" .) }}{{ end }}
  {{- $_ := set $seen . true }}
{{- end }}
{{- range $position, $exception := .settings.exceptions }}
  {{- range .rules | default (list "") }}
    {{- if not (has . $names) }}
      {{- fail (printf "settings.exceptions[%d]: there is no rule %q; name one as in denied-by, such as workloadRules/gpu-budget" $position .) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
