{{- define "secret-sync-controller.own" }}
volumes: [{name: tmp, emptyDir: {medium: Memory, sizeLimit: {{ .Values.scratchSize | quote }}}}]
volumeMounts: [{name: tmp, mountPath: /tmp}]
rules:
  - apiGroups: [secret-management.octopilot.io]
    resources: [secretmanagerconfigs]
    verbs: [get, list, watch, patch]
  - apiGroups: [secret-management.octopilot.io]
    resources: [secretmanagerconfigs/status, secretmanagerconfigs/finalizers]
    verbs: [update]
  - {apiGroups: [""], resources: [secrets], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get]}
  {{- if has "*" .Values.tokenNamespaces }}
  - {apiGroups: [""], resources: [serviceaccounts/token], verbs: [create]}
  {{- end }}
  {{- if has "*" ((.Values.kubernetesStore).namespaces | default list) }}
  {{- include "secret-sync-controller.storeRules" . | nindent 2 }}
  {{- end }}
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [gitrepositories, ocirepositories, buckets]
    verbs: [get, list, watch, patch]
  - {apiGroups: [notification.toolkit.fluxcd.io], resources: [alerts], verbs: [get, create, patch, delete]}
  - {apiGroups: [argoproj.io], resources: [applications], verbs: [get, list, watch, patch]}
  - {apiGroups: [supacontrol.qubitquilt.com], resources: [supabaseinstances, supabaseprojects], verbs: [get, list]}
{{- end }}
{{- if .Chart.IsRoot }}
{{- fail "This is a part of the chart trimtab. Install that, and switch off what you do not need." }}
{{- else }}
{{- include "trimtab.controller" (list . (include "secret-sync-controller.own" . | fromYaml)) }}
{{- end }}
