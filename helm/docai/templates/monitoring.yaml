{{- $name := include "docai.name" . -}}
{{- with .Values.monitoring }}
{{- if .serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "docai.metadata" (list $ "") | nindent 2 }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  # The web server has the same metrics, so scraping both would count everything twice.
  selector:
    matchLabels:
      {{- include "docai.podLabels" (list $ "controller") | nindent 6 }}
  endpoints:
    - { port: http, path: /metrics, interval: 60s, scrapeTimeout: 30s }
{{- end }}
{{- if .alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "docai.metadata" (list $ "") | nindent 2 }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- $release := printf `namespace="%s",job="%s-controller"` $.Release.Namespace $name }}
  {{- $alerts := $.Files.Get "files/alerts.yaml" | replace "RELEASE" $release | replace "RUNBOOK" .runbookUrl | fromYaml }}
  {{- /* Without events, every change is one that only the sweep finds. */}}
  {{- if eq $.Values.events.source "none" }}
  {{- $group := first $alerts.groups }}
  {{- range $group.rules }}{{ if eq .alert "DocaiEventsMissed" }}{{ $_ := set $group "rules" (without $group.rules .) }}{{ end }}{{ end }}
  {{- end }}
  {{- toYaml $alerts | nindent 2 }}
{{- end }}
{{- if .dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "docai.metadata" (list $ "-dashboard") | nindent 2 }}
    grafana_dashboard: '1'
data:
  docai.json: {{ $.Files.Get "files/dashboard.yaml" | fromYaml | toJson | quote }}
{{- end }}
{{- end }}
