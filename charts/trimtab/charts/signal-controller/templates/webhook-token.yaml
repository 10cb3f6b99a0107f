{{- if not (or .Chart.IsRoot .Values.webhook.existingSecret .Values.settings.WEBHOOK_TOKEN) }}
{{- $name := print (include "trimtab.name" .) "-webhook" }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "trimtab.labels" . | nindent 4 }}
data:
  token: {{ dig "data" "token" (randAlphaNum 32 | b64enc) (lookup "v1" "Secret" .Release.Namespace $name) }}
{{- end }}
