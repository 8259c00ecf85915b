{{/* Every rule is in a validating policy. One that clamps or retains is also in a mutating policy, which runs first. */}}
{{- define "tidewaiter.workloadRules" }}
{{- $all := list }}
{{- $changing := list }}
{{- range .settings.workloadRules }}
  {{- if include "tidewaiter.isOn" . }}
    {{- $all = append $all . }}
    {{- $changes := or (eq (toString .overMaxReplicas) "clamp") (include "tidewaiter.workloadRules.retains" .) }}
    {{- if and $changes (ne (toString .mode) "warn") }}{{ $changing = append $changing . }}{{ end }}
  {{- end }}
{{- end }}
{{- range $split := list (dict "rules" (.mutate | ternary $changing list) "mutating" true) (dict "rules" $all "mutating" false) }}
  {{- include "tidewaiter.groupBySelector" $split }}
  {{- range $split.groups }}
    {{- include "tidewaiter.workloadRules.policy" (set (set . "root" $) "mutating" $split.mutating) }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "tidewaiter.workloadRules.retains" }}
{{- with .retainFor }}{{ if or .users .groups }}true{{ end }}{{ end }}
{{- end }}

{{- define "tidewaiter.workloadRules.policy" }}
{{- $interpreters := .root.settings.interpreters | default dict }}
{{- $_ := set . "scripted" (not (empty (or $interpreters.fromCluster $interpreters.customizations))) }}
{{- $known := include "tidewaiter.workloadRules.knownKinds" .root | fromJson }}
{{- /* Each rule with the kinds that it covers and the resource names that its caps cover. */}}
{{- $entries := list }}
{{- $covered := dict }}
{{- $capped := list }}
{{- $exempts := false }}
{{- range $rule := .rules }}
  {{- $kinds := dict }}
  {{- range include "tidewaiter.workloadRules.coveredKinds" (dict "root" $.root "rule" $rule "known" $known) | fromJsonArray }}
    {{- $_ := set $kinds . (get $known .) }}
    {{- $_ := set $covered . (get $known .) }}
  {{- end }}
  {{- $names := keys ($rule.maxResources | default dict) }}
  {{- range $.root.settings.combinedResources }}
    {{- if has .name $names }}{{ $names = concat $names (keys (.weights | default dict)) }}{{ end }}
  {{- end }}
  {{- $capped = concat $capped $names | uniq }}
  {{- $entries = append $entries (dict "rule" $rule "kinds" $kinds) }}
  {{- if include "tidewaiter.notAmong" $rule.exempt }}{{ $exempts = true }}{{ end }}
{{- end }}
{{- /* A cap on an alias is a cap on its real resource. */}}
{{- range .root.settings.deviceAliases }}
  {{- if and .resource (include "tidewaiter.workloadRules.capsAny" (list $capped (list .name))) }}{{ $capped = append $capped .resource }}{{ end }}
{{- end }}
{{- range $key, $value := dict "entries" $entries "covered" $covered "capped" $capped }}{{ $_ := set $ $key $value }}{{ end }}

{{- /* The devices policy checks the templates. This one only needs to know what an alias stands for. */}}
{{- $settings := merge (dict "workloadRules" .rules "fpga" (dict "mode" "ignore")) (pick .root.settings "workloadKinds") }}
{{- if .scripted }}
  {{- $keep := list }}
  {{- range $key, $operations := .root.part.scripts }}
    {{- range $.rules }}{{ if hasKey . $key }}{{ $keep = concat $keep $operations | uniq }}{{ end }}{{ end }}
  {{- end }}
  {{- $_ := set $settings "interpreters" (include "tidewaiter.trimScripts" (dict "section" $interpreters "keep" $keep "functions" .root.functions) | fromJson) }}
{{- end }}
{{- if $capped }}{{ $settings = merge $settings (pick .root.settings "deviceAliases" "combinedResources") }}{{ end }}
{{- if $settings.deviceAliases }}{{ $_ := set $settings "aliasMode" "ignore" }}{{ end }}
{{- if include "tidewaiter.workloadRules.capsAny" (list $capped .root.part.names.mappings) }}
  {{- $_ := set $settings "fpga" (set (pick (.root.settings.fpga | default dict) "mappings" "fromCluster") "mode" "ignore") }}
{{- end }}
{{- $_ := set . "settings" $settings }}
{{- $policy := dict "name" (print (.mutating | ternary "workloads-mutate" "workloads") .suffix) "namespaces" .namespaces "mutating" .mutating }}
{{- /* The audit scanner does not know who made an object, so it would blame those that exempt users made. */}}
{{- $_ := set $policy "audit" (not (or .mutating $exempts)) }}
{{- $_ := set $policy "settings" $settings }}
{{- $_ := set $policy "rules" (include "tidewaiter.workloadRules.webhookRules" . | fromJsonArray) }}
{{- $_ := set $policy "conditions" (include "tidewaiter.workloadRules.conditions" . | fromYamlArray) }}
{{- $_ := set $policy "reads" (include "tidewaiter.workloadRules.reads" . | fromJsonArray) }}
{{- include "tidewaiter.workloadRules.shortcut" (dict "root" .root "policy" $policy "entries" $entries) }}
- {{ toJson $policy }}
{{- end }}

{{/* "true" if one of the capped names, which may end in *, can cover one of the second list. A name there that ends in / is a prefix. */}}
{{- define "tidewaiter.workloadRules.capsAny" }}
{{- range $pattern := first . }}
  {{- range last $ }}
    {{- $isUnder := and (hasSuffix "/" .) (hasPrefix . $pattern) }}
    {{- if or (eq . $pattern) $isUnder (and (hasSuffix "*" $pattern) (hasPrefix (trimSuffix "*" $pattern) .)) }}true{{ end }}
  {{- end }}
{{- end }}
{{- end }}
