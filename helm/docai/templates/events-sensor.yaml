{{- if include "docai.usesArgoEvents" . -}}
{{- $name := include "docai.name" . -}}
{{- $listens := eq .Values.events.source "listen" -}}
{{- $buckets := include "docai.buckets" . | fromYaml -}}
{{- /* Each bucket is listened to apart, and one webhook serves all. */ -}}
{{- $suffixes := ternary (values $buckets | sortAlpha) (list "") $listens -}}
{{- $record := ternary "notification.0" "body.Records.0" $listens -}}

{{- /* The rest are templates for Argo Events, which has Helm's syntax and functions. */ -}}
{{- $records := ternary ".Input.notification" ".Input.body.Records" $listens -}}

{{- /* Only what the steps read: a webhook's header holds the token, and a record the uploader's key and address. */ -}}
{{- $slim := `{{ $all := list }}{{ range RECORDS }}{{ $all = append $all (dict "eventName" .eventName "s3" (dict "bucket" (pick .s3.bucket "name") "object" (pick .s3.object "key" "eTag"))) }}{{ end }}` | replace "RECORDS" $records -}}
{{- $envelope := ternary `dict "notification" $all` `dict "body" (dict "Records" $all)` $listens -}}
{{- $minioData := printf `%s{{ %s | toJson | b64enc }}` $slim $envelope -}}

{{- /* For people to read. A webhook's key is form-encoded, and urlParse is the only decoder at hand. */ -}}
{{- $key := printf `(first %s).s3.object.key` $records -}}
{{- if not $listens }}{{ $key = printf `(printf "http://host/%%s" (%s | replace "+" "%%20") | urlParse).path | trimPrefix "/"` $key }}{{ end -}}
{{- /* No brace or dollar gets through: Argo and Kubernetes would evaluate them. */ -}}
{{- $shownKey := printf `{{ regexReplaceAll "[^\\pL\\pN\\pM ._/+%%,()=@#-]" (%s) "?" }}` $key -}}
{{- $namePrefix := printf `{{ regexReplaceAll "[^a-z0-9]+" (%s | base | lower | printf "%s-%%s") "-" | trunc 56 | trimSuffix "-" }}-` $key $name -}}

apiVersion: argoproj.io/v1alpha1
kind: Sensor
metadata:
  {{- include "docai.metadata" (list . "") | nindent 2 }}
spec:
  eventBusName: {{ include "docai.eventBusName" . }}
  template:
    serviceAccountName: {{ $name }}-sensor
    {{- include "docai.eventsPod" (list . "sensor") | nindent 4 }}
  dependencies:
    # Any change to a dependency makes Argo Events drop the events that wait for it.
    {{- range $suffix := $suffixes }}
    - name: event{{ $suffix }}
      eventSourceName: {{ $name }}
      eventName: bucket{{ $suffix }}
      filters:
        data:
          - path: {{ $record }}.eventName
            type: string
            value: ['^(s3:)?(ObjectCreated:(Put|Post|Copy|CompleteMultipartUpload)|ObjectRemoved:.*)$']
          - path: {{ $record }}.s3.bucket.name
            type: string
            value:
              {{- range $bucket, $own := $buckets }}
              {{- if or (not $listens) (eq $own $suffix) }}
              - {{ printf "^%s$" (regexQuoteMeta $bucket) | quote }}
              {{- end }}
              {{- end }}
    {{- end }}
  triggers:
    {{- range $suffix := $suffixes }}
    - atLeastOnce: true
      # Ten minutes or more, to outlast a restart of the API server or of the controller. All later events wait, so the pause does not grow.
      retryStrategy: { steps: 300, duration: 2s, factor: 1 }
      template:
        # The same for both: a new name would make Argo Events drop the events that wait.
        name: workflow{{ $suffix }}
        conditions: event{{ $suffix }}
        {{- if include "docai.postsEvents" $ }}
        http:
          url: http://{{ $name }}-controller.{{ $.Release.Namespace }}.svc:8080/events
          method: POST
          # Argo Events writes this back. Without it the triggers become its own, and `helm upgrade` meets a conflict.
          host: ''
          timeout: 120
          payload:
            - dest: minio_data
              src: { dependencyName: event{{ $suffix }}, dataTemplate: {{ quote $minioData }} }
          secureHeaders:
            - name: X-Docai-Token
              valueFrom: { secretKeyRef: {{ include "docai.eventsToken" $ }} }
      # Without it, any answer counts as delivered.
      policy: { status: { allow: [202] } }
        {{- else }}
        k8s:
          operation: create
          parameters:
            - dest: metadata.generateName
              src: { dependencyName: event{{ $suffix }}, dataTemplate: {{ quote $namePrefix }}, value: {{ $name }}- }
            - dest: spec.arguments.parameters.0.value
              src: { dependencyName: event{{ $suffix }}, dataTemplate: {{ quote $shownKey }}, value: '?' }
            - dest: spec.arguments.parameters.1.value
              src: { dependencyName: event{{ $suffix }}, dataTemplate: {{ quote $minioData }} }
          source:
            resource:
              apiVersion: argoproj.io/v1alpha1
              kind: Workflow
              metadata:
                generateName: {{ $name }}-
                labels:
                  {{- include "docai.workflowLabel" $ | nindent 18 }}
              spec:
                workflowTemplateRef: { name: {{ $name }} }
                arguments:
                  parameters:
                    - name: file
                    - name: minio_data
                    - { name: table_name, value: {{ quote $.Values.tableName }} }
        {{- end }}
    {{- end }}
{{- end }}
