{{/* Every rule is in a validating policy. One that changes objects is also in a mutating policy, which runs first. */}}
{{- define "tidewaiter.workloadRules" }}
{{- $judging := list }}
{{- $changing := list }}
{{- range .settings.workloadRules }}
  {{- if not (and .overrides (empty (omit . "name" "mode" "kinds" "match" "overrides"))) }}{{ $judging = append $judging . }}{{ end }}
  {{- $clamp := eq (toString .overMaxReplicas) "clamp" | ternary (pick . "maxReplicas" "overMaxReplicas") dict }}
  {{- $changes := or $clamp (include "tidewaiter.notAmong" .retainFor) .defaultRunTime }}
  {{- if and $.mutate $changes (ne (toString .mode) "warn") (include "tidewaiter.isOn" .) }}
    {{- /* It gets no key that only denies. A later policy or webhook may still clamp the workload, or add what such a key wants. */}}
    {{- $changing = append $changing (merge $clamp (pick . "name" "mode" "kinds" "match" "overrides" "exempt" "message" "retainFor" "defaultRunTime")) }}
  {{- end }}
{{- end }}
{{- $groups := include "tidewaiter.groupBySelector" $changing | fromJsonArray }}
{{- /* The shortest default wins, so one policy has to see them all. */}}
{{- $defaulting := dict }}
{{- range $group := $groups }}{{ range .rules }}{{ if .defaultRunTime }}{{ $_ := set $defaulting $group.suffix true }}{{ end }}{{ end }}{{ end }}
{{- if gt (len $defaulting) 1 }}{{ $groups = list (dict "rules" $changing "suffix" "") }}{{ end }}
{{- range $groups }}{{ $_ := set . "mutating" true }}{{ end }}
{{- range $group := concat $groups (include "tidewaiter.groupBySelector" $judging | fromJsonArray) }}
  {{- range list false true }}
    {{- include "tidewaiter.workloadRules.policy" (set (set (omit $group "root") "root" $) "unseen" .) }}
  {{- end }}
{{- end }}
{{- include "tidewaiter.autoscalers" (dict "root" . "rules" $judging) }}
{{- $onDevices := list }}
{{- range .settings.workloadRules }}
  {{- if and (ne (toString $.settings.runningPods) "ignore") (contains "/" (keys (.maxResources | default dict) | join " ")) }}
    {{- $onDevices = append $onDevices . }}
  {{- end }}
{{- end }}
{{- range include "tidewaiter.groupBySelector" $onDevices | fromJsonArray }}
  {{- include "tidewaiter.runningPods" (set . "root" $) }}
{{- end }}
{{- end }}

{{/*
The conditions keep from the policy server what the module would pass anyway, so that it goes on during an outage.

A condition cannot tell whether a Scale, or a kind such as a Workflow, meets `match.requests`. Those go to an `.unseen` policy,
which fails open, so that no CPU workload depends on the policy server.
*/}}
{{- define "tidewaiter.workloadRules.policy" }}
{{- $part := .root.part }}
{{- $byController := print "request.userInfo.username in " (toJson $part.accounts.controllers) }}
{{- $scripted := include "tidewaiter.workloadRules.isScripted" .root }}

{{- $entries := list }}
{{- $written := dict }}
{{- $subresources := dict }}
{{- $retained := list }}
{{- range $rule := .rules }}
  {{- $isFiltered := include "tidewaiter.workloadRules.asksFor" (dict "root" $.root "names" (.match).requests) }}
  {{- if or $isFiltered (not $.unseen) }}
    {{- $entry := dict "root" $.root "rule" $rule "unseen" $.unseen }}
    {{- include "tidewaiter.workloadRules.entry" $entry }}
    {{- $isOnTime := $entry.keys }}
    {{- $isOnScale := false }}
    {{- $isOnPods := false }}
    {{- range $entry.keys }}
      {{- $isOnTime = and $isOnTime (has . $part.names.timeKeys) }}
      {{- $isOnScale = or $isOnScale (has . $part.names.scaleKeys) }}
      {{- $isOnPods = or $isOnPods (not (has . $part.names.ownersKeys)) }}
    {{- end }}
    {{- $isOnScale = and $isOnScale (or $.unseen (not $isFiltered)) }}
    {{- range $key, $kind := $entry.kinds }}
      {{- if or $kind.ends (not $isOnTime) }}
        {{- if or (not $.unseen) $kind.unseen $scripted }}{{ $_ := set $written $key $kind }}{{ end }}
        {{- if eq $kind.resource "/pods" | ternary (and $isOnPods (not $.unseen)) $isOnScale }}{{ $_ := set $subresources $key $kind }}{{ end }}
      {{- end }}
    {{- end }}
    {{- $entries = append $entries (set $entry "request" (include "tidewaiter.workloadRules.concerns" $entry)) }}
    {{- $retained = append $retained (include "tidewaiter.notAmong" .retainFor) | compact | uniq }}
  {{- end }}
{{- end }}

{{- /* A rule that lists only unknown kinds is left to the check on running Pods. */}}
{{- if or $written $subresources }}
{{- $rules := include "tidewaiter.kindRules" (dict "root" .root "kinds" $written) | fromJsonArray }}
{{- range $subresources }}{{ $rules = concat $rules (.subresources | default list) }}{{ end }}
{{- $policy := dict "root" .root "entries" $entries }}
{{- if not (contains "/scale" (toJson $rules)) }}{{ $_ := set $policy "unneeded" (list "scaled" "scaledGroups") }}{{ end }}
{{- include "tidewaiter.workloadRules.prepare" $policy }}
{{- $readsLabels := false }}
{{- range $policy.rules }}{{ $readsLabels = or $readsLabels (.match).labelSelector .requireLabels .maxRunTime .defaultRunTime .maxResourceHours }}{{ end }}
- name: workloads{{ if .unseen }}-unseen{{ end }}{{ if .mutating }}-mutate{{ end }}{{ .suffix }}
  mutating: {{ not (empty .mutating) }}
  {{- if .unseen }}
  failurePolicy: Ignore
  {{- end }}
  {{- /* The audit scanner does not know who made an object, so it would blame those that exempt users made. */}}
  audit: {{ not (or .mutating $policy.exempts .unseen) }}
  settings: {{ include "tidewaiter.workloadRules.settings" $policy }}
  namespaces: {{ toJson .namespaces }}
  rules: {{ toJson (uniq $rules) }}
  reads: {{ include "tidewaiter.workloadRules.reads" $policy }}
  conditions:
    - name: a-write
      expression: request.operation in ['CREATE', 'UPDATE']
    - name: a-rule-applies
      expression: |-
        {{- include "tidewaiter.workloadRules.applies" (dict "root" .root "entries" $entries) | nindent 8 }}
    - name: new-or-changed
      expression: |-
        request.operation == 'CREATE' ||
        [object, oldObject].exists(side, side.exists(key, !(key in ['metadata', 'status']) && object[?key] != oldObject[?key])) ||
        {{- if $readsLabels }}
        !has(object.metadata.deletionTimestamp) && object.metadata.?labels != oldObject.metadata.?labels ||
        {{- end }}
        {{- if $scripted }}
        {{- /* A script may read any label or annotation. Kubernetes' controllers only keep their own records there. */}}
        !has(object.metadata.deletionTimestamp) && !({{ $byController }}) &&
        (object.metadata.?labels != oldObject.metadata.?labels || object.metadata.?annotations != oldObject.metadata.?annotations)
        {{- else }}
        [object, oldObject].exists(side, side.metadata.?annotations.orValue({}).exists(key,
          {{ concat .root.part.names.annotations .root.part.names.countedAnnotations | toJson }}.exists(start, key.startsWith(start)) &&
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]))
        {{- end }}
    - name: not-scaling-down
      expression: |-
        {{- if and .mutating $retained }}
        !({{ join " && " $retained }}) ||
        {{- end }}
        request.kind.kind != 'Scale' || object.?spec.?replicas.orValue(0) > oldObject.?spec.?replicas.orValue(0)
{{- end }}
{{- end }}
