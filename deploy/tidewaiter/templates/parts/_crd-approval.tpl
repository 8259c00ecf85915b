{{/* The conditions keep most CRDs from the policy server, which refuses a request above 2 MiB. */}}
{{- define "tidewaiter.crdApproval" }}
{{- $section := .settings.crdApproval | default dict }}
{{- if include "tidewaiter.isOn" $section }}
- name: crd-approval
  audit: true
  settings: {{ include "tidewaiter.ownSettings" . }}
  rules: {{ concat .part.routes.definitions .part.routes.status | toJson }}
  conditions:
    - name: protected-group
      expression: |-
        {{ concat (list "k8s.io" "kubernetes.io") ($section.protectedGroups | default list) | uniq | toJson }}.exists(domain,
          object.spec.group == domain || object.spec.group.endsWith('.' + domain))
    - name: new-or-annotation-changed
      expression: |-
        request.operation == 'CREATE' ||
        object.metadata.?annotations[?'api-approved.kubernetes.io'] != oldObject.metadata.?annotations[?'api-approved.kubernetes.io']
{{- end }}
{{- end }}
