# Generated from apps/supabase-operator/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: supabaserestores.supacontrol.qubitquilt.com
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: supacontrol.qubitquilt.com
  scope: Namespaced
  names:
    kind: SupabaseRestore
    listKind: SupabaseRestoreList
    plural: supabaserestores
    singular: supabaserestore
    shortNames:
      - sbr
    categories:
      - readiness-sources
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Instance
          jsonPath: .spec.instanceRef.name
          type: string
        - name: Project
          jsonPath: .spec.projectRef.name
          type: string
        - name: Phase
          jsonPath: .status.phase
          type: string
        - name: Time
          jsonPath: .spec.time
          type: string
        - name: Backup
          jsonPath: .spec.backup
          type: string
        - name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          type: string
        - name: Age
          jsonPath: .metadata.creationTimestamp
          type: date
      schema:
        openAPIV3Schema:
          description: Rewinds a project's database in place, once. The project keeps its keys, its hosts and all else.
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              x-kubernetes-validations:
                - rule: has(self.instanceRef) != has(self.projectRef)
                  message: give one of instanceRef and projectRef
                - rule: "!has(self.projectRef) || !has(self.encryptionKeySecretRef)"
                  message: encryptionKeySecretRef goes with instanceRef
                - rule: has(self.time) != has(self.backup)
                  message: give one of time and backup
                - rule: has(self.instanceRef) == has(oldSelf.instanceRef) && (!has(self.instanceRef) || self.instanceRef == oldSelf.instanceRef) && has(self.projectRef) == has(oldSelf.projectRef) && (!has(self.projectRef) || self.projectRef == oldSelf.projectRef) && has(self.time) == has(oldSelf.time) && (!has(self.time) || self.time == oldSelf.time) && has(self.backup) == has(oldSelf.backup) && (!has(self.backup) || self.backup == oldSelf.backup)
                  message: "a restore runs once: create another"
              properties:
                instanceRef:
                  description: The SupabaseInstance to restore. It is honoured only in the operator's namespace.
                  type: object
                  required:
                    - name
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      description: The instance's name.
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                projectRef:
                  description: The SupabaseProject of this namespace to restore.
                  type: object
                  required:
                    - name
                  properties:
                    name:
                      type: string
                      maxLength: 63
                      description: The project's name.
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                time:
                  description: The moment to go back to.
                  type: string
                  maxLength: 40
                  x-kubernetes-validations:
                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?(Z|[+-]\\d\\d:\\d\\d)$"))'
                      optionalOldSelf: true
                      message: must be a time with its zone, such as 2027-01-05T09:30:00Z or 2027-01-05T10:30:00.250+01:00
                backup:
                  description: The SupabaseBackup to go back to, or with `projectRef` the SupabaseProjectBackup.
                  type: string
                  maxLength: 253
                  x-kubernetes-validations:
                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                      optionalOldSelf: true
                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                encryptionKeySecretRef:
                  description: "The backup's key, in the project's namespace. Default: the instance's `backup.encryptionKeySecretRef`."
                  type: object
                  required:
                    - name
                    - key
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                    key:
                      type: string
                      maxLength: 253
                      description: The entry that holds the value.
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[\\w.-]+$"))'
                          optionalOldSelf: true
                          message: must be letters, digits, "-", "_" and "."
                force:
                  description: Go on although the present cannot be secured, so that nothing can undo it.
                  type: boolean
            status:
              type: object
              properties:
                phase:
                  type: string
                  enum:
                    - Pending
                    - Restoring
                    - Completed
                    - Failed
                  description: The project is down only while it is `Restoring`. After `Failed` it has its old data.
                errorMessage:
                  type: string
                  description: Why the phase is `Failed`.
                instanceUid:
                  type: string
                  description: Tells apart instances that had the same name.
                startTime:
                  type: string
                  description: When the project was asked to stop.
                replacedTime:
                  type: string
                  description: When the restored data took the place of the old.
                completionTime:
                  type: string
                  description: When it was completed, or failed.
                backupName:
                  type: string
                  description: The SupabaseBackup that `spec.backup` stands for.
                plan:
                  type: object
                  required:
                    - secret
                    - backup
                    - postgresVersion
                    - systemIdentifier
                    - timeline
                    - lastSegment
                    - isComplete
                    - isCopy
                  description: The way to `spec.time`.
                  properties:
                    secret:
                      type: string
                      description: The Secret in the project's namespace that opens the archive.
                    backup:
                      type: string
                      description: pgBackRest's label of the base backup.
                    postgresVersion:
                      type: string
                      description: The major version that it is of.
                    systemIdentifier:
                      type: string
                      description: Postgres' own mark of the data.
                    timeline:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                      description: The timeline that has the history as it was at that time.
                    time:
                      description: "Where the replay stops. Absent: after `lastSegment`."
                      type: string
                    lastSegment:
                      type: string
                      description: The number of the last WAL segment that may be replayed, in hexadecimal.
                    isComplete:
                      type: boolean
                      description: Nothing was committed between the end of that segment and `time`.
                    isCopy:
                      type: boolean
                      description: Cron jobs, webhooks and subscriptions are switched off.
                    schemaOnly:
                      description: The rows are removed.
                      type: boolean
                securedIn:
                  type: string
                  enum:
                    - Archive
                    - Backup
                    - Nothing
                  description: What has the state from before the restore.
                undo:
                  type: object
                  description: What to give another SupabaseRestore, to undo this one.
                  properties:
                    time:
                      description: The last moment of the old data that the archive has.
                      type: string
                    backup:
                      description: The SupabaseBackup that was taken of it.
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
