{{- /* Renders nothing. Of an install whose pods could only fail, it stops what values.schema.json cannot explain well. */ -}}
{{- include "docai.checkSteps" . -}}
{{- with .Values -}}
{{- if not .bucket }}{{ fail "Set bucket to the name of the bucket whose files are to be processed." }}{{ end -}}
{{- if not (regexMatch "^https?://[^/@]+/?$" .s3.endpoint) }}{{ fail "Set s3.endpoint to a URL with no path and no credentials, such as http://minio.storage.svc:9000." }}{{ end -}}
{{- if not .s3.existingSecret }}{{ fail "Set s3.existingSecret to the name of a Secret with the bucket's access key and secret key." }}{{ end -}}
{{- if not (regexMatch "^https?://[^/@]+/?$" .clickhouse.url) }}{{ fail "Set clickhouse.url to a URL such as http://clickhouse.data.svc:8123. Credentials go in clickhouse.existingSecret, and the database in clickhouse.database." }}{{ end -}}
{{- if not (regexMatch "^[A-Za-z_]\\w{0,99}$" (toString .tableName)) }}{{ fail "tableName must be 1 to 100 letters, digits and underscores, and not start with a digit." }}{{ end -}}
{{- range .textClassification.labels }}{{ if not (and (kindIs "map" .) .name) }}{{ fail "Each of textClassification.labels needs a name." }}{{ end }}{{ end -}}
{{- if not (regexMatch "^(https?://[^@]+)?$" .fieldExtraction.llm.url) }}{{ fail "fieldExtraction.llm.url must be a URL. The key goes in fieldExtraction.existingSecret." }}{{ end -}}
{{- if not (regexMatch "^(https?://[^@]+)?$" .opensearch.url) }}{{ fail "opensearch.url must be a URL. Credentials go in opensearch.existingSecret." }}{{ end -}}
{{- end -}}
