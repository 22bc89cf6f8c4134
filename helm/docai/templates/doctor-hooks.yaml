{{- define "docai.doctorPod" -}}
restartPolicy: Never
serviceAccountName: {{ include "docai.name" . }}-doctor
{{ include "docai.placement" . }}
volumes:
  {{- include "docai.volumes" . | nindent 2 }}
containers:
  - name: doctor
    {{- include "docai.container" (list . .Values.setupSteps.resources) | nindent 4 }}
    command: [docai, doctor{{ if .Values.doctor.probe }}, --probe{{ end }}]
    env:
      {{- include "docai.fullEnv" . | indent 6 }}
      {{- include "docai.handOffEnv" . | indent 6 }}
{{- end -}}

apiVersion: v1
kind: Pod
metadata:
  {{- include "docai.metadata" (list . "-doctor") | nindent 2 }}
  annotations:
    helm.sh/hook: test
spec:
  {{- include "docai.doctorPod" . | nindent 2 }}
{{- if .Values.doctor.postSync }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "docai.metadata" (list . "-doctor") | nindent 2 }}
  annotations:
    argocd.argoproj.io/hook: PostSync
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
    # Helm would else keep it as a plain Job, whose template no upgrade may change.
    helm.sh/hook: post-install,post-upgrade
spec:
  backoffLimit: 0
  template:
    metadata:
      labels:
        {{- include "docai.podLabels" (list . "doctor") | nindent 8 }}
    spec:
      {{- include "docai.doctorPod" . | nindent 6 }}
{{- end }}
