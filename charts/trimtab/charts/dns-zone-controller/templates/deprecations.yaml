{{- if not .Chart.IsRoot }}
# A CRD cannot mark a field as deprecated. This makes kubectl print a warning, and refuses nothing.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ include "trimtab.name" . }}-deprecations
  labels: {{- include "trimtab.labels" . | nindent 4 }}
spec:
  failurePolicy: Ignore
  matchConstraints:
    resourceRules:
      - {apiGroups: [bindy.firestoned.io], apiVersions: [v1beta1], resources: [dnszones], operations: [CREATE, UPDATE]}
  validations:
    {{- range list "clusterRef" "clusterProviderRef" }}
    - expression: "!has(object.spec.{{ . }})"
      message: "spec.{{ . }} is deprecated: use spec.instances or spec.bind9InstancesFrom"
    {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ include "trimtab.name" . }}-deprecations
  labels: {{- include "trimtab.labels" . | nindent 4 }}
spec:
  policyName: {{ include "trimtab.name" . }}-deprecations
  validationActions: [Warn]
{{- end }}
