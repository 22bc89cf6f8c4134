{{- /* Renders nothing. Of an install whose pods could only fail, it stops what values.schema.json cannot explain well. */ -}}
{{- include "docai.checkSteps" . -}}
{{- with .Values -}}
{{- if not .bucket }}{{ fail "Set bucket to the name of the bucket whose files are to be processed." }}{{ end -}}
{{- if not (regexMatch "^https?://[^/@]+/?$" .s3.endpoint) }}{{ fail "Set s3.endpoint to a URL with no path and no credentials, such as http://minio.storage.svc:9000." }}{{ end -}}
{{- if and (eq .events.source "listen") (contains ".amazonaws.com" .s3.endpoint) }}{{ fail "events.source=listen works only with MinIO. For AWS, set it to sqs or none: see docs/s3.md." }}{{ end -}}
{{- if and (eq .events.source "listen") (not .s3.existingSecret) }}{{ fail "Set s3.existingSecret to the name of a Secret with the bucket's access key and secret key. To use a role instead, set events.source to sqs or none." }}{{ end -}}
{{- if and (eq .events.source "none") (not .sweep.enable) }}{{ fail "With events.source=none only the sweep finds files, so sweep.enable must be true." }}{{ end -}}
{{- if and (eq .events.source "sqs") (eq .dispatch "per-file") }}{{ fail "events.source=sqs cannot go with dispatch=per-file, which needs a Sensor. Set dispatch to auto or batched." }}{{ end -}}
{{- if not (regexMatch "^https?://[^/@]+/?$" .clickhouse.url) }}{{ fail "Set clickhouse.url to a URL such as http://clickhouse.data.svc:8123. Credentials go in clickhouse.existingSecret, and the database in clickhouse.database." }}{{ end -}}
{{- if not (regexMatch "^[A-Za-z_]\\w{0,99}$" (toString .tableName)) }}{{ fail "tableName must be 1 to 100 letters, digits and underscores, and not start with a digit." }}{{ end -}}
{{- range .textClassification.labels }}{{ if not (and (kindIs "map" .) .name) }}{{ fail "Each of textClassification.labels needs a name." }}{{ end }}{{ end -}}
{{- if not (regexMatch "^(https?://[^@]+)?$" .fieldExtraction.llm.url) }}{{ fail "fieldExtraction.llm.url must be a URL. The key goes in fieldExtraction.existingSecret." }}{{ end -}}
{{- if not (regexMatch "^(https?://[^@?{}$\\s]+)?$" .handOff.url) }}{{ fail "handOff.url must be a URL with no credentials and no query, since every Workflow shows it. Put any other in handOff.existingSecret, and name its key in handOff.urlKey." }}{{ end -}}
{{- if and (or .handOff.url .handOff.urlKey) (not .handOff.existingSecret) }}{{ fail "Set handOff.existingSecret to the name of a Secret with the key that signs the messages." }}{{ end -}}
{{- if and .handOff.existingSecret (eq (empty .handOff.url) (empty .handOff.urlKey)) }}{{ fail "Set either handOff.url or handOff.urlKey." }}{{ end -}}
{{- if and .handOff.existingSecret .networkPolicy.enable .networkPolicy.egress (not .networkPolicy.handOffEgress) }}{{ fail "networkPolicy.egress closes the way to the receiver of hand-offs. Open it with networkPolicy.handOffEgress." }}{{ end -}}
{{- if not (regexMatch "^(https?://[^@]+)?$" .opensearch.url) }}{{ fail "opensearch.url must be a URL. Credentials go in opensearch.existingSecret." }}{{ end -}}
{{- end -}}
