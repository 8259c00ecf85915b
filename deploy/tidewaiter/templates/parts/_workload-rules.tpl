{{/* One policy validates by every rule. Another runs before it if some rule clamps or retains. */}}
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
{{- if and .mutate $changing }}
  {{- include "tidewaiter.workloadRules.policy" (dict "root" . "rules" $changing "mutating" true) }}
{{- end }}
{{- if $all }}
  {{- include "tidewaiter.workloadRules.policy" (dict "root" . "rules" $all "mutating" false) }}
{{- end }}
{{- end }}

{{- define "tidewaiter.workloadRules.retains" }}
{{- with .retainFor }}{{ if or .users .groups }}true{{ end }}{{ end }}
{{- end }}

{{- define "tidewaiter.workloadRules.policy" }}
{{- $interpreters := .root.settings.interpreters | default dict }}
{{- $scripted := or $interpreters.fromCluster $interpreters.customizations }}
{{- $covered := dict }}
{{- $readOnScale := dict }}
{{- $clauses := list }}
{{- $exempts := false }}
{{- $retains := false }}
{{- $needsDependencies := false }}
{{- $part := .root.part }}
{{- $capsResources := false }}
{{- range $rule := .rules }}
  {{- $kinds := include "tidewaiter.workloadRules.kinds" (dict "root" $.root "rule" $rule) | fromJson }}
  {{- $covered = merge $covered $kinds }}
  {{- $ruleRetains := include "tidewaiter.workloadRules.retains" $rule }}
  {{- $reads := empty $scripted | ternary list (list "scaled") }}
  {{- range $key, $names := $part.keys }}
    {{- if eq $key "retainFor" | ternary $ruleRetains (get $rule $key) }}{{ $reads = concat $reads $names }}{{ end }}
  {{- end }}
  {{- if has "scaled" $reads }}
    {{- $readOnScale = merge $readOnScale $kinds }}
  {{- end }}
  {{- $clauses = append $clauses (include "tidewaiter.workloadRules.applies" (dict "rule" $rule "kinds" $kinds "part" $part)) }}
  {{- if include "tidewaiter.notExempt" $rule | fromJsonArray }}{{ $exempts = true }}{{ end }}
  {{- if $ruleRetains }}{{ $retains = true }}{{ end }}
  {{- if $rule.maxResources }}{{ $capsResources = true }}{{ end }}
  {{- if has "dependencies" $reads }}{{ $needsDependencies = true }}{{ end }}
{{- end }}
{{- /* The devices policy checks the templates, and would otherwise be contradicted by FPGA settings at their defaults. */}}
{{- $settings := dict "workloadRules" .rules "fpga" (dict "mode" "ignore") }}
{{- if $scripted }}{{ $_ := set $settings "interpreters" $interpreters }}{{ end }}
{{- /* maxResources counts an alias towards its real resource. */}}
{{- if and $capsResources .root.settings.deviceAliases }}{{ $_ := set $settings "deviceAliases" .root.settings.deviceAliases }}{{ end }}
- name: {{ .mutating | ternary "workloads-mutate" "workloads" }}
  mutating: {{ .mutating }}
  {{- /* The audit scanner does not know who made an object, so it would blame those that exempt users made. */}}
  audit: {{ not (or .mutating $exempts) }}
  settings: {{ toJson $settings }}
  rules:
    {{- range $covered }}
    {{- $api := printf "apiGroups: [%q], apiVersions: [%q]" (include "tidewaiter.group" .apiVersion) (splitList "/" .apiVersion | last) }}
    - { {{- $api }}, resources: [{{ quote .resource }}], operations: [CREATE, UPDATE]}
    {{- if .scale }}
    - { {{- $api }}, resources: [{{ .resource }}/scale], operations: [UPDATE]}
    {{- else if eq (print .apiVersion " " .kind) "v1 Pod" }}
    - { {{- $api }}, resources: [pods/resize], operations: [UPDATE]}
    {{- end }}
    {{- end }}
  conditions:
    - name: a-rule-applies
      expression: {{ uniq $clauses | join " ||\n" | toJson }}
    {{- /* A script may read any field, so with scripts only a terminating object is known to be of no concern. */}}
    - name: new-or-changed
      expression: request.operation == 'CREATE' || object.?spec != oldObject.?spec
        {{- if $scripted }} || !has(object.metadata.deletionTimestamp){{ end }}
    {{- if not (and .mutating $retains) }}
    - name: not-scaling-down
      expression: request.kind.kind != 'Scale' || object.?spec.?replicas.orValue(0) > oldObject.?spec.?replicas.orValue(0)
    {{- end }}
  reads:
    {{- if $interpreters.fromCluster }}
    {{- toYaml .root.parts.interpreters.reads.customizations | nindent 4 }}
    {{- end }}
    {{- range $readOnScale }}
    {{- if .scale }}
    - {{ merge (dict "verbs" (list "get")) . | toJson }}
    {{- end }}
    {{- end }}
    {{- if $needsDependencies }}
    {{- /* Only a script can name dependencies by a label selector, which takes a list. */}}
    {{- $verbs := empty $scripted | ternary (list "get") (list "get" "list" "watch") }}
    {{- range concat $part.reads.dependencies (.root.Values.dependencyKinds | default list) }}
    - {{ merge (dict "verbs" $verbs) . | toJson }}
    {{- end }}
    {{- end }}
{{- end }}

{{/*
CEL for whether one rule concerns the request. As in the module, what a built-in controller makes for an owner
that the rule has judged is left alone, so that rollouts go on while the policy server is down.
*/}}
{{- define "tidewaiter.workloadRules.applies" -}}
{{- $resources := list }}
{{- $owners := list }}
{{- range $key, $kind := .kinds }}{{ if $kind.controller }}{{ $owners = append $owners $key }}{{ end }}{{ end }}
{{- range .kinds }}{{ $resources = append $resources (print (include "tidewaiter.group" .apiVersion) "/" .resource) }}{{ end -}}
request.resource.group + '/' + request.resource.resource in {{ toJson $resources }}
{{- range include "tidewaiter.notExempt" .rule | fromJsonArray }} &&
{{ . }}
{{- end }}
{{- with $owners }} &&
!(request.userInfo.username in {{ toJson $.part.accounts.controllers }} &&
  object.metadata.?ownerReferences.orValue([]).exists(owner,
    owner.?controller.orValue(false) && owner.apiVersion + ' ' + owner.kind in {{ toJson . }}))
{{- end }}
{{- end }}

{{/* The kinds that one rule covers, as JSON: from "apiVersion kind" to {apiVersion, kind, resource, scale}. */}}
{{- define "tidewaiter.workloadRules.kinds" }}
{{- $known := dict }}
{{- range .root.kinds }}{{ if .workload }}{{ $_ := set $known (print .apiVersion " " .kind) . }}{{ end }}{{ end }}
{{- range .root.Values.customKinds }}
  {{- $_ := set $known (print .apiVersion " " .kind) (set (omit . "scale") "scale" (ne (toJson .scale) "false")) }}
{{- end }}

{{- $everyKind := values $known }}
{{- range get (.root.settings.interpreters | default dict) "customizations" | default list }}
  {{- $everyKind = append $everyKind (dig "spec" "target" dict .) }}
{{- end }}

{{- $covered := dict }}
{{- range .rule.kinds | default $everyKind }}
  {{- $key := printf "%v %v" .apiVersion .kind }}
  {{- if not (hasKey $known $key) }}
    {{- fail (printf "settings.workloadRules: %q covers %s; add that kind to customKinds, with its plural name as `resource`" $.rule.name $key) }}
  {{- end }}
  {{- $_ := set $covered $key (get $known $key) }}
{{- end }}
{{- toJson $covered }}
{{- end }}
