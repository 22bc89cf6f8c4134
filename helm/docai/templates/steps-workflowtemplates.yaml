{{- range include "docai.steps" . | fromJsonArray }}
---
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  {{- include "docai.metadata" (list $ (printf "-%s" .template)) | nindent 2 }}
spec:
  templates:
    - {{ include "docai.stepTemplate" (dict
        "root" $
        "step" .name
        "values" .values
        "inputs" (dict "table" "--table-name" "row-id" "--row-id")
        "uses" .uses) | indent 6 | trim }}
    - {{ include "docai.stepTemplate" (dict
        "root" $
        "step" .name
        "name" (printf "%s-batch" .name)
        "values" .values
        "inputs" (dict "table" "--table-name" "batch" "--batch")
        "uses" .uses) | indent 6 | trim }}
{{- end }}
