# What OpenShift's admission adds to that of Kubernetes, as policies for a stock API server. The local cluster's add-ons
# are exempt, as OpenShift's own namespaces are.
#
# The security context constraint `restricted-v2` fills in a user and an fsGroup from the namespace's range of ids.
# Here every namespace has the same range.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: { name: openshift-assign-ids }
spec:
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules: [{ apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE] }]
    namespaceSelector:
      matchExpressions:
        - { key: kubernetes.io/metadata.name, operator: NotIn, values: [traefik, flux-system, vault, prometheus] }
  mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: >-
          Object{spec: Object.spec{securityContext: Object.spec.securityContext{
            runAsUser: object.spec.?securityContext.?runAsUser.orValue(1000650000),
            fsGroup: object.spec.?securityContext.?fsGroup.orValue(1000650000)
          }}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: { name: openshift-assign-ids }
spec: { policyName: openshift-assign-ids }
---
# It refuses a pod that names ids outside that range.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: openshift-check-ids }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE] }]
    namespaceSelector:
      matchExpressions:
        - { key: kubernetes.io/metadata.name, operator: NotIn, values: [traefik, flux-system, vault, prometheus] }
  validations:
    - expression: >-
        (object.spec.containers + object.spec.?initContainers.orValue([]) + [object.spec])
          .all(each, each.?securityContext.?runAsUser.orValue(1000650000) / 10000 == 100065)
      message: runAsUser must be in the range 1000650000 to 1000659999
      reason: Forbidden
    - expression: object.spec.?securityContext.?fsGroup.orValue(1000650000) == 1000650000
      message: fsGroup must be 1000650000
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: openshift-check-ids }
spec: { policyName: openshift-check-ids, validationActions: [Deny] }
---
# The plugin RestrictedEndpointsAdmission asks for this permission before a slice may name the address of a pod or
# Service. Here, any address counts as one.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: openshift-restricted-endpoints }
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [discovery.k8s.io], apiVersions: [v1], resources: [endpointslices], operations: [CREATE, UPDATE] }
  validations:
    - expression: >-
        authorizer.group('discovery.k8s.io').resource('endpointslices').subresource('restricted')
          .namespace(request.namespace).name(request.?name.orValue('')).check('create').allowed()
      message: endpoint address is not allowed
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: openshift-restricted-endpoints }
spec: { policyName: openshift-restricted-endpoints, validationActions: [Deny] }
