{{/*
Everything that a controller needs. Its chart calls this with `(list . $own)`, where $own may hold:
  rules           what it may do in the whole cluster
  namespaceRules  what it may do in its own namespace
  env, volumes, volumeMounts   as in a pod
  ports           more ports, each {name, port, protocol}, which its Service gets too
  portsFrom       NetworkPolicy peers that may reach those ports; empty means any
  ownService      true if the chart makes the Service for those ports itself

A subchart gets these templates and its values from the chart `trimtab`, and has neither when Helm takes it for a chart
of its own, as `helm lint --with-subcharts` does. So each of its files renders only `if not .Chart.IsRoot`.
*/}}
{{- define "trimtab.controller" -}}
{{- $chart := first . }}
{{- /* fromYaml reports a mistake in this way. */}}
{{- with (last .).Error }}{{ fail . }}{{ end }}
{{- range $part := list "rbac" "deployment" "network" }}
{{ include (print "trimtab." $part) $ }}
{{- end }}
{{- range $part := list "scaling" "crds" "test" }}
{{ include (print "trimtab." $part) $chart }}
{{- end }}
{{- end }}

{{- define "trimtab.crds" -}}
{{- if .Values.global.installCrds }}
{{- /* Not in crds/, which Helm never upgrades. */}}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
---
{{ include "trimtab.crd" (list $ ($.Files.Get $path)) }}
{{- end }}
{{- end }}
{{- end }}

{{/*
Kubernetes 1.30 accepts `selectableFields` and drops them. Argo CD would see a difference that no sync removes, so there
they are left out.
*/}}
{{- define "trimtab.crd" -}}
{{- $text := last . }}
{{- if and (contains "selectableFields:" $text) (semverCompare "<1.31.0-0" (first .).Capabilities.KubeVersion.Version) }}
{{- $crd := fromYaml $text }}
{{- range $crd.spec.versions }}{{ $_ := unset . "selectableFields" }}{{ end }}
{{- $text = toYaml $crd }}
{{- end }}
{{- $text }}
{{- end }}

{{- define "trimtab.test" -}}
{{- $name := include "trimtab.name" . }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ $name }}-test
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (dict "app.kubernetes.io/name" "test") (include "trimtab.labels" . | fromYaml) | toYaml | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  restartPolicy: Never
  automountServiceAccountToken: false
  {{- include "trimtab.pod" . | nindent 2 }}
  containers:
    - name: ready
      {{- include "trimtab.container" . | nindent 6 }}
      command:
        - node
        - --eval
        - |
          const answer = await fetch('http://{{ $name }}.{{ .Release.Namespace }}.svc:8081/readyz');
          console.log(await answer.text());
          process.exit(answer.ok ? 0 : 1);
{{- end }}
