{{- $name := include "docai.name" . -}}
{{- $table := include "docai.tag" "workflow.parameters.table_name" | quote -}}
{{- $setup := dict "root" . "values" .Values.setupSteps -}}
{{- $steps := include "docai.steps" . | fromJsonArray -}}
{{- $present := list -}}
{{- $rowOutputs := list "row_id" -}}
{{- range $steps -}}
{{- if .values.enable }}{{ $present = append $present .name }}{{ end -}}
{{- $rowOutputs = append $rowOutputs .state -}}
{{- end -}}
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  {{- include "docai.metadata" (list . "") | nindent 2 }}
spec:
  entrypoint: pipeline
  serviceAccountName: {{ $name }}-steps
  arguments:
    parameters:
      - name: minio_data
      - { name: table_name, value: {{ quote .Values.tableName }} }
  workflowMetadata:
    labels:
      {{- include "docai.workflowLabel" . | nindent 6 }}
  synchronization:
    semaphores:
      - configMapKeyRef: { name: {{ $name }}-semaphore, key: workflows }
  {{- include "docai.workflowLife" . | nindent 2 }}
  templates:
    - name: pipeline
      dag:
        # Signatures are still checked when text-extraction fails, and the other way round.
        failFast: false
        tasks:
          - name: extract-minio-data
            template: extract-minio-data
            arguments:
              parameters:
                - { name: minio_data, value: {{ include "docai.tag" "workflow.parameters.minio_data" | quote }} }
          - name: check-database
            depends: extract-minio-data
            template: check-database
            arguments:
              parameters:
                - { name: table, value: {{ $table }} }
          - name: create-or-find-row
            depends: check-database
            template: create-or-find-row
            arguments:
              parameters:
                - { name: table, value: {{ $table }} }
                {{- range list "bucket_name" "file_path" }}
                - { name: {{ . }}, value: {{ include "docai.tag" (printf "tasks.extract-minio-data.outputs.parameters.%s" .) | quote }} }
                {{- end }}
          {{- range $steps }}
          {{- if .values.enable }}
          - name: {{ quote .name }}
            depends: {{ include "docai.depends" (list . $present "create-or-find-row") | quote }}
            when: "'{{ include "docai.tag" (printf "tasks.create-or-find-row.outputs.parameters.%s" .state) }}' == 'Pending'"
            templateRef: { name: {{ $name }}-{{ .template }}, template: {{ quote .name }} }
            arguments:
              parameters:
                - { name: table, value: {{ $table }} }
                - { name: row-id, value: {{ include "docai.tag" "tasks.create-or-find-row.outputs.parameters.row_id" | quote }} }
          {{- end }}
          {{- end }}
    - {{ include "docai.stepTemplate" (merge (dict
        "step" "extract-minio-data"
        "inputs" (dict "minio_data" "--minio-data")
        "outputs" (list "bucket_name" "file_path" "file_hash")) $setup) | indent 6 | trim }}
    - {{ include "docai.stepTemplate" (merge (dict
        "step" "check-database"
        "inputs" (dict "table" "--table-name")
        "uses" (list "clickhouse")) $setup) | indent 6 | trim }}
    - {{ include "docai.stepTemplate" (merge (dict
        "step" "create-or-find-row"
        "inputs" (dict "table" "--table-name" "bucket_name" "--bucket-name" "file_path" "--file-path")
        "outputs" $rowOutputs
        "uses" (list "clickhouse" "s3")) $setup) | indent 6 | trim }}
