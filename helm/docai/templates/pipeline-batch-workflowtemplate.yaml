{{- $name := include "docai.name" . -}}
{{- $steps := include "docai.steps" . | fromJsonArray -}}
{{- $present := list -}}
{{- range $steps }}{{ $present = append $present .name }}{{ end -}}
# The steps of the pipeline, with one pod each for a whole batch. The rows have been made already.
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
      # The controller sets those steps to true that the batch has work for.
      {{- range $steps }}
      - { name: {{ quote .name }}, value: 'false' }
      {{- end }}
  {{- include "docai.workflowLife" . | nindent 2 }}
  templates:
    - name: batch
      dag:
        failFast: false
        tasks:
          {{- range $steps }}
          - name: {{ quote .name }}
            {{- with include "docai.depends" (list . $present "") }}
            depends: {{ quote . }}
            {{- end }}
            when: "'{{ include "docai.tag" (printf "workflow.parameters.%s" .name) }}' == 'true'"
            templateRef: { name: {{ $name }}-{{ .template }}, template: {{ .name }}-batch }
            arguments:
              parameters:
                - { name: table, value: {{ include "docai.tag" "workflow.parameters.table_name" | quote }} }
                - { name: batch, value: {{ include "docai.tag" "workflow.parameters.batch" | quote }} }
          {{- end }}
