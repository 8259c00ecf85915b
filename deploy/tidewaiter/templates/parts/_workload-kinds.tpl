{{/*
Every kind that a workload rule may name, as JSON: from "apiVersion kind" to a row like those in facts.yaml.
A built-in kind is there once for each version, and `key` is the same in all of them.
*/}}
{{- define "tidewaiter.workloadRules.knownKinds" }}
{{- $known := dict }}
{{- range $row := .kinds }}
  {{- if .workload }}
    {{- range .versions }}
      {{- $apiVersion := list (include "tidewaiter.group" $row.apiVersion) . | compact | join "/" }}
      {{- $_ := set $known (print $apiVersion " " $row.kind) (merge (dict "key" (print $row.apiVersion " " $row.kind)) $row) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- /* `scale` is true by default in customKinds, and false in workloadKinds. */}}
{{- $own := list }}
{{- range .Values.customKinds }}{{ $own = append $own (merge (dict "listed" true) (omit . "scale") (dict "scale" (ne (toJson .scale) "false"))) }}{{ end }}
{{- range concat $own (.settings.workloadKinds | default list) }}
  {{- $key := printf "%v %v" .apiVersion .kind }}
  {{- $builtIn := get $known $key | default dict }}
  {{- $row := merge (pick . "apiVersion" "kind" "resource" "listed") (omit $builtIn "versions" "scale") (dict "key" $key) }}
  {{- $_ := set $row "versions" (list (splitList "/" .apiVersion | last)) }}
  {{- $_ := set $row "scale" (not (empty (or .scale $builtIn.scale))) }}
  {{- $_ := set $known $key (set $row "own" true) }}
{{- end }}
{{- toJson $known }}
{{- end }}

{{/* The keys in `.known` of the kinds that `.rule` covers, as a JSON list. */}}
{{- define "tidewaiter.workloadRules.coveredKinds" }}
{{- $keys := list }}
{{- $listed := .rule.kinds }}
{{- if not $listed }}
  {{- $keys = keys .known | sortAlpha }}
  {{- $listed = list }}
  {{- range get (.root.settings.interpreters | default dict) "customizations" | default list }}
    {{- $listed = append $listed (dig "spec" "target" dict .) }}
  {{- end }}
{{- end }}
{{- range $listed }}
  {{- $key := printf "%v %v" .apiVersion .kind }}
  {{- if not (hasKey $.known $key) }}
    {{- fail (printf "settings.workloadRules: %q covers %s; add that kind to customKinds, with its plural name as `resource`, or describe it in settings.workloadKinds" $.rule.name $key) }}
  {{- end }}
  {{- $keys = append $keys $key }}
{{- end }}
{{- toJson $keys }}
{{- end }}

{{/*
The webhook's rules for the kinds in `.covered`, as a JSON list.

The audit scanner gives up on a whole policy if one rule with CREATE names a kind that the cluster lacks, and it skips a
rule with the operation "*". So a kind gets CREATE only in one version that is known to be served. The others get "*",
which enforces the rules as soon as their CRD is installed.
*/}}
{{- define "tidewaiter.workloadRules.webhookRules" }}
{{- $byResource := dict }}
{{- range .covered }}
  {{- $key := print (include "tidewaiter.group" .apiVersion) "/" .resource }}
  {{- $_ := set $byResource $key (append (get $byResource $key | default list) .) }}
{{- end }}
{{- $rules := list }}
{{- range $key, $rows := $byResource }}
  {{- $group := splitList "/" $key | first }}
  {{- $resource := splitList "/" $key | last }}
  {{- $versions := list }}
  {{- $served := list }}
  {{- $scale := false }}
  {{- range $row := $rows }}
    {{- $scale = or $scale .scale }}
    {{- range .versions }}
      {{- $versions = append $versions . | uniq }}
      {{- $isAssumed := or $row.native (and $row.listed (not $.root.hasCluster)) }}
      {{- if or $isAssumed ($.root.Capabilities.APIVersions.Has (print $group "/" . "/" $row.kind)) }}{{ $served = append $served . }}{{ end }}
    {{- end }}
  {{- end }}
  {{- $rule := dict "apiGroups" (list $group) "resources" (list $resource) }}
  {{- $unaudited := $versions }}
  {{- with $served }}
    {{- $rules = append $rules (merge (dict "apiVersions" (list (first .)) "operations" (list "CREATE" "UPDATE")) $rule) }}
    {{- $unaudited = without $versions (first .) }}
  {{- end }}
  {{- with $unaudited }}{{ $rules = append $rules (merge (dict "apiVersions" . "operations" (list "*")) $rule) }}{{ end }}
  {{- if $scale }}
    {{- $rules = append $rules (merge (dict "apiVersions" $versions "resources" (list (print $resource "/scale")) "operations" (list "UPDATE")) $rule) }}
  {{- else if eq $key "/pods" }}
    {{- $rules = concat $rules $.root.part.routes.resize }}
  {{- end }}
{{- end }}
{{- toJson $rules }}
{{- end }}
