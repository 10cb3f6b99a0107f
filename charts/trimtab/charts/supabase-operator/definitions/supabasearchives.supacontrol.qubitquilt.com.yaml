# Generated from apps/supabase-operator/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: supabasearchives.supacontrol.qubitquilt.com
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: supacontrol.qubitquilt.com
  scope: Cluster
  names:
    kind: SupabaseArchive
    listKind: SupabaseArchiveList
    plural: supabasearchives
    singular: supabasearchive
    shortNames:
      - sba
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
        - name: From
          jsonPath: .status.windows[0].from
          type: string
        - name: Closed
          jsonPath: .status.closedAt
          type: string
        - name: Location
          jsonPath: .status.location
          type: string
        - name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          type: string
        - name: Age
          jsonPath: .metadata.creationTimestamp
          type: date
      schema:
        openAPIV3Schema:
          description: An instance's WAL, base backups and Storage files in one place. The operator writes it. It outlives the instance, and deleting it deletes what is stored.
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - instanceRef
                - number
                - projectName
                - projectNamespace
                - store
                - mode
                - policy
              properties:
                instanceRef:
                  type: object
                  required:
                    - name
                    - uid
                  description: The SupabaseInstance that it is of.
                  properties:
                    name:
                      type: string
                      description: The instance's name.
                    uid:
                      type: string
                      description: Tells apart instances that had the same name.
                number:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: Counts the instance's archives. Another target or key begins the next.
                projectName:
                  type: string
                  description: A restore under this name gets the keys and hosts back.
                projectNamespace:
                  type: string
                  description: Where the pods are that may reach it.
                store:
                  type: object
                  required:
                    - namespace
                    - path
                  description: Where it is stored.
                  properties:
                    namespace:
                      type: string
                      description: Of the PersistentVolumeClaim or the Secret, and of the Jobs.
                    claim:
                      description: The PersistentVolumeClaim that holds it.
                      type: string
                    secret:
                      description: The Secret that opens the bucket that holds it.
                      type: string
                    bucket:
                      description: The bucket that holds it.
                      type: string
                    path:
                      type: string
                      description: Its folder in the volume or the bucket.
                mode:
                  type: string
                  enum:
                    - Archiving
                    - FilesOnly
                    - Paused
                    - Replaced
                  description: In `FilesOnly` no WAL is archived. One that is `Replaced` by the instance's next is only kept.
                policy:
                  type: object
                  required:
                    - retentionDays
                    - intervalHours
                    - fullEveryDays
                  description: The instance's `backup.archive`.
                  properties:
                    retentionDays:
                      description: How far back a restore can go. Default 7.
                      type: integer
                      minimum: 1
                      maximum: 3650
                    intervalHours:
                      description: Between base backups. Default 24.
                      type: integer
                      minimum: 1
                      maximum: 8760
                    fullEveryDays:
                      description: Other base backups are incremental. Default 7.
                      type: integer
                      minimum: 1
                      maximum: 365
            status:
              type: object
              properties:
                location:
                  type: string
                  description: "`pvc://<namespace>/<claim>/<path>` or `s3://<bucket>/<path>`."
                windows:
                  maxItems: 20
                  type: array
                  description: The times that can be restored, oldest first.
                  items:
                    type: object
                    required:
                      - from
                    properties:
                      from:
                        type: string
                        description: The earliest time.
                      until:
                        description: The latest time. Absent while WAL is being archived.
                        type: string
                lastBaseBackup:
                  type: object
                  required:
                    - label
                    - type
                    - time
                    - storedBytes
                  description: The newest base backup.
                  properties:
                    label:
                      type: string
                      description: pgBackRest's name for it.
                    type:
                      type: string
                      description: "`full` or `incr`."
                    time:
                      type: string
                      description: When it ended.
                    storedBytes:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                      description: What it added to the archive.
                interruptedAt:
                  type: string
                  description: Since when WAL has been waiting in vain, or has not been archived at all.
                closedAt:
                  type: string
                  description: When it was replaced, or its instance was deleted.
                goesWithBackups:
                  type: boolean
                  description: It is deleted with its deleted instance's last SupabaseBackup.
                erased:
                  type: boolean
                  description: The object is being deleted, and its stored files are gone.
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
