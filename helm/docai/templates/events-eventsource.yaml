{{- if include "docai.usesArgoEvents" . -}}
apiVersion: argoproj.io/v1alpha1
kind: EventSource
metadata:
  {{- include "docai.metadata" (list . "") | nindent 2 }}
spec:
  eventBusName: {{ include "docai.eventBusName" . }}
  template:
    {{- include "docai.eventsPod" (list . "eventsource") | nindent 4 }}
  {{- if eq .Values.events.source "listen" }}
  {{- $endpoint := urlParse .Values.s3.endpoint }}
  minio:
    {{- range $bucket, $suffix := include "docai.buckets" . | fromYaml }}
    bucket{{ $suffix }}:
      endpoint: {{ quote $endpoint.host }}
      insecure: {{ eq $endpoint.scheme "http" }}
      bucket: { name: {{ quote $bucket }} }
      # Not s3:ObjectCreated:*, which also fires when an object is tagged.
      events:
        - s3:ObjectCreated:Put
        - s3:ObjectCreated:Post
        - s3:ObjectCreated:Copy
        - s3:ObjectCreated:CompleteMultipartUpload
        - s3:ObjectRemoved:*
      {{- with $.Values.s3 }}
      accessKey: { name: {{ quote .existingSecret }}, key: {{ quote .accessKeyKey }} }
      secretKey: { name: {{ quote .existingSecret }}, key: {{ quote .secretKeyKey }} }
      {{- end }}
      {{- if and $.Values.caCertificates.existingSecret (eq $endpoint.scheme "https") }}
      caCertificate: { name: {{ quote $.Values.caCertificates.existingSecret }}, key: {{ quote $.Values.caCertificates.key }} }
      {{- end }}
    {{- end }}
  {{- else }}
  {{- with .Values.events.webhook }}
  service:
    ports:
      - { port: {{ int .port }}, targetPort: {{ int .port }} }
  webhook:
    bucket:
      port: {{ int .port | quote }}
      endpoint: /minio
      method: POST
      authSecret: { name: {{ quote .existingSecret }}, key: {{ quote .tokenKey }} }
  {{- end }}
  {{- end }}
{{- end }}
