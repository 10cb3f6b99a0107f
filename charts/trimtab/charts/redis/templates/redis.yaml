{{- if .Chart.IsRoot }}
{{- fail "This is a part of the chart trimtab. Install that, and switch off what you do not need." }}
{{- else }}
{{- if not (regexMatch "^[0-9]+[kKmMgG][bB]?$" (toString .Values.maxMemory)) }}
{{- fail "redis.maxMemory must be a whole number with kb, mb or gb, such as 192mb." }}
{{- end }}
{{- $name := include "trimtab.name" . }}
{{- if not .Values.global.redis.existingSecret }}
apiVersion: v1
kind: Secret
{{ include "trimtab.metadata" . }}
data:
  password: {{ dig "data" "password" (randAlphaNum 32 | b64enc) (lookup "v1" "Secret" .Release.Namespace $name) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "trimtab.metadata" . }}
spec:
  replicas: 1
  # Two at once would each hold half of a conversation.
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "trimtab.selector" . | nindent 6 }}
  template:
    {{- include "trimtab.podMetadata" . | nindent 4 }}
    spec:
      automountServiceAccountToken: false
      {{- include "trimtab.pod" . | nindent 6 }}
      containers:
        - name: redis
          {{- include "trimtab.container" . | nindent 10 }}
          command:
            - sh
            - -ec
            # As a hash, a password of any characters needs no quoting. Events are hints, so nothing is saved.
            - |
              hash=`printf %s "$PASSWORD" | sha256sum | cut -c1-64`
              exec redis-server - <<END
              user default on #$hash ~* &* +@all
              save ""
              maxmemory {{ .Values.maxMemory }}
              maxmemory-policy noeviction
              END
          env:
            - name: PASSWORD
              valueFrom: {secretKeyRef: {name: {{ include "trimtab.redisSecret" . | quote }}, key: password}}
          ports: [{name: redis, containerPort: 6379}]
          readinessProbe: {tcpSocket: {port: redis}, periodSeconds: 2, timeoutSeconds: 5}
---
apiVersion: v1
kind: Service
{{ include "trimtab.metadata" . }}
spec:
  selector: {{- include "trimtab.selector" . | nindent 4 }}
  ports: [{name: redis, port: 6379}]
{{- if .Values.global.networkPolicies.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "trimtab.metadata" . }}
spec:
  podSelector:
    matchLabels: {{- include "trimtab.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 6379, protocol: TCP}]
      from:
        - podSelector:
            matchLabels: {app.kubernetes.io/part-of: trimtab, app.kubernetes.io/instance: {{ .Release.Name | quote }}}
{{- end }}
{{- end }}
