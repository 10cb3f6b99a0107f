{{- define "supabase-operator.own" }}
{{- if .Values.restApi.enabled }}
ports: [{name: api, port: 8091, protocol: TCP}]
portsFrom: {{ toJson .Values.restApi.from }}
{{- end }}
env:
  {{- if .Values.shardCache }}
  {{- if ne .Values.scaling "shard" }}{{ fail "supabase-operator.shardCache needs `scaling: shard`: a leader works on all objects." }}{{ end }}
  {{- if not (hasKey (.Values.settings | default dict) "SHARD_CACHE") }}
  - {name: SHARD_CACHE, value: "true"}
  {{- end }}
  {{- end }}
  {{- if not .Values.restApi.enabled }}
  - {name: SERVER_PORT, value: "off"}
  {{- end }}
  {{- if not (hasKey (.Values.settings | default dict) "DATABASE_TOOLS_REGISTRY") }}
  - {name: DATABASE_TOOLS_REGISTRY, value: {{ .Values.global.imageRegistry | default .Values.image.registry | trimSuffix "/" | quote }}}
  {{- end }}
rules:
  - apiGroups: [supacontrol.qubitquilt.com]
    resources: [supabaseinstances, supabasedatabases, supabasebackups, supabasearchives]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [supacontrol.qubitquilt.com]
    resources: [supabaseclasses, supabaseprojectbackups]
    verbs: [get, list, watch, create, patch, delete]
  - {apiGroups: [supacontrol.qubitquilt.com], resources: [supabaseprojects], verbs: [get, list, watch, patch, delete]}
  - apiGroups: [supacontrol.qubitquilt.com]
    resources: [supabaseclasses/status, supabaseprojects/status, supabaseprojects/finalizers, supabaseprojectbackups/status]
    verbs: [update]
  - {apiGroups: [source.toolkit.fluxcd.io], resources: [gitrepositories, ocirepositories, buckets], verbs: [get, list, watch]}
  - apiGroups: [supacontrol.qubitquilt.com]
    resources: [supabaseinstances/status, supabaseinstances/finalizers, supabasebackups/status, supabasebackups/finalizers]
    verbs: [update]
  - {apiGroups: [supacontrol.qubitquilt.com], resources: [supabasedatabases/status, supabasedatabases/finalizers], verbs: [update]}
  - {apiGroups: [supacontrol.qubitquilt.com], resources: [supabaserestores], verbs: [get, list, watch]}
  - apiGroups: [supacontrol.qubitquilt.com]
    resources: [supabasearchives/status, supabasearchives/finalizers, supabaserestores/status]
    verbs: [update]
  - apiGroups: [""]
    resources: [namespaces, secrets, configmaps, persistentvolumeclaims, services, serviceaccounts]
    verbs: &manage [get, list, watch, create, patch, delete]
  - {apiGroups: [""], resources: [secrets, configmaps], verbs: [update]}
  - {apiGroups: [apps], resources: [deployments, statefulsets], verbs: *manage}
  - {apiGroups: [batch], resources: [jobs], verbs: *manage}
  - {apiGroups: [networking.k8s.io], resources: [ingresses, networkpolicies], verbs: *manage}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: *manage}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: *manage}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [roles, clusterroles], verbs: [list, watch]}
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [trimtab-database-member, trimtab-project-logs, trimtab-project-tunnel]
    verbs: [bind]
  - {apiGroups: [""], resources: [pods, nodes], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [list]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      - supabasebackups.supacontrol.qubitquilt.com
      - supabasearchives.supacontrol.qubitquilt.com
      - supabaseprojects.supacontrol.qubitquilt.com
      - supabaseprojectbackups.supacontrol.qubitquilt.com
    verbs: [get]
  - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [get, list, watch]}
  {{- if .Values.restApi.enabled }}
  - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
  {{- end }}
{{- end }}
{{- if .Chart.IsRoot }}
{{- fail "This is a part of the chart trimtab. Install that, and switch off what you do not need." }}
{{- else }}
{{- include "trimtab.controller" (list . (include "supabase-operator.own" . | fromYaml)) }}
{{- end }}
