{{- with .Values.monitoring.dashboards }}
{{- $dashboards := . }}
{{- range $path, $_ := $.Files.Glob "dashboards/*.json" }}
{{- $name := base $path | trimSuffix ".json" }}
{{- if and $dashboards.enabled (or (eq $name "overview") (hasKey $.Subcharts $name)) }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $.Release.Name }}-dashboard-{{ $name }}
  namespace: {{ $dashboards.namespace | default $.Release.Namespace | quote }}
  labels: {{- merge (include "trimtab.labels" $ | fromYaml) $dashboards.labels | toYaml | nindent 4 }}
  annotations: {{ toJson $dashboards.annotations }}
data:
  {{- /* Grafana's sidecar puts the keys of all ConfigMaps into one folder. */}}
  trimtab-{{ $name }}.json: {{ $.Files.Get $path | fromJson | toJson | quote }}
{{- end }}
{{- end }}
{{- end }}
