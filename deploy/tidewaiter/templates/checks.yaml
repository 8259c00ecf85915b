{{- /* Mistakes in the values that the schema cannot see, and that no policy would see either, since each gets only some settings. */}}
{{- $facts := .Files.Get "facts.yaml" | fromYaml }}
{{- $settings := .Values.settings | default dict }}
{{- if $settings.monitor }}{{ fail "settings.monitor is set by the chart; write `mode: monitor` at the top level or under `parts`" }}{{ end }}

{{- $ruleNames := list }}
{{- range $facts.parts }}
  {{- range include "tidewaiter.ruleNames" (dict "part" . "settings" $settings) | fromJsonArray }}
    {{- if has . $ruleNames }}{{ fail (printf "settings: two rules are called %s; rename one" .) }}{{ end }}
    {{- $ruleNames = append $ruleNames . }}
  {{- end }}
{{- end }}
{{- range $position, $exception := $settings.exceptions }}
  {{- range .rules | default (list "") }}
    {{- if not (has . $ruleNames) }}
      {{- fail (printf "settings.exceptions[%d]: there is no rule %q; name one as in denied-by, such as workloadRules/gpu-budget" $position .) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- $overrides := dict }}
{{- range $settings.workloadRules }}{{ $_ := set $overrides .name (.overrides | default list) }}{{ end }}
{{- range $name, $reached := $overrides }}
  {{- range $reached }}
    {{- if not (hasKey $overrides .) }}{{ fail (printf "settings.workloadRules: %q overrides %q, and there is no rule of that name" $name .) }}{{ end }}
  {{- end }}
  {{- range empty $reached | ternary dict $overrides }}
    {{- range $reached }}{{ $reached = concat $reached (get $overrides . | default list) | uniq }}{{ end }}
  {{- end }}
  {{- if has $name $reached }}{{ fail (printf "settings.workloadRules: %q overrides itself, directly or through other rules; break the circle" $name) }}{{ end }}
{{- end }}

{{- $ends := dict }}
{{- range $kind := merge (include "tidewaiter.customKinds" . | fromYaml) $facts.kinds }}
  {{- if .workload }}{{ range .versions }}{{ $_ := set $ends .name (or $kind.ends (get $ends .name)) }}{{ end }}{{ end }}
{{- end }}
{{- $scripted := list }}
{{- range ($settings.interpreters).customizations }}{{ $scripted = append $scripted (dig "spec" "target" dict .) }}{{ end }}
{{- range $rule := $settings.workloadRules }}
  {{- /* The check on running Pods holds a cap on devices for any kind. */}}
  {{- $needsKinds := or (omit . "name" "mode" "kinds" "match" "overrides" "exempt" "message" "maxResources") (and (empty .maxResources) (empty .overrides)) }}
  {{- $needsKinds = or $needsKinds (and .maxResources (eq (toString $settings.runningPods) "ignore")) }}
  {{- range keys (.maxResources | default dict) }}{{ $needsKinds = or $needsKinds (not (contains "/" .)) }}{{ end }}
  {{- range .kinds | default $scripted }}
    {{- $name := printf "%v %v" .apiVersion .kind }}
    {{- $isScripted := false }}
    {{- range $scripted }}{{ $isScripted = or $isScripted (eq (printf "%v %v" .apiVersion .kind) $name) }}{{ end }}
    {{- $isSummed := and (contains "." (toString .apiVersion)) (not $needsKinds) (not $isScripted) (not ($settings.interpreters).fromCluster) }}
    {{- if and (include "tidewaiter.isOn" $rule) (not $isSummed) (not (hasKey $ends $name)) }}
      {{- fail (printf "settings.workloadRules: %q covers %s; add that kind to customKinds, with its plural name as `resource`, or describe it in settings.workloadKinds" $rule.name $name) }}
    {{- end }}
    {{- range $key := $facts.parts.workloadRules.names.timeKeys }}
      {{- if and $rule.kinds (get $rule $key) (not (get $ends $name)) }}
        {{- fail (printf "settings.workloadRules: %s is for kinds that end, and %s has no known deadline; take it out of %q" $key $name $rule.name) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
