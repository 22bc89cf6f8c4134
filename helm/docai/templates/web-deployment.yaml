{{- if .Values.web.enable -}}
{{- $parserMemory := .Values.textExtraction.parserMemory -}}
{{- $resources := include "docai.parserResources" (list . .Values.web.resources .Values.web.jobs $parserMemory "web") | fromYaml -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "docai.metadata" (list . "-web") | nindent 2 }}
spec:
  # Two would work, but could each accept the same bytes at the same moment.
  replicas: 1
  selector:
    matchLabels:
      {{- include "docai.podLabels" (list . "web") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "docai.labels" . | nindent 8 }}
        docai/role: web
    spec:
      serviceAccountName: {{ include "docai.name" . }}-web
      automountServiceAccountToken: false
      {{- include "docai.placement" . | nindent 6 }}
      volumes:
        {{- include "docai.volumes" . | nindent 8 }}
      containers:
        - name: web
          {{- include "docai.container" (list . $resources) | nindent 10 }}
          command: [docai, serve, --host=0.0.0.0, --port=8080, --data-dir=/tmp/docai]
          env:
            {{- include "docai.fullEnv" . | indent 12 }}
            {{- with .Values.web }}
            {{- include "docai.variables" (dict "DOCAI_JOBS" .jobs "DOCAI_PARSER_MEMORY" $parserMemory) | indent 12 }}
            {{- include "docai.variables" (dict "DOCAI_AUTH_PROXY" .authProxy "DOCAI_UPLOAD_PREFIX" (.uploadPrefix | default "/")) | indent 12 }}
            {{- if .userHeader }}
            {{- if not .authProxy }}{{ fail "web.userHeader needs web.authProxy=true: without a proxy, anyone could send that header." }}{{ end }}
            {{- include "docai.variables" (dict "DOCAI_USER_HEADER" .userHeader) | indent 12 }}
            {{- end }}
            {{- if .existingSecret }}
            {{- include "docai.secretVariable" (list "DOCAI_API_TOKEN" .existingSecret .tokenKey) | indent 12 }}
            {{- if .readTokenKey }}{{ include "docai.secretVariable" (list "DOCAI_API_READ_TOKEN" .existingSecret .readTokenKey) | indent 12 }}{{ end }}
            {{- end }}
            {{- end }}
          ports:
            - { name: http, containerPort: 8080 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 20
            timeoutSeconds: 10
{{- end }}
