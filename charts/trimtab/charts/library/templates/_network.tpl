{{- define "trimtab.network" -}}
{{- $own := last . }}
{{- with first . }}
---
apiVersion: v1
kind: Service
{{ include "trimtab.metadata" . }}
spec:
  selector: {{- include "trimtab.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 8081, protocol: TCP}
    {{- if not $own.ownService }}
    {{- range $own.ports }}
    - {{ toJson . }}
    {{- end }}
    {{- end }}
{{- if .Values.global.networkPolicies.enabled }}
---
# Egress stays open: resources name the stores, sources and databases that a controller has to reach.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "trimtab.metadata" . }}
spec:
  podSelector:
    matchLabels: {{- include "trimtab.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8081, protocol: TCP}]
      {{- with .Values.global.networkPolicies.metricsFrom }}
      from:
        # For `helm test`.
        - podSelector: {matchLabels: {app.kubernetes.io/part-of: trimtab}}
        {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- with $own.ports }}
    - ports:
        {{- range . }}
        - {port: {{ .port }}, protocol: {{ .protocol }}}
        {{- end }}
      {{- with $own.portsFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}
{{- end }}
