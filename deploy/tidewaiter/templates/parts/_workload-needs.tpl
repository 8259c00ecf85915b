{{/* What a policy for the workload `.rules` needs: its settings and its grants. Both depend on what the rules cap. */}}

{{/* "true" if a Lua script may count a kind. */}}
{{- define "tidewaiter.workloadRules.isScripted" }}
{{- if or (.settings.interpreters).fromCluster (.settings.interpreters).customizations }}true{{ end }}
{{- end }}

{{/*
Completes an entry that has a `.rule`. It sets the `keys` that the rule has, the `kinds` that it covers, and the resources that
are `counted` for it. `lookups` are what else makes it read the cluster, named like keys.
*/}}
{{- define "tidewaiter.workloadRules.entry" }}
{{- $rule := .rule }}
{{- $keys := list }}
{{- range $key, $value := $rule }}
  {{- if eq $key "retainFor" }}{{ $value = include "tidewaiter.notAmong" $value }}{{ end }}
  {{- if and (hasKey $.root.part.scripts $key) (or $value (has (toJson $value) (list "0" "[]"))) }}{{ $keys = append $keys $key }}{{ end }}
{{- end }}
{{- $lookups := list }}
{{- range $key, $value := pick ($rule.match | default dict) "requests" "labelSelector" }}{{ if $value }}{{ $lookups = append $lookups (print "match." $key) }}{{ end }}{{ end }}
{{- $counted := ($rule.match).requests | default list }}
{{- range pick $rule "maxResources" "maxPodResources" "maxResourceHours" "maxPerDevice" }}{{ $counted = concat $counted (keys (. | default dict)) }}{{ end }}
{{- range $rule.maxPerDevice }}{{ $counted = concat $counted (keys .) }}{{ end }}
{{- range $rule.reservedTaints }}{{ $counted = concat $counted (. | default list) }}{{ end }}
{{- range .root.settings.exceptions }}
  {{- if and .maxResources $keys (or (has "workloadRules" .rules) (has (print "workloadRules/" $rule.name) .rules)) }}
    {{- $counted = concat $counted (keys .maxResources) }}
    {{- $lookups = append $lookups "exceptions.maxResources" }}
  {{- end }}
{{- end }}
{{- $listed := list }}
{{- range $rule.kinds }}{{ $listed = append $listed (print .apiVersion " " .kind) }}{{ end }}
{{- $covered := dict }}
{{- range $key, $kind := .root.kinds }}
  {{- $isCovered := and .workload (empty $listed) }}
  {{- if $listed }}{{ range .versions }}{{ $isCovered = or $isCovered (has .name $listed) }}{{ end }}{{ end }}
  {{- if $isCovered }}{{ $_ := set $covered $key $kind }}{{ end }}
{{- end }}
{{- range $key, $value := dict "keys" $keys "lookups" $lookups "kinds" $covered "counted" $counted }}{{ $_ := set $ $key $value }}{{ end }}
{{- end }}

{{/*
Completes a policy that has `.entries`. It sets its `rules`, whether one of them `exempts` users, `scripted`, and `capped` to
the resources that are counted.
A rule of another policy that overrides one of these joins them, with its `match` and no key.
*/}}
{{- define "tidewaiter.workloadRules.prepare" }}
{{- $own := dict }}
{{- $kinds := dict }}
{{- range .entries }}
  {{- $_ := set $own .rule.name .rule }}
  {{- range $key, $kind := .kinds }}{{ $_ := set $kinds $key $kind }}{{ end }}
  {{- if include "tidewaiter.notAmong" .rule.exempt }}{{ $_ := set $ "exempts" true }}{{ end }}
{{- end }}
{{- $rules := list }}
{{- $counted := list }}
{{- range .root.settings.workloadRules }}
  {{- $overrides := list }}
  {{- range .overrides }}{{ if hasKey $own . }}{{ $overrides = append $overrides . }}{{ end }}{{ end }}
  {{- if or (hasKey $own .name) (and $overrides (include "tidewaiter.isOn" .)) }}
    {{- $rule := omit (get $own .name | default (pick . "name" "mode" "kinds" "match")) "overrides" }}
    {{- $entry := dict "root" $.root "rule" $rule }}
    {{- include "tidewaiter.workloadRules.entry" $entry }}
    {{- $counted = concat $counted $entry.counted }}
    {{- if $overrides }}{{ $_ := set $rule "overrides" $overrides }}{{ end }}
    {{- if not (hasKey $own .name) }}{{ $_ := set $ "entries" (append $.entries (dict "lookups" $entry.lookups "kinds" $kinds)) }}{{ end }}
    {{- $rules = append $rules $rule }}
  {{- end }}
{{- end }}
{{- $_ := set . "rules" $rules }}
{{- $_ := set . "scripted" (include "tidewaiter.workloadRules.isScripted" .root | empty | not) }}
{{- $_ := set . "capped" (include "tidewaiter.workloadRules.realNames" (dict "root" .root "names" $counted) | fromJsonArray) }}
{{- end }}

{{/* These resource `.names` with all that they stand for, as a JSON list. A name may end in *. */}}
{{- define "tidewaiter.workloadRules.realNames" }}
{{- $capped := .names | default list | uniq }}
{{- range .root.settings.combinedResources }}
  {{- if has .name $capped }}{{ $capped = concat $capped (keys (.weights | default dict)) }}{{ end }}
{{- end }}
{{- /* A cap on an alias is a cap on its real resource. */}}
{{- range .root.settings.deviceAliases }}
  {{- if and .resource (include "tidewaiter.workloadRules.capsAny" (dict "capped" $capped "names" (list .name))) }}
    {{- $capped = append $capped .resource }}
  {{- end }}
{{- end }}
{{- toJson (sortAlpha $capped | uniq) }}
{{- end }}

{{/* "true" if one of `.capped` can cover one of `.names`. A name there that ends in / is a prefix. */}}
{{- define "tidewaiter.workloadRules.capsAny" }}
{{- range $cap := .capped }}
  {{- range $.names }}
    {{- $isUnder := and (hasSuffix "/" .) (hasPrefix . $cap) }}
    {{- if or (eq . $cap) $isUnder (and (hasSuffix "*" $cap) (hasPrefix (trimSuffix "*" $cap) .)) }}true{{ end }}
  {{- end }}
{{- end }}
{{- end }}

{{/* The settings, as JSON. The devices policy checks the templates, so this one only needs to know what an alias stands for. */}}
{{- define "tidewaiter.workloadRules.settings" }}
{{- $all := .root.settings }}
{{- $settings := merge (dict "workloadRules" .rules "runningPods" "ignore") (pick $all "workloadKinds") }}
{{- if .capped }}{{ $settings = merge $settings (pick $all "deviceAliases" "combinedResources") }}{{ end }}
{{- if $settings.deviceAliases }}{{ $_ := set $settings "aliasMode" "ignore" }}{{ end }}
{{- $fpga := dict }}
{{- if include "tidewaiter.workloadRules.capsAny" (dict "capped" .capped "names" .root.part.names.mappings) }}
  {{- $fpga = include "tidewaiter.devices.trimMappings" (pick ($all.fpga | default dict) "mappings" "fromCluster") | fromJson }}
{{- end }}
{{- $_ := set $settings "fpga" (set $fpga "mode" "ignore") }}
{{- if .scripted }}
  {{- $keep := list }}
  {{- range $key, $operations := .root.part.scripts }}
    {{- range $.rules }}{{ if hasKey . $key }}{{ $keep = concat $keep $operations | uniq }}{{ end }}{{ end }}
  {{- end }}
  {{- $_ := set $settings "interpreters" (include "tidewaiter.interpreters.trimScripts" (dict "root" .root "keep" $keep) | fromJson) }}
{{- end }}
{{- toJson $settings }}
{{- end }}

{{/* The grants, as a JSON list. facts.yaml names the reads that each key of a rule causes, and has their grants by kind. */}}
{{- define "tidewaiter.workloadRules.reads" }}
{{- $part := .root.part }}
{{- $kindsByRead := dict }}
{{- range $entry := .entries }}
  {{- /* A script may count in any way, so a Scale always needs its workload. */}}
  {{- $reads := $.scripted | ternary (list "scaled") list }}
  {{- range concat (.keys | default list) (.lookups | default list) }}{{ $reads = concat $reads (get $part.keys . | default list) }}{{ end }}
  {{- /* At apply, an owner is read only if the rule covers its kind besides the child's. */}}
  {{- if and (eq (len ((.rule).kinds | default list)) 1) (not (has "runningPods" .keys)) }}{{ $reads = without $reads "owners" }}{{ end }}
  {{- range $reads }}
    {{- $kinds := get $kindsByRead . | default dict }}
    {{- range $key, $kind := $entry.kinds }}{{ $_ := set $kinds $key $kind }}{{ end }}
    {{- $_ := set $kindsByRead . $kinds }}
  {{- end }}
{{- end }}

{{- /* Only a device has a domain in its name. */}}
{{- $unneeded := concat (.unneeded | default list) (list "claims" "classes" "runtimeClasses") }}
{{- range .capped }}
  {{- $unneeded = contains "/" . | ternary (without $unneeded "claims" "classes") (without $unneeded "runtimeClasses") }}
{{- end }}
{{- $grants := list }}
{{- range $read, $kinds := $kindsByRead }}
  {{- if not (has $read $unneeded) }}
    {{- $grants = concat $grants (get $part.reads $read) }}
    {{- range $kinds }}{{ $grants = concat $grants (get .reads $read | default list) }}{{ end }}
  {{- end }}
{{- end }}
{{- if $kindsByRead.dependencies }}
  {{- /* A script can name dependencies of any granted kind by a label selector. A list that RBAC refuses hangs the server. */}}
  {{- $grants = concat $grants (.root.Values.dependencyKinds | default list) | deepCopy }}
  {{- range $grants }}{{ $_ := set . "verbs" ($.scripted | ternary (list "get" "list" "watch") (.verbs | default (list "get"))) }}{{ end }}
{{- end }}
{{- $parts := .root.facts.parts }}
{{- if (.root.settings.interpreters).fromCluster }}{{ $grants = concat $grants $parts.interpreters.reads.customizations }}{{ end }}
{{- if and (.root.settings.fpga).fromCluster (include "tidewaiter.workloadRules.capsAny" (dict "capped" .capped "names" $part.names.mappings)) }}
  {{- $grants = concat $grants $parts.devices.reads.mappings }}
{{- end }}
{{- toJson (uniq $grants) }}
{{- end }}

{{/*
The argument of `tidewaiter.devices.inPod`, as JSON, for a Pod that may hold something `.capped`.
Only the cluster knows what a claim or a class stands for.
*/}}
{{- define "tidewaiter.workloadRules.deviceTest" }}
{{- $names := .root.part.names }}
{{- $capped := .capped }}
{{- $capsClass := include "tidewaiter.workloadRules.capsAny" (dict "capped" $capped "names" $names.classes) }}
{{- range .root.settings.deviceAliases }}
  {{- if and .claimTemplate (include "tidewaiter.workloadRules.capsAny" (dict "capped" $capped "names" (list .name))) }}{{ $capsClass = true }}{{ end }}
{{- end }}
{{- $capsGpus := or $capsClass (include "tidewaiter.workloadRules.capsAny" (dict "capped" $capped "names" $names.sharedGpus)) }}
{{- $patterns := concat $capped (empty $capsGpus | ternary list $names.forEachGpu) (list (print (first $names.classes) "*")) }}
{{- if include "tidewaiter.workloadRules.capsAny" (dict "capped" $capped "names" $names.mappings) }}
  {{- $patterns = append $patterns (print (first $names.mappings) "*") }}
{{- end }}
{{- $exact := list }}
{{- $tests := list }}
{{- range uniq $patterns }}
  {{- if hasSuffix "*" . }}{{ $tests = append $tests (printf "name.startsWith(%q)" (trimSuffix "*" .)) }}
  {{- else if contains "/" . }}{{ $exact = append $exact . }}
  {{- end }}
{{- end }}
{{- $test := empty $capsClass | ternary (prepend $tests (print "name in " (toJson $exact)) | join " || ") "name.contains('/')" }}
{{- toJson (dict "name" $test "claim" "true" "annotations" (and $capsGpus $names.shareAnnotations)) }}
{{- end }}
