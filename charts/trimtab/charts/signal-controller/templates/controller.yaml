{{- define "signal-controller.own" }}
ports: [{name: api, port: 8092, protocol: TCP}]
portsFrom: {{ toJson .Values.webhook.from }}
env:
  {{- if not .Values.settings.POLICY_DIR }}
  - {name: POLICY_DIR, value: /etc/signalprocessing/policies}
  {{- end }}
  {{- if not .Values.settings.WEBHOOK_TOKEN }}
  - name: WEBHOOK_TOKEN
    valueFrom:
      secretKeyRef:
        name: {{ .Values.webhook.existingSecret | default (print (include "trimtab.name" .) "-webhook") | quote }}
        key: token
  {{- end }}
volumes:
  - {name: policies, configMap: {name: {{ quote .Values.policyConfigMap }}, optional: true}}
  - {name: tmp, emptyDir: {medium: Memory, sizeLimit: 32Mi}}
volumeMounts:
  - {name: policies, mountPath: /etc/signalprocessing/policies, readOnly: true}
  - {name: tmp, mountPath: /tmp}
rules:
  - {apiGroups: [kubernaut.ai], resources: [signalprocessings], verbs: [get, list, watch, patch, delete]}
  - {apiGroups: [kubernaut.ai], resources: [signalprocessings/status], verbs: [update]}
  # Targets and their owners.
  - apiGroups: [""]
    resources: [namespaces, nodes, pods, services, configmaps, persistentvolumeclaims, persistentvolumes, replicationcontrollers]
    verbs: [get]
  - {apiGroups: [apps], resources: [deployments, replicasets, statefulsets, daemonsets], verbs: [get]}
  - {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [get]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [get]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get]}
  - {apiGroups: [networking.k8s.io], resources: [ingresses, networkpolicies], verbs: [get]}
  - {apiGroups: [storage.k8s.io], resources: [storageclasses, volumeattachments], verbs: [get]}
  - {apiGroups: [argoproj.io], resources: [rollouts], verbs: [get]}
  {{- range .Values.alsoReads }}
  - {apiGroups: {{ toJson .apiGroups }}, resources: {{ toJson .resources }}, verbs: [get]}
  {{- end }}
  # Detected labels.
  - {apiGroups: [""], resources: [resourcequotas], verbs: [list]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list]}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [list]}
  # The other controllers' failures.
  - {apiGroups: [supacontrol.qubitquilt.com], resources: [supabaseinstances, supabasebackups, supabaserestores], verbs: [get, list]}
  - {apiGroups: [secret-management.octopilot.io], resources: [secretmanagerconfigs], verbs: [get, list]}
  - apiGroups: [bindy.firestoned.io]
    resources: [clusterbind9providers, bind9clusters, bind9instances, dnszones, arecords, aaaarecords, cnamerecords, mxrecords, nsrecords, txtrecords, srvrecords, caarecords, ptrrecords, dnsrecords]
    verbs: [get, list]
namespaceRules:
  - {apiGroups: [kubernaut.ai], resources: [signalprocessings], verbs: [create]}
{{- end }}
{{- if .Chart.IsRoot }}
{{- fail "This is a part of the chart trimtab. Install that, and switch off what you do not need." }}
{{- else }}
{{- include "trimtab.controller" (list . (include "signal-controller.own" . | fromYaml)) }}
{{- end }}
