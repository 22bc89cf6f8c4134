{{- if and .Values.eventBus.create (include "docai.usesArgoEvents" .) }}
apiVersion: argoproj.io/v1alpha1
kind: EventBus
metadata:
  {{- include "docai.metadata" (list . "") | nindent 2 }}
spec:
  {{- with .Values.eventBus }}
  jetstream:
    version: {{ quote .version }}
    replicas: {{ int .replicas }}
    # The stream has a count of its own, which is 3 whatever the servers number.
    streamConfig: 'replicas: {{ int .replicas }}'
    metadata:
      labels:
        {{- include "docai.podLabels" (list $ "eventbus") | nindent 8 }}
    {{- include "docai.placement" $ | nindent 4 }}
    {{- range list "containerTemplate" "reloaderContainerTemplate" "metricsContainerTemplate" }}
    {{ . }}:
      securityContext:
        {{- include "docai.containerSecurity" $ | nindent 8 }}
    {{- end }}
    {{- with .persistence }}
    persistence:
      {{- toYaml . | nindent 6 }}
    {{- end }}
  {{- end }}
{{- end }}
