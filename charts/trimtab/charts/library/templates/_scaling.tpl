{{- define "trimtab.scaling" -}}
{{- $name := include "trimtab.name" . }}
{{- $auto := .Values.autoscaling }}
{{- if and (ne $auto.kind "none") (ne .Values.scaling "shard") }}
{{- fail (print .Chart.Name ".autoscaling needs `scaling: shard`: with one leader, more replicas only stand by.") }}
{{- end }}
{{- if gt (int $auto.minReplicas) (int $auto.maxReplicas) }}
{{- fail (print .Chart.Name ".autoscaling.minReplicas is above maxReplicas.") }}
{{- end }}
{{- if .Values.disruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "trimtab.metadata" . }}
spec:
  maxUnavailable: {{ .Values.disruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "trimtab.selector" . | nindent 6 }}
{{- end }}
{{- if eq $auto.kind "hpa" }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
{{ include "trimtab.metadata" . }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ $name }}}
  minReplicas: {{ $auto.minReplicas }}
  maxReplicas: {{ $auto.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: AverageValue, averageValue: {{ quote $auto.cpuPerReplica }}}
{{- else if eq $auto.kind "keda" }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
{{ include "trimtab.metadata" . }}
spec:
  scaleTargetRef: {name: {{ $name }}}
  minReplicaCount: {{ $auto.minReplicas }}
  maxReplicaCount: {{ $auto.maxReplicas }}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ required (print .Chart.Name ".autoscaling.prometheusUrl is needed for KEDA.") $auto.prometheusUrl | quote }}
        # Priority 0 leaves out the periodic re-checks, which nobody waits for.
        query: sum(workqueue_depth{namespace="{{ .Release.Namespace }}", pod=~"{{ $name }}-.*", priority="0"})
        threshold: {{ quote $auto.queueDepthPerReplica }}
{{- end }}
{{- end }}
