{{/*
An Argo template that runs "docai step". Takes:
  root, step   the chart's root, and the step's name
  name         the template's name, if it is not the step's
  values       the step's part of the values
  inputs       parameter name -> flag
  outputs      parameter names
  uses         "clickhouse", "s3" and "opensearch": a pod gets only the credentials that it needs
  secrets      the Secrets whose keys become variables, if they are not just that of `values`
*/}}
{{- define "docai.stepTemplate" -}}
{{- $root := .root -}}
{{- $jobs := ternary $root.Values.batches.jobs 1 (hasKey .inputs "batch") -}}
{{- $resources := .values.resources -}}
{{- with .values.parserMemory }}{{ $resources = include "docai.parserResources" (list $root $resources $jobs . ($.name | default $.step)) | fromYaml }}{{ end -}}
name: {{ .name | default .step | quote }}
inputs:
  parameters:
    {{- range $name, $flag := .inputs }}
    - name: {{ $name }}
    {{- end }}
{{- with .outputs }}
outputs:
  parameters:
    {{- range . }}
    - { name: {{ . }}, valueFrom: { path: /tmp/outputs/{{ . }}, default: '' } }
    {{- end }}
{{- end }}
activeDeadlineSeconds: {{ int64 .values.deadlineSeconds }}
retryStrategy:
  limit: {{ int64 $root.Values.workflows.retries | quote }}
  retryPolicy: Always
  # 65 is a bad file, and 2 a wrong setting.
  expression: 'lastRetry.exitCode not in ["65", "2"]'
  backoff: { duration: {{ quote $root.Values.workflows.retryBackoff }}, factor: 2 }
securityContext:
  {{- include "docai.podSecurity" $root | nindent 2 }}
volumes:
  {{- include "docai.volumes" $root | nindent 2 }}
container:
  {{- include "docai.container" (list $root $resources) | nindent 2 }}
  command: [docai, step, {{ quote .step }}]
  args:
    {{- range $name, $flag := .inputs }}
    - {{ $flag }}={{ include "docai.tag" (printf "inputs.parameters.%s" $name) }}
    {{- end }}
    - --workflow={{ include "docai.tag" "workflow.name" }}
    - --retries={{ include "docai.tag" "retries" }}
    - --outputs=/tmp/outputs
    - --termination-log=/dev/termination-log
  env:
    {{- include "docai.settingsEnv" $root | indent 4 }}
    {{- with .values.parserMemory }}{{ include "docai.variables" (dict "DOCAI_PARSER_MEMORY" .) | indent 4 }}{{ end }}
    {{- include "docai.variables" (dict "DOCAI_JOBS" $jobs) | indent 4 }}
    {{- with .values.timeoutSeconds }}{{ include "docai.variables" (dict "DOCAI_PLUGIN_TIMEOUT" .) | indent 4 }}{{ end }}
    {{- range .uses }}{{ include (printf "docai.%sEnv" .) $root | indent 4 }}{{ end }}
  {{- with .secrets | default (list .values.existingSecret) | compact | uniq }}
  envFrom:
    {{- range . }}
    - secretRef: { name: {{ quote . }} }
    {{- end }}
  {{- end }}
{{- end -}}

{{- define "docai.workflowLife" -}}
{{- with .Values.workflows -}}
activeDeadlineSeconds: {{ int64 .deadlineSeconds }}
ttlStrategy:
  secondsAfterSuccess: {{ int64 .keepSucceededSeconds }}
  secondsAfterFailure: {{ int64 .keepFailedSeconds }}
  # Argo counts the phase Error as neither.
  secondsAfterCompletion: {{ max .keepSucceededSeconds .keepFailedSeconds }}
podGC: { strategy: {{ .podGC }} }
{{- end }}
{{ include "docai.workflowPods" . }}
{{- end -}}
