{{- if not .Chart.IsRoot }}
{{- $name := print (include "trimtab.name" .) "-tokens" }}
{{- range without .Values.tokenNamespaces "*" | uniq }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ quote . }}
  labels: {{- include "trimtab.labels" $ | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [serviceaccounts/token], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ quote . }}
  labels: {{- include "trimtab.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects: [{kind: ServiceAccount, name: {{ include "trimtab.name" $ }}, namespace: {{ quote $.Release.Namespace }}}]
{{- end }}
{{- end }}
