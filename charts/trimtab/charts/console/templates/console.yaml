{{- /* After `helm upgrade --reuse-values` from a version without the console, Helm finds no condition and renders this. */}}
{{- if and (not .Chart.IsRoot) .Values.enabled }}
{{- $url := urlParse .Values.url }}
{{- if and (or .Values.url .Values.oidc.issuer .Values.ingress.enabled) (not (regexMatch "^https?://[^/]+/?$" .Values.url)) }}
{{- fail "console.url must say where browsers reach the console, such as https://console.example.com, with no path." }}
{{- end }}
{{- if and .Values.oidc.issuer (not .Values.oidc.clientId) }}
{{- fail "console.oidc.issuer needs console.oidc.clientId." }}
{{- end }}
{{- if and .Values.ingress.enabled (ne $url.scheme "https") }}
{{- fail "console.ingress needs an https:// console.url, since users' tokens pass through it." }}
{{- end }}
{{- $settings := dict "LOG_LEVEL" .Values.logLevel "PUBLIC_URL" .Values.url "TOKEN_LOGIN" .Values.tokenLogin "NAMESPACES" .Values.namespaces }}
{{- $settings = merge $settings (dict "OIDC_ISSUER" .Values.oidc.issuer "OIDC_CLIENT_ID" .Values.oidc.clientId "OIDC_SCOPES" .Values.oidc.scopes) }}
{{- $settings = merge $settings (dict "OIDC_PARAMETERS" .Values.oidc.parameters "OIDC_CLIENT_AUTH" .Values.oidc.clientAuth) }}
apiVersion: apps/v1
kind: Deployment
{{ include "trimtab.metadata" . }}
spec:
  # Sessions are in its memory, so that no token is stored anywhere.
  replicas: 1
  selector:
    matchLabels: {{- include "trimtab.selector" . | nindent 6 }}
  template:
    {{- include "trimtab.podMetadata" . | nindent 4 }}
    spec:
      # It has no identity in the cluster at all.
      automountServiceAccountToken: false
      {{- include "trimtab.pod" . | nindent 6 }}
      containers:
        - name: console
          {{- include "trimtab.container" . | nindent 10 }}
          env:
            - {name: KUBERNETES_URL, value: "https://kubernetes.default.svc"}
            - {name: KUBERNETES_CA_FILE, value: /etc/kubernetes-ca/ca.crt}
            {{- range $name, $value := $settings }}
            - {name: {{ $name }}, value: {{ include "trimtab.setting" $value }}}
            {{- end }}
            {{- with .Values.oidc.existingSecret }}
            - name: OIDC_CLIENT_SECRET
              valueFrom: {secretKeyRef: {name: {{ quote . }}, key: client-secret}}
            {{- end }}
            {{- range .Values.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: http, containerPort: 8081, protocol: TCP}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 3, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 15, timeoutSeconds: 10, failureThreshold: 8}
          volumeMounts:
            - {name: kubernetes-ca, mountPath: /etc/kubernetes-ca}
            - {name: scratch, mountPath: /tmp}
            {{- range .Values.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - {name: kubernetes-ca, configMap: {name: kube-root-ca.crt}}
        # For the zone file that is being imported.
        - {name: scratch, emptyDir: {sizeLimit: 64Mi}}
        {{- range .Values.volumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: v1
kind: Service
{{ include "trimtab.metadata" . }}
spec:
  selector: {{- include "trimtab.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http, protocol: TCP}
{{- if .Values.global.networkPolicies.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "trimtab.metadata" . }}
spec:
  podSelector:
    matchLabels: {{- include "trimtab.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8081, protocol: TCP}]
      {{- with .Values.from }}
      from: {{ toJson . }}
      {{- end }}
{{- end }}
{{- if .Values.ingress.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "trimtab.metadata" . }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $url.hostname }}]
      {{- with .Values.ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote $url.hostname }}
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: {{ include "trimtab.name" . }}, port: {name: http}}}}
{{- end }}
{{- end }}
