{{/* Every new Pod of the cluster pays for this condition, so it is short. The API server has copied each limit to the requests. */}}
{{- define "tidewaiter.devices.inPod" -}}
{{- $asks := printf "has(container.resources.requests) && container.resources.requests.exists(name, %s)" (join " || " .tests) -}}
object.spec.containers != null && object.spec.containers.exists(container, {{ $asks }}) ||
has(object.spec.initContainers) && object.spec.initContainers.exists(container, {{ $asks }})
{{- with .templates }} ||
has(object.spec.resourceClaims) && object.spec.resourceClaims.exists(claim, claim.?resourceClaimTemplateName.orValue('') in {{ toJson . }})
{{- end }}
{{- end }}

{{/* Whether a workload's Pod templates are new or changed, and one of them asks for a device. */}}
{{- define "tidewaiter.devices.inTemplates" -}}
{{- $byKind := dict }}
{{- range .kinds }}
  {{- if ne .kind "Pod" }}{{ $_ := set $byKind (print (include "tidewaiter.group" .apiVersion) "/" .kind) .templates }}{{ end }}
{{- end }}
{{- range .settings.workloadKinds }}
  {{- $key := print (include "tidewaiter.group" .apiVersion) "/" .kind }}
  {{- range .podSets }}{{ $_ := set $byKind $key (append (get $byKind $key | default list) (dict "each" .each "path" .template)) }}{{ end }}
{{- end -}}
[request.kind.group + '/' + request.kind.kind].map(kind, [object, oldObject].map(side, side == null ? dyn([]) :
{{- range $kind, $places := $byKind }}
  {{- $lists := list }}
  {{- range $places }}{{ $lists = append $lists (include "tidewaiter.devices.templatesAt" .) }}{{ end }}
  {{- if and $lists (ne (join "" $lists) `[side[?"spec"][?"template"]]`) }}
  kind == {{ toJson $kind }} ? {{ join " + " $lists }} :
  {{- end }}
{{- end }}
  [side.?spec.?template]
)).exists(sides, sides[0] != sides[1] && sides[0].exists(pod,
  [pod.?spec.?containers.orValue([]), pod.?spec.?initContainers.orValue([])].exists(containers,
    containers != null && containers.exists(container,
      [container.?resources.?limits.orValue({}), container.?resources.?requests.orValue({})].exists(amounts,
        amounts != null && amounts.exists(name, {{ join " || " .tests }}))))
  {{- with .templates }} ||
  [pod.?spec.?resourceClaims.orValue([])].exists(claims,
    claims != null && claims.exists(claim, claim.?resourceClaimTemplateName.orValue('') in {{ toJson . }}))
  {{- end }}))
{{- end }}

{{/* A list of optional Pod templates, from one {each, path, shape} of the workload `side`. `each` leads to a list or a map. */}}
{{- define "tidewaiter.devices.templatesAt" -}}
{{- $wrappers := dict "spec" ".optMap(spec, dyn({'spec': spec}))" "resources" ".optMap(resources, dyn({'spec': {'containers': [{'resources': resources}]}}))" }}
{{- $template := print (include "tidewaiter.celPath" .path) (get $wrappers (toString .shape)) }}
{{- if .each -}}
[dyn(side{{ include "tidewaiter.celPath" .each }}.orValue([]))].map(all,
    all == null ? dyn([]) : type(all) == map ? dyn(all.map(key, all[key])) : all)[0].map(item, dyn(item){{ $template }})
{{- else -}}
[side{{ $template }}]
{{- end }}
{{- end }}

{{/* A dotted path as optional CEL indexes, which take any key. */}}
{{- define "tidewaiter.celPath" -}}
{{- range splitList "." (toString .) }}[?{{ toJson . }}]{{ end }}
{{- end }}
