# Generated from apps/supabase-operator/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: supabaseprojectbackups.supacontrol.qubitquilt.com
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: supacontrol.qubitquilt.com
  scope: Namespaced
  names:
    kind: SupabaseProjectBackup
    listKind: SupabaseProjectBackupList
    plural: supabaseprojectbackups
    singular: supabaseprojectbackup
    shortNames:
      - sbpb
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Project
          jsonPath: .spec.projectRef.name
          type: string
        - name: Trigger
          jsonPath: .status.trigger
          type: string
        - name: Phase
          jsonPath: .status.phase
          type: string
        - name: Started
          jsonPath: .status.startTime
          type: string
        - name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          type: string
        - name: Age
          jsonPath: .metadata.creationTimestamp
          type: date
      schema:
        openAPIV3Schema:
          description: A backup of a team's project. Creating one takes it, and deleting one deletes it. The operator lists all others here too.
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - projectRef
              properties:
                projectRef:
                  type: object
                  required:
                    - name
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: projectRef is immutable
                  description: A SupabaseProject of this namespace.
                  properties:
                    name:
                      type: string
                      maxLength: 63
                      description: The project's name.
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits and "-", with a letter or digit at both ends
            status:
              type: object
              properties:
                phase:
                  type: string
                  enum:
                    - Pending
                    - Running
                    - Completed
                    - Failed
                  description: "`Completed` means that the stored copy was read back and checked."
                errorMessage:
                  type: string
                  description: Why the phase is `Failed`.
                startTime:
                  type: string
                  description: Every row that was committed before this time is in it.
                completionTime:
                  type: string
                  description: When it was completed, or failed.
                sizeBytes:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: Of the stored copy.
                postgresVersion:
                  type: string
                  description: Of the server that it was taken from.
                leftOut:
                  type: object
                  required:
                    - count
                    - tables
                  description: Tables that had rows and are not in it, such as an extension's own. Absent if none.
                  properties:
                    count:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                      description: How many there are. The backup's file `left-out.txt` names them all.
                    tables:
                      maxItems: 10
                      type: array
                      description: The first ten, each as `database.schema.table`.
                      items:
                        type: string
                backupName:
                  type: string
                  description: The SupabaseBackup that it stands for.
                trigger:
                  type: string
                  description: What it was taken for, such as `schedule`, `deletion` or `manual`.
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
