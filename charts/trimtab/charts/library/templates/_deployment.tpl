{{- define "trimtab.deployment" -}}
{{- $own := last . }}
{{- with first . }}
{{- $volumes := concat ($own.volumes | default list) .Values.volumes }}
{{- $mounts := concat ($own.volumeMounts | default list) .Values.volumeMounts }}
{{- with .Values.global.redis.caSecret }}
{{- $volumes = append $volumes (dict "name" "redis-ca" "secret" (dict "secretName" .)) }}
{{- $mounts = append $mounts (dict "name" "redis-ca" "mountPath" "/etc/redis-ca") }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "trimtab.metadata" . }}
spec:
  {{- if eq .Values.autoscaling.kind "none" }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{- include "trimtab.selector" . | nindent 6 }}
  template:
    {{- include "trimtab.podMetadata" . | nindent 4 }}
    spec:
      serviceAccountName: {{ include "trimtab.name" . }}
      {{- include "trimtab.pod" . | nindent 6 }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "trimtab.selector" . | nindent 14 }}
        {{- end }}
      containers:
        - name: controller
          {{- include "trimtab.container" . | nindent 10 }}
          env:
            {{- include "trimtab.env" (list . $own.env) | nindent 12 }}
          {{- with .Values.envFrom }}
          envFrom: {{ toJson . }}
          {{- end }}
          ports:
            - {name: metrics, containerPort: 8081, protocol: TCP}
            {{- range $own.ports }}
            - {name: {{ .name }}, containerPort: {{ .port }}, protocol: {{ .protocol }}}
            {{- end }}
          startupProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 1, timeoutSeconds: 5, failureThreshold: 300}
          readinessProbe: {httpGet: {path: /readyz, port: metrics}, periodSeconds: 3, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 15, timeoutSeconds: 10, failureThreshold: 4}
          {{- with $mounts }}
          volumeMounts: {{- toYaml . | nindent 12 }}
          {{- end }}
      {{- with $volumes }}
      volumes: {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
{{- end }}
