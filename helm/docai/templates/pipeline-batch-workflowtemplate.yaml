{{- $name := include "docai.name" . -}}
{{- $steps := include "docai.steps" . | fromJsonArray -}}
{{- $present := list -}}
{{- range $steps }}{{ $present = append $present .name }}{{ end -}}
{{- $together := include "docai.tag" "workflow.parameters.together" -}}
{{- $arguments := dict "parameters" (list
  (dict "name" "table" "value" (include "docai.tag" "workflow.parameters.table_name"))
  (dict "name" "batch" "value" (include "docai.tag" "workflow.parameters.batch"))) -}}
{{- $uses := list -}}
{{- $secrets := list -}}
{{- range include "docai.stepsInOnePod" . | fromJsonArray -}}
{{- $uses = concat $uses .uses | uniq -}}
{{- $secrets = append $secrets .values.existingSecret -}}
{{- end -}}
# The steps of the pipeline, with one pod each for a whole batch, or one for all of a small batch. The rows have been made already.
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  {{- include "docai.metadata" (list . "-batch") | nindent 2 }}
spec:
  entrypoint: batch
  serviceAccountName: {{ $name }}-steps
  arguments:
    parameters:
      - name: batch
      - { name: table_name, value: {{ quote .Values.tableName }} }
      # The controller lists the steps that share a pod here, and sets the others that the batch has work for to true.
      - { name: together, value: none }
      {{- range $steps }}
      - { name: {{ quote .name }}, value: 'false' }
      {{- end }}
  {{- include "docai.workflowLife" . | nindent 2 }}
  templates:
    - name: batch
      dag:
        failFast: false
        tasks:
          - name: together
            when: "'{{ $together }}' != 'none'"
            template: together
            arguments: {{ toJson $arguments }}
          {{- range $steps }}
          - name: {{ quote .name }}
            depends: {{ include "docai.depends" (list . $present "together") | quote }}
            when: "'{{ include "docai.tag" (printf "workflow.parameters.%s" .name) }}' == 'true'"
            templateRef: { name: {{ $name }}-{{ .template }}, template: {{ .name }}-batch }
            arguments: {{ toJson $arguments }}
          {{- end }}
    - {{ include "docai.stepTemplate" (dict
        "root" .
        "step" $together
        "name" "together"
        "values" .Values.textExtraction
        "inputs" (dict "table" "--table-name" "batch" "--batch")
        "uses" $uses
        "secrets" $secrets) | indent 6 | trim }}
