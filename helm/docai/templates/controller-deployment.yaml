{{- $name := include "docai.name" . -}}
{{- $sharing := list -}}
{{- range include "docai.stepsInOnePod" . | fromJsonArray }}{{ $sharing = append $sharing .name }}{{ end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "docai.metadata" (list . "-controller") | nindent 2 }}
spec:
  # No leader election. Two at once would do no harm, but might cut the same files into two batches.
  replicas: 1
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } }
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ quote .Release.Name }}
      app.kubernetes.io/component: controller
  template:
    metadata:
      labels:
        {{- include "docai.labels" . | nindent 8 }}
        app.kubernetes.io/component: controller
        docai/role: controller
      {{- with include "docai.pluginSources" . | fromJson }}
      # New code restarts the pod, so that a backfill in it sees the plugin's new version at once.
      annotations: { docai/plugins: {{ toJson . | sha256sum | quote }} }
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}-controller
      {{- include "docai.placement" . | nindent 6 }}
      volumes:
        {{- include "docai.volumes" . | nindent 8 }}
      containers:
        - name: controller
          {{- include "docai.container" (list . .Values.controller.resources) | nindent 10 }}
          command: [docai, controller]
          env:
            {{- include "docai.fullEnv" . | indent 12 }}
            {{- if include "docai.postsEvents" . }}
            - { name: DOCAI_EVENTS_TOKEN, valueFrom: { secretKeyRef: {{ include "docai.eventsToken" . }} } }
            {{- end }}
            {{- include "docai.variables" (dict
              "DOCAI_FILE_TEMPLATE" (ternary $name "" (eq .Values.dispatch "auto"))
              "DOCAI_MAX_FILE_WORKFLOWS" .Values.workflows.maxConcurrent
              "DOCAI_ONE_POD_FILES" .Values.batches.onePodFiles
              "DOCAI_ONE_POD_STEPS" (include "docai.stepList" $sharing)
              "DOCAI_BATCH_TEMPLATE" (printf "%s-batch" $name)
              "DOCAI_BATCH_FILES" .Values.batches.maxFiles
              "DOCAI_BATCH_SIZE" .Values.batches.maxSize
              "DOCAI_BATCH_SCANS" .Values.batches.maxScans
              "DOCAI_BATCH_GATHER" .Values.batches.gatherSeconds
              "DOCAI_MAX_BATCHES" .Values.batches.maxConcurrent
              "DOCAI_MONITORED_TASKS" (include "docai.stepList" .Values.controller.monitoredTasks)) | indent 12 }}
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
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
