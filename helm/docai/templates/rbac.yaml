{{- $seen := dict "workflowtemplates" (list "list") "eventsources" (list "list") "sensors" (list "list") -}}
{{- /* The controller patches only status.message, but Workflows have no status subresource to limit it to. */ -}}
{{- $accounts := dict
  "steps" (dict "workflowtaskresults" (list "create" "patch"))
  "sweep" (dict "workflowtaskresults" (list "create" "patch") "workflows" (list "list"))
  "sensor" (dict "workflows" (list "create"))
  "doctor" $seen
  "controller" (merge (dict "workflows" (list "create" "list" "watch" "patch")) $seen) -}}
{{- if not (include "docai.usesArgoEvents" .) }}{{ $_ := unset $accounts "sensor" }}{{ end -}}
{{- if .Values.web.enable }}{{ $_ := set $accounts "web" dict }}{{ end -}}
{{- range $account, $rules := $accounts }}
{{- $own := get $.Values.serviceAccounts.annotationsOf $account | default dict }}
{{- $identity := ternary dict (merge dict $own $.Values.serviceAccounts.annotations) (eq $account "sensor") }}
{{ include "docai.account" (dict "root" $ "account" $account "rules" $rules "identity" $identity) }}
{{- end }}
