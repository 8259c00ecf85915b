{{/* A policy must have a rule, so this one names a group that cannot exist. It is granted no cluster read. */}}
{{- define "tidewaiter.queries" }}
{{- if .settings.queries }}
- name: queries
  settings: {{ pick .settings "queries" "crdApproval" "interpreters" "workloadKinds" | toJson }}
  rules:
    - {apiGroups: [tidewaiter.invalid], apiVersions: ["*"], resources: [queries], operations: [CREATE]}
{{- end }}
{{- end }}
