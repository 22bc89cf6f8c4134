{{/* Turns a size such as 200MiB, 3Gi, 1.5 gb or 209715200 into bytes. */}}
{{- define "docai.bytes" -}}
{{- $size := toString . | lower | nospace | trimSuffix "b" -}}
{{- $amount := regexFind `^\d+(\.\d+)?(e\+?\d+)?` $size -}}
{{- $units := dict "" 1 "k" 1e3 "m" 1e6 "g" 1e9 "t" 1e12 "ki" 1024 "mi" 1048576 "gi" 1073741824 "ti" 1099511627776 -}}
{{- $unit := get $units (trimPrefix $amount $size) -}}
{{- if not (and $amount $unit) }}{{ fail (printf "%v is not a size such as 200MiB." .) }}{{ end -}}
{{- mulf $amount $unit | int64 -}}
{{- end -}}

{{/*
The resources of a pod that runs parsers. Takes the root, the given resources, the number of parsers, the memory of one, and the pod's name.
Beside each parser the pod holds its file twice, and 624 MiB are for the main process, so that the defaults give 3 GiB.
A limit that the user sets is kept. With one parser, a pod that dies of it blames the right file. With several it would not, so they must fit.
*/}}
{{- define "docai.parserResources" -}}
{{- $resources := deepCopy (index . 1) -}}
{{- $jobs := index . 2 | int -}}
{{- $parsers := include "docai.bytes" (index . 3) | mul $jobs -}}
{{- $files := include "docai.bytes" (first .).Values.maxFileSize | mul $jobs 2 -}}
{{- $needed := printf "%dMi" (div (add $parsers $files) 1048576 | add 624) -}}
{{- $limits := $resources.limits | default dict -}}
{{- if not $limits.memory -}}
{{- $_ := set $resources "limits" (set $limits "memory" $needed) -}}
{{- else if and (gt $jobs 1) (ge $parsers (include "docai.bytes" $limits.memory | int64)) -}}
{{- fail (printf "%d parsers of %v do not fit the memory limit %v of the %s pod. Remove the limit, raise it to %s, or lower jobs or parserMemory." $jobs (index . 3) $limits.memory (last .) $needed) -}}
{{- end -}}
{{- toYaml $resources -}}
{{- end -}}
