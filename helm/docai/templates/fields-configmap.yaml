{{- with .Values.fieldExtraction.fields -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "docai.metadata" (list $ "-fields") | nindent 2 }}
data:
  # A file, so that the patterns never pass through Argo, which would evaluate parts of them.
  fields.json: {{ toJson . | quote }}
{{- end }}
