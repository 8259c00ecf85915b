{{- /* Mistakes that would stop the policy server or deny good requests. `helm template` has no cluster and skips this. */}}
{{- if lookup "v1" "Namespace" "" "kube-system" }}
  {{- if regexMatch `^([^/]+\.)?example\.com/` .Values.module.repository }}
    {{- fail "module.repository is a placeholder; run `make publish REGISTRY=...` and set it to where the module went" }}
  {{- end }}
  {{- $reads := list }}
  {{- range include "tidewaiter.policies" . | fromJsonArray }}{{ $reads = concat $reads (.reads | default list) }}{{ end }}
  {{- range $reads }}
    {{- if $.Capabilities.APIVersions.Has (print .apiVersion "/" .kind) }}
    {{- else if and (eq .apiVersion "fpga.intel.com/v2") (not $.Values.fpgaCrds.install) }}
      {{- fail (printf "settings.fpga.fromCluster needs the CRD of %s; set fpgaCrds.install to true" .kind) }}
    {{- else if eq .apiVersion "config.karmada.io/v1alpha1" }}
      {{- fail (printf "settings.interpreters.fromCluster needs the CRD of %s; install it, or put the objects in settings.interpreters.customizations" .kind) }}
    {{- end }}
  {{- end }}
  {{- if .Capabilities.APIVersions.Has "policies.kubewarden.io/v1/PolicyServer" }}
    {{- $wanted := .Values.policyServer }}
    {{- $server := lookup "policies.kubewarden.io/v1" "PolicyServer" "" $wanted.name }}
    {{- if not $server }}
      {{- fail (printf "there is no PolicyServer %s, so the policies would never run; set policyServer.name to one that `kubectl get policyservers` lists" $wanted.name) }}
    {{- end }}
    {{- /* A list that RBAC refuses never returns, so a grant to the wrong account would hang the policy server. */}}
    {{- $account := dig "spec" "serviceAccountName" "" $server | default "default" }}
    {{- if and $reads .Values.rbac.create (ne $account $wanted.serviceAccount.name) }}
      {{- fail (printf "PolicyServer %s runs as %s; set policyServer.serviceAccount.name to that, or give the server the serviceAccountName %s" $wanted.name $account $wanted.serviceAccount.name) }}
    {{- end }}
  {{- end }}
  {{- if and $reads .Values.rbac.create }}
    {{- with .Values.policyServer.serviceAccount }}
      {{- if not (lookup "v1" "ServiceAccount" .namespace .name) }}
        {{- fail (printf "there is no ServiceAccount %s/%s; set policyServer.serviceAccount to the one that the policy server runs as" .namespace .name) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
