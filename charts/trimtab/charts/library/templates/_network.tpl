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

{{/* Lets a controller reach these of Flux's apps. Call it with `(list . APP...)`. */}}
{{- define "trimtab.fluxNetworkPolicy" -}}
{{- $apps := rest . }}
{{- with first . }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "trimtab.name" . }}-flux
  namespace: {{ .Values.flux.namespace | quote }}
  labels: {{- include "trimtab.labels" . | nindent 4 }}
spec:
  podSelector:
    matchExpressions: [{key: app, operator: In, values: {{ toJson $apps }}}]
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 9090, protocol: TCP}]
      from:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ .Release.Namespace | quote }}}}
          podSelector:
            matchLabels: {{- include "trimtab.selector" . | nindent 14 }}
        # Where Flux has no policies, this one alone must not cut its own controllers off.
        - podSelector: {}
    # Nor may it cut off scraping, or the webhooks that come from outside the cluster.
    - ports: [{port: 8080, protocol: TCP}]
      from: [{namespaceSelector: {}}]
    {{- if has "notification-controller" $apps }}
    - ports: [{port: 9292, protocol: TCP}]
    {{- end }}
{{- end }}
{{- end }}
