{{- if and (not .Chart.IsRoot) .Values.flux.networkPolicy }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "trimtab.name" . }}-flux
  namespace: {{ .Values.flux.namespace | quote }}
  labels: {{- include "trimtab.labels" . | nindent 4 }}
spec:
  podSelector:
    matchExpressions: [{key: app, operator: In, values: [source-controller, notification-controller]}]
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 9090, protocol: TCP}]
      from:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ .Release.Namespace | quote }}}}
          podSelector:
            matchLabels: {{- include "trimtab.selector" . | nindent 14 }}
        # Where Flux has no policies, this one alone must not cut its own controllers off.
        - podSelector: {}
{{- end }}
