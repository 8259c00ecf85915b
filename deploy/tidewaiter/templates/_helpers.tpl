{{/*
Every policy to deploy, as a JSON list. Each file under parts/ is given its part's entry in facts.yaml as `.part`,
and describes its policies with these keys:

  name, part         the end of the policy's name, and its key under `parts` in the values
  mutating, audit    false if left out
  shortcut           true if it only takes some requests from another policy, which would give the same verdicts
  settings           only the sections that the part reads
  rules, conditions  which requests reach it
  namespaces         matchExpressions on the labels of their namespaces
  reads              {apiVersion, kind, resource, verbs}: the source of contextAwareResources and of the RBAC alike
*/}}
{{- define "tidewaiter.policies" -}}
{{- $settings := .Values.settings | default dict }}
{{- with $settings.fpga }}{{ $settings = set (omit $settings "fpga") "fpga" (include "tidewaiter.trimMappings" . | fromJson) }}{{ end }}
{{- $facts := .Files.Get "facts.yaml" | fromYaml }}
{{- $parts := dict }}
{{- range $facts.parts }}{{ $_ := set $parts .name . }}{{ end }}
{{- $shared := dict "Values" .Values "Capabilities" .Capabilities "settings" $settings "kinds" $facts.kinds "functions" $facts.functions "parts" $parts }}
{{- /* `helm template` has no cluster, and knows only the kinds that --api-versions names. */}}
{{- $_ := set $shared "hasCluster" (not (empty (lookup "v1" "Namespace" "" "kube-system"))) }}
{{- $_ := set $shared "mutate" (ne (toJson $settings.mutate) "false") }}
{{- include "tidewaiter.checkRuleNames" $shared }}
{{- $policies := list }}
{{- range $part := append $facts.parts (dict "name" "queries") }}
  {{- range include (print "tidewaiter." $part.name) (set $shared "part" $part) | fromYamlArray }}
    {{- if kindIs "string" . }}{{ fail (printf "cannot render the policy for %s: %s" $part.name .) }}{{ end }}
    {{- $policy := . }}
    {{- $names := include "tidewaiter.ruleNames" (dict "part" $part "settings" .settings) | fromJsonArray }}
    {{- with include "tidewaiter.ownExceptions" (dict "exceptions" $settings.exceptions "names" $names) | fromJsonArray }}
      {{- $_ := set $policy.settings "exceptions" . }}
    {{- end }}
    {{- if and $part.reads (include "tidewaiter.readsNamespaces" .settings) }}
      {{- $_ := set . "reads" (concat (.reads | default list) $part.reads.namespace) }}
    {{- end }}
    {{- $policies = append $policies (set . "part" $part.name) }}
  {{- end }}
{{- end }}
{{- toJson $policies }}
{{- end }}

{{- define "tidewaiter.labels" -}}
app.kubernetes.io/name: tidewaiter
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "tidewaiter.module" -}}
registry://{{ .Values.module.repository }}
{{- if .Values.module.digest }}@{{ .Values.module.digest }}
{{- else }}:{{ .Values.module.tag | default (print "v" .Chart.AppVersion) }}
{{- end }}
{{- end }}

{{/* "true" unless a section or a rule has the mode `ignore`. */}}
{{- define "tidewaiter.isOn" -}}
{{- if ne (get (. | default dict) "mode" | toString) "ignore" }}true{{ end }}
{{- end }}

{{/* The sections of the settings that belong to `.part`, as JSON. */}}
{{- define "tidewaiter.ownSettings" -}}
{{- $own := dict }}
{{- range .part.sections }}{{ $own = merge $own (pick $.settings .) }}{{ end }}
{{- toJson $own }}
{{- end }}

{{/* The grants, as a JSON list, that `.part` needs when the settings keys in `.keys` are in use. */}}
{{- define "tidewaiter.reads" -}}
{{- $grants := list }}
{{- range .keys }}
  {{- range get $.part.keys . | default list }}{{ $grants = concat $grants (get $.part.reads .) }}{{ end }}
{{- end }}
{{- toJson (uniq $grants) }}
{{- end }}

{{/* The API group of an apiVersion. */}}
{{- define "tidewaiter.group" -}}
{{- if contains "/" . }}{{ splitList "/" . | first }}{{ end }}
{{- end }}

{{/* CEL that holds unless these `users` and `groups` include the request's user. Empty if there are none. */}}
{{- define "tidewaiter.notAmong" -}}
{{- $subjects := . | default dict }}
{{- $tests := list }}
{{- with $subjects.users }}
  {{- $tests = append $tests (printf "!(request.userInfo.username in %s)" (toJson .)) }}
{{- end }}
{{- with $subjects.groups }}
  {{- $tests = append $tests (printf "!request.userInfo.?groups.orValue([]).exists(group, group in %s)" (toJson .)) }}
{{- end }}
{{- join " && " $tests }}
{{- end }}
