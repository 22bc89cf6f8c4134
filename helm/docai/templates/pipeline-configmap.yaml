apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "docai.metadata" (list . "-semaphore") | nindent 2 }}
data:
  workflows: {{ int64 .Values.workflows.maxConcurrent | quote }}
