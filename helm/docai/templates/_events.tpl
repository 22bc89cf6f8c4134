{{/* Empty where the release needs no EventBus, EventSource or Sensor. */}}
{{- define "docai.usesArgoEvents" -}}
{{- if has .Values.events.source (list "listen" "webhook") }}true{{ end -}}
{{- end -}}

{{/* Not empty if the Sensor sends its events to the controller. */}}
{{- define "docai.postsEvents" -}}
{{- if and (ne .Values.dispatch "per-file") (include "docai.usesArgoEvents" .) }}true{{ end -}}
{{- end -}}

{{/* The secretKeyRef of the token that the Sensor shows to the controller. */}}
{{- define "docai.eventsToken" -}}
{{- $own := dict "name" (printf "%s-events-token" (include "docai.name" .)) "key" "token" -}}
{{- with .Values.controller }}{{ ternary $own (dict "name" .existingSecret "key" .tokenKey) (empty .existingSecret) | toJson }}{{ end -}}
{{- end -}}
