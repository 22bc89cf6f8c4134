{{- $name := include "docai.name" . -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "docai.metadata" (list . "-controller") | nindent 2 }}
spec:
  # No leader election: the writes converge, so two may overlap during a rollout.
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ quote .Release.Name }}
      app.kubernetes.io/component: controller
  template:
    metadata:
      labels:
        {{- include "docai.labels" . | nindent 8 }}
        app.kubernetes.io/component: controller
    spec:
      serviceAccountName: {{ $name }}-controller
      securityContext:
        {{- include "docai.podSecurity" . | nindent 8 }}
      volumes:
        {{- include "docai.volumes" . | nindent 8 }}
      containers:
        - name: controller
          {{- include "docai.image" . | nindent 10 }}
          command: [docai, controller]
          env:
            {{- include "docai.settingsEnv" . | indent 12 }}
            {{- include "docai.clickhouseEnv" . | indent 12 }}
            {{- include "docai.variables" (dict
              "DOCAI_NAMESPACE" .Release.Namespace
              "DOCAI_WORKFLOW_SELECTOR" (printf "docai/release=%s" $name)
              "DOCAI_MONITORED_TASKS" (include "docai.stepList" .Values.controller.monitoredTasks)) | indent 12 }}
          ports:
            - { name: health, containerPort: 8080 }
          startupProbe:
            httpGet: { path: /healthz, port: health }
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: { path: /healthz, port: health }
            periodSeconds: 20
            timeoutSeconds: 10
          readinessProbe:
            httpGet: { path: /readyz, port: health }
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.controller.resources | nindent 12 }}
          securityContext:
            {{- include "docai.containerSecurity" . | nindent 12 }}
          volumeMounts:
            {{- include "docai.volumeMounts" . | nindent 12 }}
