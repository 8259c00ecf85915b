{{- define "tidewaiter.interpreters" }}
{{- $section := .settings.interpreters | default dict }}
{{- if include "tidewaiter.isOn" $section }}
- name: interpreters
  {{- /* Only fromCluster promises that the CRD exists. The audit scanner skips a "*", and fails on a missing kind. */}}
  audit: {{ not (empty $section.fromCluster) }}
  settings: {{ include "tidewaiter.ownSettings" . }}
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
