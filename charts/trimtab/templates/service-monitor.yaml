{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
{{- if and .interval (not (regexMatch "^([0-9]+(h|m|s))+$" .interval)) }}
{{- fail "monitoring.serviceMonitor.interval must be a duration in h, m or s, such as 30s or 1m30s." }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $.Release.Name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- merge (include "trimtab.labels" $ | fromYaml) .labels | toYaml | nindent 4 }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/part-of: trimtab
      app.kubernetes.io/instance: {{ $.Release.Name | quote }}
  endpoints:
    - port: metrics
      interval: {{ .interval | quote }}
      relabelings:
        # The operator's own `endpoint` would push aside that of the HTTP APIs' metrics.
        - {action: labeldrop, regex: endpoint}
{{- end }}
{{- end }}
