{{- define "tidewaiter.interpreters" }}
{{- $section := .settings.interpreters | default dict }}
{{- if include "tidewaiter.isOn" $section }}
- name: interpreters
  {{- /* Only fromCluster promises that the CRD exists. The audit scanner skips a "*", and fails on a missing kind. */}}
  audit: {{ not (empty $section.fromCluster) }}
  {{- /* To find a conflict, it only needs to know which operations the settings implement. */}}
  settings: {"interpreters": {{ include "tidewaiter.trimScripts" (dict "section" $section "keep" list "functions" .functions) }}}
  rules:
    {{- range .part.routes.customizations }}
    - {{ empty $section.fromCluster | ternary (merge (dict "apiVersions" (list "*")) .) . | toJson }}
    {{- end }}
  conditions:
    - name: new-or-changed
      expression: request.operation == 'CREATE' || object.?spec != oldObject.?spec
  {{- if $section.fromCluster }}
  reads: {{ toJson .part.reads.customizations }}
  {{- end }}
{{- end }}
{{- end }}
