{{- define "dns-zone-controller.own" }}
{{- $servers := list "clusterbind9providers" "bind9clusters" "bind9instances" }}
{{- $records := list "arecords" "aaaarecords" "cnamerecords" "mxrecords" "nsrecords" "txtrecords" "srvrecords" "caarecords" "ptrrecords" "dnsrecords" }}
{{- $kinds := concat $servers (list "dnszones") $records }}
env:
  - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIPs}}}
  - {name: PRIMARY_SERVICE, value: {{ include "trimtab.name" . }}-primary}
ownService: true
ports:
  - {name: udp-a, port: 5353, protocol: UDP}
  - {name: tcp-a, port: 5353, protocol: TCP}
  - {name: udp-b, port: 5354, protocol: UDP}
  - {name: tcp-b, port: 5354, protocol: TCP}
rules:
  - {apiGroups: [bindy.firestoned.io], resources: {{ toJson $kinds }}, verbs: [get, list, watch, patch]}
  - apiGroups: [bindy.firestoned.io]
    resources:
      {{- range $kinds }}
      - {{ . }}/status
      {{- end }}
      {{- range append $servers "dnszones" }}
      - {{ . }}/finalizers
      {{- end }}
    verbs: [update]
  - apiGroups: [bindy.firestoned.io]
    resources: [bind9clusters, bind9instances, arecords, aaaarecords, cnamerecords, dnsrecords]
    verbs: [create, delete]
  - apiGroups: [""]
    resources: [secrets, configmaps, services, persistentvolumeclaims]
    verbs: &manage [get, list, watch, create, patch, delete]
  - {apiGroups: [apps], resources: [deployments], verbs: *manage}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: *manage}
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}
  # The readiness gate of the BIND pods.
  - {apiGroups: [""], resources: [pods/status], verbs: [patch]}
  - {apiGroups: [supacontrol.qubitquilt.com], resources: [supabaseinstances], verbs: [get, list]}
  # The sources of endpointsFrom.
  - {apiGroups: [""], resources: [namespaces], verbs: [list, watch]}
  - {apiGroups: [networking.k8s.io], resources: [ingresses], verbs: [list, watch]}
  - {apiGroups: [gateway.networking.k8s.io], resources: [httproutes, gateways], verbs: [list, watch]}
  - {apiGroups: [externaldns.k8s.io], resources: [dnsendpoints], verbs: [list, watch]}
namespaceRules:
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: *manage}
  {{- if .Values.global.openshift }}
  # OpenShift asks for this before an EndpointSlice may name a pod's address.
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices/restricted]
    resourceNames: [{{ include "trimtab.name" . }}-primary]
    verbs: [create]
  {{- end }}
  - {apiGroups: [""], resources: [services/finalizers], verbs: [update]}
{{- end }}
{{- if .Chart.IsRoot }}
{{- fail "This is a part of the chart trimtab. Install that, and switch off what you do not need." }}
{{- else }}
{{- $own := include "dns-zone-controller.own" . | fromYaml }}
{{- include "trimtab.controller" (list . $own) }}
---
# BIND pods pull their zones from here. It has no selector: the leader points it at itself.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "trimtab.name" . }}-primary
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "trimtab.labels" . | nindent 4 }}
  {{- $service := .Values.primaryService | default dict }}
  {{- with $service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
{{- $ports := $own.ports }}
{{- if eq (dig "spec" "type" "" $service) "LoadBalancer" }}
{{- /* Many providers of secondary DNS transfer only from port 53. */}}
{{- range list "UDP" "TCP" }}
{{- $ports = append $ports (dict "name" (lower .) "port" 53 "targetPort" 5353 "protocol" .) }}
{{- end }}
{{- end }}
spec: {{ merge (dict "ports" $ports) (omit ($service.spec | default dict) "selector") | toJson }}
{{- end }}
