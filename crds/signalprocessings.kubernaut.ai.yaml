# Generated from apps/signal-controller/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: signalprocessings.kubernaut.ai
spec:
  group: kubernaut.ai
  scope: Namespaced
  names:
    kind: SignalProcessing
    listKind: SignalProcessingList
    plural: signalprocessings
    singular: signalprocessing
    shortNames:
      - sp
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Phase
          jsonPath: .status.phase
          type: string
        - name: Severity
          jsonPath: .status.signalClassification.severity
          type: string
        - name: Environment
          jsonPath: .status.environmentClassification.environment
          type: string
        - name: Priority
          jsonPath: .status.priorityAssignment.priority
          type: string
        - name: Signal
          jsonPath: .spec.signal.name
          type: string
        - name: Target
          jsonPath: .spec.signal.targetResource.name
          type: string
        - name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          priority: 1
          type: string
        - name: Reason
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
          priority: 1
          type: string
        - name: Age
          jsonPath: .metadata.creationTimestamp
          type: date
      selectableFields:
        - jsonPath: .spec.remediationRequestRef.name
      schema:
        openAPIV3Schema:
          description: "One alert or failure: what broke, where, and how much it matters."
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - remediationRequestRef
                - signal
              x-kubernetes-validations:
                - rule: self == oldSelf
                  message: spec is immutable
              properties:
                remediationRequestRef:
                  type: object
                  required:
                    - name
                  description: The request that the signal belongs to.
                  properties:
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: The correlation id of the audit events.
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    namespace:
                      type: string
                    uid:
                      type: string
                signal:
                  type: object
                  required:
                    - fingerprint
                    - name
                    - type
                    - severity
                    - targetType
                    - targetResource
                    - receivedTime
                  description: The alert or failure, as it came in.
                  properties:
                    fingerprint:
                      type: string
                      maxLength: 64
                      description: SHA-256 of `namespace:kind:name`, with `clusterID:` in front if that is set.
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-f0-9]{64}$"))'
                          optionalOldSelf: true
                          message: "must be a SHA-256 hash: 64 hexadecimal digits in lower case"
                    name:
                      type: string
                      maxLength: 253
                      description: What happened, such as an alert's name.
                    type:
                      type: string
                      description: What sort of signal it is, such as `alert`.
                    source:
                      description: Who says so.
                      type: string
                      maxLength: 63
                    severity:
                      type: string
                      description: As the sender wrote it.
                    targetType:
                      type: string
                      enum:
                        - kubernetes
                        - aws
                        - azure
                        - gcp
                        - datadog
                      description: Whatever it says, the target is looked for in Kubernetes.
                    targetResource:
                      type: object
                      required:
                        - kind
                        - name
                      description: The object that the signal is about.
                      properties:
                        apiVersion:
                          description: Needed only where two API groups have a kind of this name.
                          type: string
                          maxLength: 253
                        kind:
                          type: string
                          maxLength: 253
                        name:
                          type: string
                          maxLength: 253
                        namespace:
                          type: string
                          maxLength: 253
                    receivedTime:
                      type: string
                      format: date-time
                      description: When the signal arrived.
                    firingTime:
                      description: When the trouble began.
                      type: string
                      format: date-time
                    labels:
                      type: object
                      additionalProperties:
                        type: string
                    annotations:
                      type: object
                      additionalProperties:
                        type: string
                    providerData:
                      description: The sender's own data, carried along.
                      type: string
                    clusterID:
                      description: Carried along. The target is always looked for in this cluster.
                      type: string
                      maxLength: 253
                enrichmentConfig:
                  description: Accepted, and without effect.
                  type: object
                  properties:
                    enableClusterState:
                      type: boolean
                    enableMetrics:
                      type: boolean
                    enableHistorical:
                      type: boolean
                    timeout:
                      type: string
                timesOutAt:
                  description: A signal that is not finished by then fails.
                  type: string
                  format: date-time
            status:
              type: object
              properties:
                phase:
                  type: string
                  enum:
                    - Pending
                    - Enriching
                    - Classifying
                    - Categorizing
                    - Completed
                    - Failed
                  description: How far processing has come.
                startTime:
                  type: string
                  format: date-time
                  description: When processing began.
                completionTime:
                  type: string
                  format: date-time
                  description: Set on success only.
                kubernetesContext:
                  type: object
                  description: What was found out about the target.
                  properties:
                    namespace:
                      type: object
                      required:
                        - name
                      description: The target's namespace.
                      properties:
                        name:
                          type: string
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                        annotations:
                          type: object
                          additionalProperties:
                            type: string
                    workload:
                      type: object
                      required:
                        - kind
                        - name
                      description: The target itself.
                      properties:
                        kind:
                          type: string
                        name:
                          type: string
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                        annotations:
                          type: object
                          additionalProperties:
                            type: string
                    ownerChain:
                      type: array
                      description: The target's controllers, nearest first.
                      items:
                        type: object
                        required:
                          - kind
                          - name
                        properties:
                          namespace:
                            type: string
                          kind:
                            type: string
                          name:
                            type: string
                          api_version:
                            description: The owner's API group and version.
                            type: string
                    detectedLabels:
                      type: object
                      description: How the target is run. False always means that it was looked for.
                      properties:
                        gitOpsManaged:
                          type: boolean
                          description: The target, an owner or the namespace has a mark of Argo CD or Flux.
                        gitOpsTool:
                          type: string
                          description: "`argocd` or `flux`."
                        helmManaged:
                          type: boolean
                          description: The target or an owner has Helm's labels.
                        pdbProtected:
                          type: boolean
                          description: A disruption budget selects the target's pods.
                        hpaEnabled:
                          type: boolean
                          description: An autoscaler names the target or an owner.
                        stateful:
                          type: boolean
                          description: The target or an owner is a StatefulSet.
                        networkIsolated:
                          type: boolean
                          description: The namespace has a NetworkPolicy.
                        serviceMesh:
                          type: string
                          description: "`istio`, `linkerd`, or empty for none."
                        resourceQuotaConstrained:
                          type: boolean
                          description: The namespace has a ResourceQuota.
                        failedDetections:
                          type: array
                          description: What could not be found out. Those fields are left out.
                          items:
                            type: string
                    customLabels:
                      type: object
                      description: The labels that the policy gave.
                      additionalProperties:
                        type: array
                        items:
                          type: string
                    degradedMode:
                      type: boolean
                      description: The target was not found.
                    clusterID:
                      type: string
                      description: The signal's `clusterID`.
                    cluster:
                      type: object
                      description: "Stays empty: only this cluster is read."
                      properties:
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                environmentClassification:
                  type: object
                  required:
                    - environment
                    - source
                    - classifiedAt
                  description: The policy's decision on the environment.
                  properties:
                    environment:
                      type: string
                      enum:
                        - Production
                        - Staging
                        - Development
                        - Test
                        - Unknown
                      description: Where the target runs.
                    source:
                      type: string
                      description: What the policy went by.
                    classifiedAt:
                      type: string
                      format: date-time
                      description: When it decided.
                priorityAssignment:
                  type: object
                  required:
                    - priority
                    - source
                    - assignedAt
                  description: The policy's decision on urgency.
                  properties:
                    priority:
                      type: string
                      enum:
                        - P0
                        - P1
                        - P2
                        - P3
                      description: "`P0` is the most urgent."
                    source:
                      type: string
                      description: Always `rego-policy`.
                    policyName:
                      description: The name that the policy gave to its rule.
                      type: string
                    assignedAt:
                      type: string
                      format: date-time
                      description: When it decided.
                businessClassification:
                  type: object
                  description: Whose the target is, and how much it matters.
                  properties:
                    businessUnit:
                      type: string
                      description: From the label `kubernaut.ai/business-unit`, else `kubernaut.ai/team`.
                    serviceOwner:
                      type: string
                      description: From the label `kubernaut.ai/service-owner`.
                    criticality:
                      type: string
                      enum:
                        - Critical
                        - High
                        - Medium
                        - Low
                      description: Follows from the environment.
                    slaRequirement:
                      type: string
                      enum:
                        - Platinum
                        - Gold
                        - Silver
                        - Bronze
                      description: Follows from the environment.
                signalClassification:
                  type: object
                  description: What the signal means.
                  properties:
                    severity:
                      type: string
                      enum:
                        - critical
                        - high
                        - warning
                        - info
                        - unknown
                      description: The sender's severity, as the policy maps it.
                    policyHash:
                      type: string
                      description: SHA-256 of the policy that made every decision about this signal.
                    clusterClassification:
                      type: string
                      description: The policy's `cluster` decision, if it makes one.
                    signalMode:
                      type: string
                      enum:
                        - reactive
                        - proactive
                      description: "`proactive` for a prediction."
                    signalName:
                      type: string
                      description: The signal's name or, for a prediction, what it predicts.
                    sourceSignalName:
                      type: string
                      description: A prediction's own name.
                failureInfo:
                  type: object
                  description: Why processing is retried, or has failed.
                  properties:
                    error:
                      type: string
                      description: The last error.
                    consecutiveFailures:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                      description: The twentieth fails the signal.
                    lastFailureTime:
                      type: string
                      format: date-time
                      description: When the last error was.
                history:
                  type: array
                  description: Each transition and error. The audit events are derived from it.
                  items:
                    type: object
                    required:
                      - time
                      - phase
                    properties:
                      time:
                        type: string
                        format: date-time
                        description: When it happened.
                      phase:
                        type: string
                        enum:
                          - Pending
                          - Enriching
                          - Classifying
                          - Categorizing
                          - Completed
                          - Failed
                        description: The phase that it is about.
                      error:
                        description: Set for an error in this phase. Otherwise the phase was entered.
                        type: string
                conditions:
                  description: "`Ready`, and `Reconciling` or `Stalled` while they hold."
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                        description: What the condition is about.
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        description: The cause in one word, for scripts.
                        type: string
                      message:
                        description: What happened, and what to do about it.
                        type: string
                      lastTransitionTime:
                        description: When `status` last changed.
                        type: string
                      observedGeneration:
                        description: The generation that it was found for.
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                observedGeneration:
                  description: The generation that this status describes.
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                lastHandledReconcileAt:
                  description: The last value of the annotation `reconcile.fluxcd.io/requestedAt` that was acted on.
                  type: string
