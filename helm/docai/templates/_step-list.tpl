{{/* Which steps there are. "npm run chart" writes the built-in ones to files/steps.yaml, and the value `plugins` adds the user's. */}}

{{/* A JSON list. Each step has the fields of files/steps.yaml, and its own `values`. A plugin also has the `path` of its module. */}}
{{- define "docai.steps" -}}
{{- $steps := list -}}
{{- $last := dict -}}
{{- range .Files.Get "files/steps.yaml" | fromYamlArray -}}
{{- $values := get $.Values .key | default dict -}}
{{- if .takesDefaults }}{{ $values = mergeOverwrite (deepCopy $.Values.stepDefaults) $values }}{{ end -}}
{{- if .isLast }}{{ $last = set . "values" $values }}{{ else }}{{ $steps = append $steps (set . "values" $values) }}{{ end -}}
{{- end -}}
{{- range $name, $given := .Values.plugins -}}
{{- $steps = append $steps (dict
  "name" $name
  "needs" ($given.needs | default list)
  "after" ($given.after | default list)
  "state" (printf "%s-state" $name)
  "template" (printf "plugin-%s-template" $name)
  "uses" (list "clickhouse" "s3")
  "path" ($given.path | default (printf "/etc/docai/plugins/%s.mjs" $name))
  "values" (mergeOverwrite (deepCopy $.Values.stepDefaults) (omit $given "source"))) -}}
{{- end -}}
{{- /* The hand-off is there once it has a Secret. That Secret's keys are named one by one, in docai.handOffEnv. */ -}}
{{- if $last.values.existingSecret -}}
{{- $others := list -}}
{{- range $steps }}{{ $others = append $others .name }}{{ end -}}
{{- $values := set (pick $last.values "deadlineSeconds" "resources") "enable" true -}}
{{- $steps = append $steps (set (set $last "after" $others) "values" $values) -}}
{{- end -}}
{{- toJson $steps -}}
{{- end -}}

{{/*
A JSON list of the steps that may share the pod of a small batch, which is sized as text-extraction's. A step whose parsers
are given more memory keeps its own pod. So does a plugin, so that it sees no other step's Secret.
*/}}
{{- define "docai.stepsInOnePod" -}}
{{- $room := include "docai.bytes" .Values.textExtraction.parserMemory | int64 -}}
{{- $steps := list -}}
{{- range include "docai.steps" . | fromJsonArray -}}
{{- $fits := le (.values.parserMemory | default "1" | include "docai.bytes" | int64) $room -}}
{{- if and .values.enable $fits (not .path) }}{{ $steps = append $steps . }}{{ end -}}
{{- end -}}
{{- toJson $steps -}}
{{- end -}}

{{/* A JSON map from a file's name to the code of a plugin that the values hold. */}}
{{- define "docai.pluginSources" -}}
{{- $files := dict -}}
{{- range $name, $given := .Values.plugins }}{{ with $given.source }}{{ $_ := set $files (printf "%s.mjs" $name) . }}{{ end }}{{ end -}}
{{- toJson $files -}}
{{- end -}}

{{/* The variables that tell a pod which steps there are, and which of them are on. */}}
{{- define "docai.stepsEnv" -}}
{{- $enabled := list -}}
{{- $plugins := list -}}
{{- range include "docai.steps" . | fromJsonArray -}}
{{- if .values.enable }}{{ $enabled = append $enabled .name }}{{ end -}}
{{- if .path }}{{ $plugins = append $plugins (pick . "name" "needs" "after" "path") }}{{ end -}}
{{- end -}}
{{- include "docai.variables" (dict "DOCAI_ENABLED_STEPS" (include "docai.stepList" $enabled)) -}}
{{- with $plugins }}{{ include "docai.variables" (dict "DOCAI_DECLARED_PLUGINS" (toJson .)) }}{{ end -}}
{{- end -}}

{{/*
A task's `depends`. Takes the step, the names of the steps that the DAG has, and the task that all steps follow.
A bare name also holds for a task that was skipped because an earlier run did it. A step in `after` may end in any way.
*/}}
{{- define "docai.depends" -}}
{{- $step := index . 0 -}}
{{- $present := index . 1 -}}
{{- $terms := list -}}
{{- range $step.needs }}{{ if has . $present }}{{ $terms = append $terms . }}{{ end }}{{ end -}}
{{- $terms = $terms | default (list (index . 2)) -}}
{{- range $step.after -}}
{{- if has . $present }}{{ $terms = append $terms (replace "TASK" . "(TASK.Succeeded || TASK.Skipped || TASK.Failed || TASK.Errored || TASK.Omitted)") }}{{ end -}}
{{- end -}}
{{- join " && " $terms -}}
{{- end -}}

{{/* Stops an install whose steps Argo or the pods would refuse only later. */}}
{{- define "docai.checkSteps" -}}
{{- $steps := include "docai.steps" . | fromJsonArray -}}
{{- $names := list -}}
{{- $states := list -}}
{{- range $steps -}}
{{- if or (has .state $states) (has .name (concat $names (list "extract-minio-data" "check-database" "create-or-find-row" "all" "none" "batch" "together" "constructor"))) -}}
{{- fail (printf "The name of plugins.%s is taken by docai itself." .name) -}}
{{- end -}}
{{- $names = append $names .name -}}
{{- $states = append $states .state -}}
{{- end -}}
{{- if hasKey .Values.plugins "hand-off" }}{{ fail "The name of plugins.hand-off is taken by docai itself." }}{{ end -}}
{{- range $name, $given := .Values.plugins -}}
{{- if eq (empty $given.source) (empty $given.path) }}{{ fail (printf "Give plugins.%s either source, its code, or path, a module in your own image." $name) }}{{ end -}}
{{- range concat ($given.needs | default list) ($given.after | default list) -}}
{{- if not (has . $names) }}{{ fail (printf "plugins.%s waits for %s, which is no step. The steps are %s." $name . (join ", " $names)) }}{{ end -}}
{{- end -}}
{{- end -}}
{{- range .Values.controller.monitoredTasks -}}
{{- if not (has . (append $names "all")) }}{{ fail (printf "controller.monitoredTasks has %s, which is no step. The steps are %s." . (join ", " $names)) }}{{ end -}}
{{- end -}}
{{- /* Each round places the steps whose predecessors are placed. Those that are left wait for each other. */ -}}
{{- $placed := list -}}
{{- range $steps }}{{ range $steps -}}
{{- $isFree := not (has .name $placed) -}}
{{- range concat .needs .after }}{{ $isFree = and $isFree (has . $placed) }}{{ end -}}
{{- if $isFree }}{{ $placed = append $placed .name }}{{ end -}}
{{- end }}{{ end -}}
{{- range $names }}{{ if not (has . $placed) }}{{ fail (printf "plugins.%s can never run, since steps wait for each other in a cycle." .) }}{{ end }}{{ end -}}
{{- end -}}
