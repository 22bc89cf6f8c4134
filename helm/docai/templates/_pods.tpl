{{/* What the controller's pod and the steps' pods share. */}}

{{- define "docai.image" -}}
{{- $repository := list .Values.image.registry .Values.image.repository | compact | join "/" -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion | toString -}}
image: {{ list (printf "%s:%s" $repository $tag) .Values.image.digest | compact | join "@" | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
{{- end -}}

{{/* Pods, Workflows, EventSources, Sensors and EventBuses all take these under the same names. */}}
{{- define "docai.placement" -}}
securityContext:
  {{- include "docai.podSecurity" . | nindent 2 }}
{{- with .Values.nodeSelector }}
nodeSelector:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- with .Values.tolerations }}
tolerations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end -}}

{{/*
For a Workflow's spec. The level "restricted" also checks the containers that Argo adds to each pod. A patch can reach them only by
name, and makes the pod invalid if it names one that is not there.
*/}}
{{- define "docai.workflowPods" -}}
{{- $secured := dict "securityContext" (include "docai.containerSecurity" . | fromYaml) -}}
{{- $patch := dict "initContainers" (list (merge (dict "name" "init") $secured)) "containers" (list (merge (dict "name" "wait") $secured)) -}}
{{- if .Values.workflows.initlessPods }}{{ $patch = dict "containers" (list (merge (dict "name" "supervisor") $secured)) }}{{ end -}}
{{ include "docai.placement" . }}
podMetadata:
  labels:
    {{- include "docai.podLabels" (list . "step") | nindent 4 }}
podSpecPatch: {{ toJson $patch | quote }}
{{- end -}}

{{/* Takes the root and the resources. */}}
{{- define "docai.container" -}}
{{- $root := first . -}}
{{ include "docai.image" $root }}
resources:
  {{- toYaml (last .) | nindent 2 }}
securityContext:
  {{- include "docai.containerSecurity" $root | nindent 2 }}
volumeMounts:
  {{- include "docai.volumeMounts" $root | nindent 2 }}
{{- end -}}

{{/* Takes the root and a role. */}}
{{- define "docai.eventsPod" -}}
{{- $root := first . -}}
metadata:
  labels:
    {{- include "docai.podLabels" . | nindent 4 }}
{{ include "docai.placement" $root }}
container:
  resources:
    {{- toYaml $root.Values.events.resources | nindent 4 }}
  securityContext:
    {{- include "docai.containerSecurity" $root | nindent 4 }}
{{- end -}}

{{- define "docai.podSecurity" -}}
runAsNonRoot: true
runAsUser: 1000
runAsGroup: 1000
fsGroup: 1000
seccompProfile: { type: RuntimeDefault }
{{- end -}}

{{- define "docai.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: { drop: [ALL] }
{{- end -}}

{{- define "docai.volumes" -}}
- { name: tmp, emptyDir: {} }
{{- with .Values.caCertificates.existingSecret }}
- { name: ca-certificates, secret: { secretName: {{ quote . }} } }
{{- end }}
{{- with .Values.signatureDetection.trustStore.existingSecret }}
- { name: trust-store, secret: { secretName: {{ quote . }} } }
{{- end }}
{{- if .Values.textClassification.labels }}
- { name: labels, configMap: { name: {{ include "docai.name" . }}-labels } }
{{- end }}
{{- if .Values.fieldExtraction.fields }}
- { name: fields, configMap: { name: {{ include "docai.name" . }}-fields } }
{{- end }}
{{- if include "docai.pluginSources" . | fromJson }}
{{- /* It is optional, so that the Workflows under way can end after the last plugin has been removed. */}}
- { name: plugins, configMap: { name: {{ include "docai.name" . }}-plugins, optional: true } }
{{- end }}
{{- end -}}

{{- define "docai.volumeMounts" -}}
- { name: tmp, mountPath: /tmp }
{{- if .Values.caCertificates.existingSecret }}
- { name: ca-certificates, mountPath: /etc/docai/ca, readOnly: true }
{{- end }}
{{- if .Values.signatureDetection.trustStore.existingSecret }}
- { name: trust-store, mountPath: /etc/docai/trust, readOnly: true }
{{- end }}
{{- if .Values.textClassification.labels }}
- { name: labels, mountPath: /etc/docai/labels, readOnly: true }
{{- end }}
{{- if .Values.fieldExtraction.fields }}
- { name: fields, mountPath: /etc/docai/fields, readOnly: true }
{{- end }}
{{- if include "docai.pluginSources" . | fromJson }}
- { name: plugins, mountPath: /etc/docai/plugins, readOnly: true }
{{- end }}
{{- end -}}

{{/* Takes a map of variables to values. Helm would write a number of a million or more as 1e+06. */}}
{{- define "docai.variables" -}}
{{- range $name, $value := . }}
- { name: {{ $name }}, value: {{ ternary (int64 $value) $value (kindIs "float64" $value) | quote }} }
{{- end }}
{{- end -}}

{{/* Takes a variable, a Secret and a key. */}}
{{- define "docai.secretVariable" }}
- { name: {{ index . 0 }}, valueFrom: { secretKeyRef: { name: {{ index . 1 | quote }}, key: {{ index . 2 | quote }} } } }
{{- end -}}

{{- define "docai.stepList" -}}
{{- join "," . | default "none" -}}
{{- end -}}

{{- define "docai.settingsEnv" -}}
{{- include "docai.stepsEnv" . -}}
{{- include "docai.variables" (dict
  "DOCAI_LOG_LEVEL" .Values.logLevel
  "DOCAI_TABLE_NAME" .Values.tableName
  "DOCAI_MAX_FILE_SIZE" .Values.maxFileSize
  "DOCAI_MAX_PAGES" .Values.maxPages
  "DOCAI_MAX_UNPACKED_SIZE" .Values.maxUnpackedSize
  "DOCAI_INCLUDE_HIDDEN" .Values.includeHidden
  "DOCAI_PAGE_TIMEOUT" .Values.pageTimeoutSeconds
  "DOCAI_LABELS" (ternary "" "/etc/docai/labels/labels.json" (empty .Values.textClassification.labels))
  "DOCAI_FIELDS" (ternary "" "/etc/docai/fields/fields.json" (empty .Values.fieldExtraction.fields))
  "DOCAI_LLM_URL" .Values.fieldExtraction.llm.url
  "DOCAI_LLM_MODEL" .Values.fieldExtraction.llm.model
  "DOCAI_SIGNATURE_MODEL" .Values.signatureDetection.model
  "DOCAI_SIGNATURE_MAX_PAGES" (.Values.signatureDetection.maxPages | default "")
  "DOCAI_TRUST_STORE" (ternary "" "/etc/docai/trust" (empty .Values.signatureDetection.trustStore.existingSecret))
  "DOCAI_EMBEDDING_MODEL" .Values.indexing.model
  "DOCAI_MAX_CHUNKS" .Values.indexing.maxChunks
  "DOCAI_OCR_ENABLE" .Values.ocr.enable
  "DOCAI_OCR_LANGUAGES" (join "," .Values.ocr.languages)) -}}
{{- if .Values.caCertificates.existingSecret -}}
{{- include "docai.variables" (dict "NODE_EXTRA_CA_CERTS" (printf "/etc/docai/ca/%s" .Values.caCertificates.key)) -}}
{{- end -}}
{{- end -}}

{{/* For the pods that hand work to the batched lane, and look at Workflows. */}}
{{- define "docai.laneEnv" -}}
{{- include "docai.variables" (dict
  "DOCAI_LANE" "batched"
  "DOCAI_NAMESPACE" .Release.Namespace
  "DOCAI_BUCKETS" (concat (list .Values.bucket) .Values.extraBuckets | uniq | join ",")
  "DOCAI_WORKFLOW_SELECTOR" (include "docai.workflowLabel" . | replace ": " "=" | replace "\"" "" | replace "\n" ",")) -}}
{{- end -}}

{{- define "docai.clickhouseEnv" -}}
{{- with .Values.clickhouse -}}
{{- include "docai.variables" (dict
  "CLICKHOUSE_URL" .url
  "CLICKHOUSE_DATABASE" .database
  "DOCAI_CLICKHOUSE_CLUSTER" .cluster
  "DOCAI_CLICKHOUSE_MIGRATE" .migrate) -}}
{{- if .existingSecret -}}
{{- include "docai.secretVariable" (list "CLICKHOUSE_USER" .existingSecret .usernameKey) -}}
{{- include "docai.secretVariable" (list "CLICKHOUSE_PASSWORD" .existingSecret .passwordKey) -}}
{{- end -}}
{{- end -}}
{{- end -}}

{{/* Takes a list of paths. JSON's escapes hide the signs that Argo and Kubernetes would evaluate. */}}
{{- define "docai.pathList" -}}
{{- $paths := list -}}
{{- range . }}{{ $paths = append $paths (ternary (int64 .) . (kindIs "float64" .) | toString) }}{{ end -}}
{{- toJson $paths | replace "$" `\u0024` | replace "{" `\u007b` -}}
{{- end -}}

{{- define "docai.s3Env" -}}
{{- range $name, $paths := dict "DOCAI_PREFIXES" .Values.prefixes "DOCAI_EXCLUDE" .Values.exclude -}}
{{- if $paths }}{{ include "docai.variables" (dict $name (include "docai.pathList" $paths)) }}{{ end -}}
{{- end -}}
{{- with .Values.s3 -}}
{{- include "docai.variables" (dict "S3_ENDPOINT" .endpoint) -}}
{{- /* EKS adds the cluster's region only to a container that does not name the variable. */ -}}
{{- with .region }}{{ include "docai.variables" (dict "AWS_REGION" .) }}{{ end -}}
{{- if .existingSecret -}}
{{- include "docai.secretVariable" (list "AWS_ACCESS_KEY_ID" .existingSecret .accessKeyKey) -}}
{{- include "docai.secretVariable" (list "AWS_SECRET_ACCESS_KEY" .existingSecret .secretKeyKey) -}}
{{- end -}}
{{- end -}}
{{- end -}}

{{- define "docai.eventsEnv" -}}
{{- with .Values.events -}}
{{- include "docai.variables" (dict "DOCAI_EVENT_SOURCE" .source) -}}
{{- if eq .source "sqs" }}{{ include "docai.variables" (dict "DOCAI_SQS_QUEUE_URL" .sqs.queueUrl) }}{{ end -}}
{{- end -}}
{{- end -}}

{{/* For the pods that may run any command. */}}
{{- define "docai.fullEnv" -}}
{{- range list "settings" "lane" "clickhouse" "s3" "events" "opensearch" }}{{ include (printf "docai.%sEnv" .) $ }}{{ end -}}
{{- end -}}

{{- define "docai.opensearchEnv" -}}
{{- with .Values.opensearch -}}
{{- if .url -}}
{{- include "docai.variables" (dict "OPENSEARCH_URL" .url) -}}
{{- if .existingSecret -}}
{{- include "docai.secretVariable" (list "OPENSEARCH_USER" .existingSecret .usernameKey) -}}
{{- include "docai.secretVariable" (list "OPENSEARCH_PASSWORD" .existingSecret .passwordKey) -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- end -}}

{{- define "docai.handOffEnv" -}}
{{- with .Values.handOff -}}
{{- if .existingSecret -}}
{{- if .url }}{{ include "docai.variables" (dict "DOCAI_HANDOFF_URL" .url) }}{{ end -}}
{{- if .urlKey }}{{ include "docai.secretVariable" (list "DOCAI_HANDOFF_URL" .existingSecret .urlKey) }}{{ end -}}
{{- include "docai.secretVariable" (list "DOCAI_HANDOFF_SECRET" .existingSecret .secretKey) -}}
{{- end -}}
{{- end -}}
{{- end -}}
