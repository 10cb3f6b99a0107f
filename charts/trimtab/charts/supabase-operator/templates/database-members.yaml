# What a database's members may do in their project's namespace. Projects outlive the release, and so must these.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-database-member
  labels: {app.kubernetes.io/part-of: trimtab}
  annotations: {helm.sh/resource-policy: keep}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, patch]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch, patch]}
---
# A project's superuser can use that account, and an adopted project shares its namespace. A role cannot name objects by a
# pattern or name fields, so this confines its writes to the annotations of its own database and the label for the role.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: trimtab-database-member
  labels: {app.kubernetes.io/part-of: trimtab}
  annotations: {helm.sh/resource-policy: keep}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [pods, configmaps]}
  matchConditions:
    - name: is-a-member
      expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:(sb-[^:]+-)?trimtab-member$')
  variables:
    - name: account
      expression: request.userInfo.username.split(':')[3]
    - name: scope
      expression: variables.account.substring(0, size(variables.account) - size('trimtab-member')) + 'db'
    - name: new
      expression: dyn(object)
    - name: old
      expression: dyn(oldObject)
  validations:
    - message: a member may change only its own database's pods and Patroni's ConfigMaps
      expression: variables.old.metadata.?labels['supacontrol.io/cluster'].orValue('') == variables.scope
    - message: a member may change only annotations
      expression: >-
        variables.new.?spec == variables.old.?spec && variables.new.?data == variables.old.?data &&
        variables.new.?binaryData == variables.old.?binaryData && variables.new.?immutable == variables.old.?immutable &&
        variables.new.metadata.?finalizers == variables.old.metadata.?finalizers &&
        variables.new.metadata.?ownerReferences == variables.old.metadata.?ownerReferences
    - message: a member may change no label but supacontrol.io/role
      expression: >-
        [variables.new, variables.old].all(one, one.metadata.?labels.orValue({}).all(name, name == 'supacontrol.io/role' ||
        variables.new.metadata.?labels[?name] == variables.old.metadata.?labels[?name]))
    - message: a member may change no annotation with a prefix but those of its report
      expression: >-
        [variables.new, variables.old].all(one, one.metadata.?annotations.orValue({}).all(name, !name.contains('/') ||
        name in ['supacontrol.io/report', 'supacontrol.io/refresh'] ||
        variables.new.metadata.?annotations[?name] == variables.old.metadata.?annotations[?name]))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: trimtab-database-member
  labels: {app.kubernetes.io/part-of: trimtab}
  annotations: {helm.sh/resource-policy: keep}
spec:
  policyName: trimtab-database-member
  validationActions: [Deny]
