{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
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
