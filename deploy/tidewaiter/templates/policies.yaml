{{- range $policy := include "tidewaiter.policies" . | fromJsonArray }}
{{- $options := pick $.Values "mode" "failurePolicy" "timeoutSeconds" "timeoutEvalSeconds" "excludedNamespaces" "namespaceExpressions" }}
{{- range $key, $value := get ($.Values.parts | default dict) .part | default dict }}
  {{- $_ := set $options $key $value }}
{{- end }}
{{- /* Monitor mode would strip a query's answer. */}}
{{- $mode := eq .part "queries" | ternary "protect" $options.mode }}
{{- $_ := set .settings "mutate" (not (empty .mutating)) }}
{{- if and .mutating (eq $mode "monitor") }}{{ $_ := set .settings "monitor" true }}{{ end }}
{{- with $options.timeoutEvalSeconds }}
  {{- if gt (int .) (int $options.timeoutSeconds) }}{{ fail (printf "timeoutEvalSeconds of %s is above its timeoutSeconds; Kubewarden refuses that" $policy.part) }}{{ end }}
  {{- /* Kubewarden counts whole seconds on a shared timer, so the first may be over at once. */}}
  {{- $_ := set $policy.settings "maxReadMillis" (sub (mul . 1000) 1100) }}
{{- end }}
{{- with ($.Values.settings | default dict).maxReadMillis }}{{ $_ := set $policy.settings "maxReadMillis" . }}{{ end }}
{{- $namespaces := concat ($options.namespaceExpressions | default list) (.namespaces | default list) }}
{{- with $options.excludedNamespaces }}
  {{- $namespaces = prepend $namespaces (dict "key" "kubernetes.io/metadata.name" "operator" "NotIn" "values" .) }}
{{- end }}
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  {{- /* Kubewarden never lets a policy go back to monitor mode. Under another name, Helm replaces it. */}}
  name: {{ $.Release.Name }}-{{ .name }}{{ if eq $mode "monitor" }}-monitor{{ end }}
  labels:
    {{- include "tidewaiter.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ .name }}
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: medium
    {{- if .shortcut }}
    tidewaiter/shortcut: "true"
    {{- end }}
spec:
  module: {{ include "tidewaiter.module" $ | quote }}
  policyServer: {{ $.Values.policyServer.name | quote }}
  mode: {{ $mode }}
  mutating: {{ not (empty .mutating) }}
  backgroundAudit: {{ not (empty .audit) }}
  failurePolicy: {{ $options.failurePolicy }}
  timeoutSeconds: {{ $options.timeoutSeconds }}
  {{- with $options.timeoutEvalSeconds }}
  timeoutEvalSeconds: {{ . }}
  {{- end }}
  rules:
    {{- toYaml .rules | nindent 4 }}
  {{- with $namespaces }}
  namespaceSelector:
    matchExpressions:
      {{- toYaml . | nindent 6 }}
  {{- end }}
  {{- with .conditions }}
  matchConditions:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- with .reads }}
  {{- $kinds := list }}
  {{- range . }}{{ $kinds = append $kinds (pick . "apiVersion" "kind") }}{{ end }}
  contextAwareResources:
    {{- toYaml (uniq $kinds) | nindent 4 }}
  {{- end }}
  {{- /* As JSON, which keeps every byte of a Lua script and lets no string turn into a number. */}}
  settings:
    {{- toPrettyJson .settings | nindent 4 }}
{{- end }}
