{{- with .Values.monitoring.prometheusRule }}
{{- if .enabled }}
{{- $options := . }}
{{- $alerts := (first ($.Files.Get "alerts.yaml" | fromYaml).groups).rules }}
{{- $names := list }}
{{- range $alerts }}{{ $names = append $names .alert }}{{ end }}
{{- range .without }}
{{- if not (has . $names) }}
{{- fail (printf "monitoring.prometheusRule.without names %v, but the alerts are: %s." . (join ", " $names)) }}
{{- end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $.Release.Name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- merge (include "trimtab.labels" $ | fromYaml) .labels | toYaml | nindent 4 }}
spec:
  groups:
    - name: trimtab
      rules:
        {{- range $name, $chart := $.Subcharts }}
        {{- if $chart.Values.enabled }}
        - record: trimtab:controller:installed
          expr: vector(1)
          labels: {namespace: {{ $.Release.Namespace | quote }}, job: {{ $name }}}
        {{- end }}
        {{- end }}
        {{- range $alerts }}
        {{- if not (has .alert $options.without) }}
        {{- $_ := set .annotations "runbook_url" (replace "docs/runbook.md" $options.runbookUrl .annotations.runbook_url) }}
        - {{ toJson . }}
        {{- end }}
        {{- end }}
{{- end }}
{{- end }}
