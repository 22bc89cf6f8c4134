{{- /* The controller patches only status.message, but Workflows have no status subresource to limit it to. */ -}}
{{- $accounts := dict
  "steps" (dict "resource" "workflowtaskresults" "verbs" (list "create" "patch"))
  "sensor" (dict "resource" "workflows" "verbs" (list "create"))
  "controller" (dict "resource" "workflows" "verbs" (list "list" "watch" "patch")) -}}
{{- range $account, $rule := $accounts }}
{{- $metadata := include "docai.metadata" (list $ (printf "-%s" $account)) }}
{{- $name := printf "%s-%s" (include "docai.name" $) $account }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- $metadata | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- $metadata | nindent 2 }}
rules:
  - { apiGroups: [argoproj.io], resources: [{{ $rule.resource }}], verbs: {{ toJson $rule.verbs }} }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- $metadata | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }} }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote $.Release.Namespace }} }
{{- end }}
