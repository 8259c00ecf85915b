{{/*
When `.policy` carries more than 4 kB of scripts, this prints a second policy with none, and gives it the requests that
cannot need one: those for Kubernetes' own workloads that have no script and no owner. Pods stay, since every further
webhook for Pods costs each Pod of the cluster.
*/}}
{{- define "tidewaiter.workloadRules.shortcut" }}
{{- $interpreters := .policy.settings.interpreters | default dict }}
{{- if gt (len (toJson $interpreters)) 4096 }}
  {{- $scripted := list }}
  {{- range $interpreters.customizations }}{{ $scripted = append $scripted (print .spec.target.apiVersion " " .spec.target.kind) }}{{ end }}
  {{- $rules := list }}
  {{- $resources := dict }}
  {{- range .entries }}
    {{- $kinds := list }}
    {{- range $key, $row := .kinds }}
      {{- if and .native (ne .kind "Pod") (not (has $key $scripted)) }}
        {{- $kinds = append $kinds (pick . "apiVersion" "kind") }}
        {{- $_ := set $resources (print (include "tidewaiter.group" .apiVersion) "/" .resource) (omit $row "scale") }}
      {{- end }}
    {{- end }}
    {{- $rule := omit .rule "maxResources" }}
    {{- if .rule.kinds }}{{ $_ := set $rule "kinds" $kinds }}{{ end }}
    {{- /* A name that no Pod can request, such as `storage`, is valid only beside scripts. */}}
    {{- $caps := dict }}
    {{- range $name, $limit := .rule.maxResources }}
      {{- if or (contains "/" $name) (hasPrefix "hugepages-" $name) (has $name $.root.part.names.limitRanges) }}{{ $_ := set $caps $name $limit }}{{ end }}
    {{- end }}
    {{- with $caps }}{{ $_ := set $rule "maxResources" . }}{{ end }}
    {{- if $kinds }}{{ $rules = append $rules $rule }}{{ end }}
  {{- end }}
  {{- if $rules }}
    {{- $webhookRules := include "tidewaiter.workloadRules.webhookRules" (dict "root" .root "covered" $resources) | fromJsonArray }}
    {{- $isPlain := printf "request.kind.kind != 'Scale' && request.resource.group + '/' + request.resource.resource in %s && [object, oldObject].all(side, side == null || !has(side.metadata.ownerReferences))" (keys $resources | sortAlpha | toJson) }}
    {{- $settings := merge (dict "workloadRules" $rules) (omit .policy.settings "interpreters") }}
    {{- if $interpreters.fromCluster }}{{ $_ := set $settings "interpreters" (pick $interpreters "fromCluster") }}{{ end }}
    {{- $shortcut := dict "name" (print .policy.name "-plain") "shortcut" true "settings" $settings "rules" $webhookRules }}
    {{- $_ := set $shortcut "conditions" (append .policy.conditions (dict "name" "needs-no-script" "expression" $isPlain)) }}
    {{- $_ := set .policy "conditions" (append .policy.conditions (dict "name" "may-need-a-script" "expression" (printf "!(%s)" $isPlain))) }}
- {{ merge $shortcut (pick .policy "namespaces" "mutating" "reads") | toJson }}
  {{- end }}
{{- end }}
{{- end }}
