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
                  properties:
                    fingerprint:
                      type: string
                      pattern: ^[a-f0-9]{64}$
                      description: SHA-256 of `namespace:kind:name`, with `clusterID:` in front if that is set.
                    name:
                      type: string
                      maxLength: 253
                    type:
                      type: string
                    source:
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
                    targetResource:
                      type: object
                      required:
                        - kind
                        - name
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
                    firingTime:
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
                      type: string
                    clusterID:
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
                startTime:
                  type: string
                  format: date-time
                completionTime:
                  type: string
                  format: date-time
                  description: Set on success only.
                kubernetesContext:
                  type: object
                  properties:
                    namespace:
                      type: object
                      required:
                        - name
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
                            type: string
                    detectedLabels:
                      type: object
                      properties:
                        gitOpsManaged:
                          type: boolean
                        gitOpsTool:
                          type: string
                          description: "`argocd` or `flux`."
                        helmManaged:
                          type: boolean
                        pdbProtected:
                          type: boolean
                        hpaEnabled:
                          type: boolean
                        stateful:
                          type: boolean
                        networkIsolated:
                          type: boolean
                        serviceMesh:
                          type: string
                          description: "`istio`, `linkerd`, or empty for none."
                        resourceQuotaConstrained:
                          type: boolean
                        failedDetections:
                          type: array
                          description: What could not be found out. Those fields are left out.
                          items:
                            type: string
                    customLabels:
                      type: object
                      additionalProperties:
                        type: array
                        items:
                          type: string
                    degradedMode:
                      type: boolean
                      description: The target was not found.
                    clusterID:
                      type: string
                    cluster:
                      type: object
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
                  properties:
                    environment:
                      type: string
                      enum:
                        - Production
                        - Staging
                        - Development
                        - Test
                        - Unknown
                    source:
                      type: string
                    classifiedAt:
                      type: string
                      format: date-time
                priorityAssignment:
                  type: object
                  required:
                    - priority
                    - source
                    - assignedAt
                  properties:
                    priority:
                      type: string
                      enum:
                        - P0
                        - P1
                        - P2
                        - P3
                    source:
                      type: string
                    policyName:
                      type: string
                    assignedAt:
                      type: string
                      format: date-time
                businessClassification:
                  type: object
                  properties:
                    businessUnit:
                      type: string
                    serviceOwner:
                      type: string
                    criticality:
                      type: string
                      enum:
                        - Critical
                        - High
                        - Medium
                        - Low
                    slaRequirement:
                      type: string
                      enum:
                        - Platinum
                        - Gold
                        - Silver
                        - Bronze
                signalClassification:
                  type: object
                  properties:
                    severity:
                      type: string
                      enum:
                        - critical
                        - high
                        - warning
                        - info
                        - unknown
                    policyHash:
                      type: string
                      description: SHA-256 of the policy that made every decision about this signal.
                    clusterClassification:
                      type: string
                    signalMode:
                      type: string
                      enum:
                        - reactive
                        - proactive
                    signalName:
                      type: string
                    sourceSignalName:
                      type: string
                failureInfo:
                  type: object
                  properties:
                    error:
                      type: string
                    consecutiveFailures:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    lastFailureTime:
                      type: string
                      format: date-time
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
                      phase:
                        type: string
                        enum:
                          - Pending
                          - Enriching
                          - Classifying
                          - Categorizing
                          - Completed
                          - Failed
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
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                      reason:
                        type: string
                      message:
                        type: string
                      lastTransitionTime:
                        type: string
                      observedGeneration:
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
