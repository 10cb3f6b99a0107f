{{- define "secret-sync-controller.storeRules" -}}
- {apiGroups: [""], resources: [secrets], verbs: [create, update, patch, delete]}
{{- if .Values.kubernetesStore.restartWorkloads }}
- {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets], verbs: [list, patch]}
{{- end }}
{{- end }}
{{- if not .Chart.IsRoot }}
{{- $name := print (include "trimtab.name" .) "-store" }}
{{- range without ((.Values.kubernetesStore).namespaces | default list) "*" | uniq }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ quote . }}
  labels: {{- include "trimtab.labels" $ | nindent 4 }}
rules: {{- include "secret-sync-controller.storeRules" $ | nindent 2 }}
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
