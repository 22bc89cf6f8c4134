{{- with .Values.networkPolicy -}}
{{- if .enable -}}
{{- $own := dict "matchLabels" (dict "docai/release" (include "docai.name" $)) -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "docai.metadata" (list $ "") | nindent 2 }}
spec:
  podSelector: {{ toJson $own }}
  policyTypes: [Ingress{{ if .egress }}, Egress{{ end }}]
  ingress:
    - from: [{ podSelector: {{ toJson $own }} }]
  {{- with .egress }}
  egress:
    - to: [{ podSelector: {{ toJson $own }} }]
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    {{- if not $.Values.s3.existingSecret }}
    # The agent of EKS Pod Identity, on the pod's own node.
    - to: [{ ipBlock: { cidr: 169.254.170.23/32 } }, { ipBlock: { cidr: 'fd00:ec2::23/128' } }]
      ports: [{ port: 80, protocol: TCP }]
    {{- end }}
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- if and .egress .handOffEgress }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "docai.metadata" (list $ "-hand-off") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{ toJson $own.matchLabels }}
    matchExpressions: [{ key: docai/role, operator: In, values: [step, doctor] }]
  policyTypes: [Egress]
  egress: {{ toJson .handOffEgress }}
{{- end }}
{{- range $role, $peers := dict "web" (concat .webFrom .metricsFrom) "controller" .metricsFrom "eventsource" .webhookFrom }}
{{- /* An empty list of peers would let everyone in. */}}
{{- if $peers }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "docai.metadata" (list $ (printf "-%s" $role)) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "docai.podLabels" (list $ $role) | nindent 6 }}
  ingress:
    - from: {{ toJson $peers }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
