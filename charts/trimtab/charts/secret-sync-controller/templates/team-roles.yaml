{{- if and (not .Chart.IsRoot) .Values.aggregateRoles }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-secrets-view
  labels: {app.kubernetes.io/part-of: trimtab, rbac.authorization.k8s.io/aggregate-to-view: "true"}
rules:
  - {apiGroups: [secret-management.octopilot.io], resources: [secretmanagerconfigs], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-secrets-edit
  labels: {app.kubernetes.io/part-of: trimtab, rbac.authorization.k8s.io/aggregate-to-edit: "true"}
rules:
  - apiGroups: [secret-management.octopilot.io]
    resources: [secretmanagerconfigs]
    verbs: [create, update, patch, delete, deletecollection]
---
# The controller reads a source with its own rights. Without this, any team could copy files out of another's repository.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: trimtab-secret-sources
  labels: {app.kubernetes.io/part-of: trimtab}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [secret-management.octopilot.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [secretmanagerconfigs]
  variables:
    - name: source
      expression: dyn(object).spec.sourceRef
    - name: kind
      expression: variables.source.?kind.orValue('GitRepository')
    - name: resources
      expression: "{'GitRepository': 'gitrepositories', 'OCIRepository': 'ocirepositories', 'Bucket': 'buckets', 'Application': 'applications'}"
  validations:
    - message: to name a source in another namespace, you must be allowed to get it
      reason: Forbidden
      expression: >-
        !(variables.kind in variables.resources) ||
        variables.source[?'namespace'].orValue(request.namespace) == request.namespace ||
        oldObject != null && dyn(oldObject).spec.sourceRef == variables.source ||
        authorizer.group(variables.kind == 'Application' ? 'argoproj.io' : 'source.toolkit.fluxcd.io')
        .resource(variables.resources[variables.kind]).namespace(variables.source['namespace'])
        .name(variables.source.name).check('get').allowed()
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: trimtab-secret-sources
  labels: {app.kubernetes.io/part-of: trimtab}
spec:
  policyName: trimtab-secret-sources
  validationActions: [Deny]
{{- end }}
