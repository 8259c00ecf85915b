{{/* A label selector as in `kubectl get -l`, as a JSON list of matchExpressions. These have no < and >, so those become Exists. */}}
{{- define "tidewaiter.selector" }}
{{- $key := `([\w./-]+)` }}
{{- $expressions := list }}
{{- range regexFindAll `[^,(]+(\([^()]*\))?` (. | default "" | trim) -1 }}
  {{- $term := trim . }}
  {{- $expression := dict "key" (regexFind $key $term) }}
  {{- if regexMatch (print `^!\s*` $key `$`) $term }}
    {{- $_ := set $expression "operator" "DoesNotExist" }}
  {{- else if regexMatch (print `^` $key `(\s*[<>]\s*\d+)?$`) $term }}
    {{- $_ := set $expression "operator" "Exists" }}
  {{- else if regexMatch (print `^` $key `(\s*(!=|==?)\s*[\w.-]*|\s+(not)?in\s*\([\w\s.,-]*\))$`) $term }}
    {{- $_ := set $expression "operator" (regexMatch `!=|\snotin\s*\(` $term | ternary "NotIn" "In") }}
    {{- $_ := set $expression "values" (regexReplaceAll `^[^=(]*[=(]+|[\s)]` $term "" | splitList ",") }}
  {{- else if $term }}
    {{- fail (printf "settings: %q is no label selector; write one such as env=prod or env in (dev,test)" $) }}
  {{- end }}
  {{- if $term }}{{ $expressions = append $expressions $expression }}{{ end }}
{{- end }}
{{- toJson $expressions }}
{{- end }}

{{/* The `match` of a rule as JSON: `names` is CEL on the namespace's name `ns`, and `labels` are matchExpressions. */}}
{{- define "tidewaiter.scope" }}
{{- $match := . | default dict }}
{{- $names := list }}
{{- $labels := list }}
{{- with $match.namespace }}{{ $names = append $names (print "ns in " (toJson .)) }}{{ end }}
{{- range include "tidewaiter.selector" $match.namespaceSelector | fromJsonArray }}
  {{- if ne .key "kubernetes.io/metadata.name" }}
    {{- $labels = append $labels . }}
  {{- else if .values }}
    {{- $names = append $names (printf (eq .operator "In" | ternary "ns in %s" "!(ns in %s)") (toJson .values)) }}
  {{- end }}
{{- end }}
{{- toJson (dict "names" (join " && " $names) "labels" $labels) }}
{{- end }}

{{/*
Divides `.rules` among policies, and puts a list of {suffix, rules, namespaces} into `.groups`.

Only a webhook's namespaceSelector can see a namespace's labels, and it has no "or". So each selector needs a policy of its
own, except that selectors which differ only in the values of one key share one. Every policy adds to the policy server's
configuration, which holds 1 MiB. Past ten, one policy gets all rules and the requests of all namespaces.
*/}}
{{- define "tidewaiter.groupBySelector" }}
{{- $byShape := dict }}
{{- range $rule := .rules }}
  {{- $shared := dict }}
  {{- $fixed := list }}
  {{- range (include "tidewaiter.scope" .match | fromJson).labels }}
    {{- if and (not $shared) (eq .operator "In") }}{{ $shared = . }}{{ else }}{{ $fixed = append $fixed . }}{{ end }}
  {{- end }}
  {{- $shape := or $shared $fixed | empty | ternary "" (toJson (list $shared.key $fixed)) }}
  {{- $group := get $byShape $shape | default (dict "rules" list "values" list) }}
  {{- $values := concat $group.values ($shared.values | default list) | uniq }}
  {{- $namespaces := empty $shared | ternary $fixed (prepend $fixed (merge (dict "values" $values) $shared)) }}
  {{- $_ := set $byShape $shape (dict "rules" (append $group.rules $rule) "values" $values "namespaces" $namespaces) }}
{{- end }}
{{- if gt (len $byShape) 10 }}{{ $byShape = dict "" (dict "rules" .rules "namespaces" list) }}{{ end }}
{{- $groups := list }}
{{- range $shape, $group := $byShape }}
  {{- $groups = append $groups (set $group "suffix" (empty $groups | ternary "" (print "-" (sha256sum $shape | trunc 8)))) }}
{{- end }}
{{- $_ := set . "groups" $groups }}
{{- end }}

{{/*
CEL for whether any of a list of rules concerns the request. Each is {request, names, user}: three tests, which may be empty.

CEL takes 100,000 characters. If that is not enough, tests are left out, and the module passes the requests that this lets in.
*/}}
{{- define "tidewaiter.anyRule" }}
{{- $expression := "" }}
{{- range $kept := list (list "request" "names" "user") (list "request" "names") (list "names") (list "request") list }}
  {{- if or (not $expression) (gt (len $expression) 95000) }}
    {{- $byRequest := dict }}
    {{- range $ }}
      {{- $tests := dict }}
      {{- range $name, $test := . }}{{ if has $name $kept }}{{ $_ := set $tests $name $test }}{{ end }}{{ end }}
      {{- $request := $tests.request | default "true" }}
      {{- $rest := list $tests.names $tests.user | compact | join " && " | default "true" }}
      {{- $_ := set $byRequest $request (set (get $byRequest $request | default dict) $rest true) }}
    {{- end }}
    {{- $clauses := list }}
    {{- range $request, $rests := $byRequest }}
      {{- $rest := keys $rests | sortAlpha | join " ||\n" }}
      {{- $clauses = append $clauses (hasKey $rests "true" | ternary $request (printf "%s && (%s)" $request $rest)) }}
    {{- end }}
    {{- $expression = join " ||\n" $clauses }}
  {{- end }}
{{- end }}
{{- contains "ns in [" $expression | ternary (printf "[request.?namespace.orValue('')].exists(ns,\n%s)" $expression) $expression }}
{{- end }}

{{/* "true" if a rule, an alias or an exception in these settings makes the module read a Namespace. */}}
{{- define "tidewaiter.readsNamespaces" }}
{{- range . }}
  {{- range kindIs "slice" . | ternary . list }}
    {{- if kindIs "map" . }}
      {{- $scope := pick (.match | default .) "namespaceSelector" }}
      {{- if and $scope (include "tidewaiter.scope" $scope | fromJson).labels }}true{{ end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
