{{- with include "docai.pluginSources" . | fromJson -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "docai.metadata" (list $ "-plugins") | nindent 2 }}
# Files, so that the plugins' code never passes through Argo, which would evaluate parts of it.
data:
  {{- toYaml . | nindent 2 }}
{{- end }}
