{{/*
A service account, with a Role if it has rules. Takes root, account, rules (Argo's resource -> verbs) and, for a hook, annotations.
Its identity, such as a role of AWS, is annotations of the account alone.
*/}}
{{- define "docai.account" -}}
{{- $metadata := include "docai.metadata" (list .root (printf "-%s" .account)) -}}
{{- with .annotations }}{{ $metadata = printf "%s\n%s" $metadata (toYaml (dict "annotations" .)) }}{{ end -}}
{{- $name := printf "%s-%s" (include "docai.name" .root) .account }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- $metadata | nindent 2 }}
  {{- with .identity }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- if .rules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- $metadata | nindent 2 }}
rules:
  {{- range $resource, $verbs := $.rules }}
  - { apiGroups: [argoproj.io], resources: [{{ $resource }}], verbs: {{ toJson $verbs }} }
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- $metadata | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }} }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote $.root.Release.Namespace }} }
{{- end }}
{{- end }}
