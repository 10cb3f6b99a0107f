{{- define "trimtab.redisSecret" -}}
{{- $redis := .Values.global.redis -}}
{{ $redis.existingSecret | default (ternary (print .Release.Name "-redis") "" $redis.bundled) }}
{{- end }}

{{- define "trimtab.redisEnv" -}}
{{- $redis := .Values.global.redis }}
{{- if and $redis.url (not (regexMatch "^rediss?://([^:@/]+@)?[^@]+$" $redis.url)) }}
{{- fail "global.redis.url must be redis://HOST:PORT or rediss://HOST:PORT, with an optional USER@. Put the password in global.redis.existingSecret." }}
{{- end }}
{{- if and $redis.bundled $redis.url }}
{{- fail "global.redis.url names a Redis of your own: also set global.redis.bundled to false." }}
{{- end }}
{{- if and ($redis.sentinel).master (not $redis.url) }}
{{- fail "global.redis.sentinel is for a Redis of your own: set global.redis.url to a Sentinel's address, and global.redis.bundled to false." }}
{{- end }}
{{- if or $redis.bundled $redis.url }}
- name: REDIS_URL
  value: {{ $redis.url | default (printf "redis://%s-redis.%s.svc:6379" .Release.Name .Release.Namespace) | quote }}
{{- with include "trimtab.redisSecret" . }}
- name: REDIS_PASSWORD
  valueFrom: {secretKeyRef: {name: {{ quote . }}, key: password}}
{{- end }}
{{- include "trimtab.sentinelEnv" $redis }}
{{- if $redis.caSecret }}
- {name: NODE_EXTRA_CA_CERTS, value: /etc/redis-ca/ca.crt}
{{- end }}
{{- end }}
{{- end }}

{{/* After `helm upgrade --reuse-values` from a version without it, the block `sentinel` is missing. */}}
{{- define "trimtab.sentinelEnv" -}}
{{- if (.sentinel).master }}
- {name: REDIS_SENTINEL_MASTER, value: {{ include "trimtab.setting" .sentinel.master }}}
{{- with .sentinel.addresses }}
- {name: REDIS_SENTINEL_ADDRESSES, value: {{ include "trimtab.setting" . }}}
{{- end }}
{{- with .sentinel.username }}
- {name: REDIS_SENTINEL_USERNAME, value: {{ include "trimtab.setting" . }}}
{{- end }}
{{- with .sentinel.existingSecret }}
- name: REDIS_SENTINEL_PASSWORD
  valueFrom: {secretKeyRef: {name: {{ quote . }}, key: password}}
{{- end }}
{{- end }}
{{- end }}

{{/* Kubernetes would expand $(NAME) in a value, and $$ keeps it text. */}}
{{- define "trimtab.setting" -}}
{{- $text := toJson . -}}
{{- if kindIs "string" . }}{{ $text = . }}{{ else if kindIs "slice" . }}{{ $text = join "," . }}{{ end -}}
{{ $text | replace "$" "$$" | toJson }}
{{- end }}

{{- define "trimtab.envFromValues" -}}
- {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
- {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
- {name: SCALING, value: {{ .Values.scaling }}}
- {name: LOG_LEVEL, value: {{ .Values.logLevel }}}
{{- if and .Values.global.openshift (not (hasKey (.Values.settings | default dict) "OPENSHIFT")) }}
- {name: OPENSHIFT, value: "true"}
{{- end }}
{{- include "trimtab.redisEnv" . }}
{{- range $name, $value := .Values.settings }}
- {name: {{ $name }}, value: {{ include "trimtab.setting" $value }}}
{{- end }}
{{- end }}

{{/* Server-side apply refuses a name that is there twice. A controller's own variable replaces a global one. */}}
{{- define "trimtab.env" -}}
{{- $ofChart := last . | default list }}
{{- with $chart := first . }}
{{- $taken := dict }}
{{- range concat (include "trimtab.envFromValues" . | fromYamlArray) $ofChart }}
{{- $_ := set $taken .name true }}
- {{ toJson . }}
{{- end }}
{{- range concat .Values.global.env .Values.env }}
{{- if hasKey $taken .name }}
{{- fail (printf "%s is in `env`, but the chart already sets it for %s. Use the value that is meant for it." .name $chart.Chart.Name) }}
{{- end }}
{{- end }}
{{- $own := dict }}
{{- range .Values.env }}{{ $_ := set $own .name true }}{{ end }}
{{- range .Values.global.env }}
{{- if not (hasKey $own .name) }}
- {{ toJson . }}
{{- end }}
{{- end }}
{{- range .Values.env }}
- {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}
