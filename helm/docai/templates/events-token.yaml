{{- if and (include "docai.postsEvents" .) (not .Values.controller.existingSecret) -}}
{{- /* Kubernetes fills the Secret in, so the chart renders nothing random. No pod runs as this account, and it has no role. */ -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "docai.metadata" (list . "-events-token") | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  {{- include "docai.metadata" (list . "-events-token") | nindent 2 }}
  annotations:
    kubernetes.io/service-account.name: {{ include "docai.name" . }}-events-token
{{- end }}
