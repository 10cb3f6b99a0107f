# Generated from apps/supabase-operator/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: supabasebackups.supacontrol.qubitquilt.com
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: supacontrol.qubitquilt.com
  scope: Cluster
  names:
    kind: SupabaseBackup
    listKind: SupabaseBackupList
    plural: supabasebackups
    singular: supabasebackup
    shortNames:
      - sbb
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
        - name: Phase
          jsonPath: .status.phase
          type: string
        - name: Started
          jsonPath: .status.startTime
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
          description: A copy of an instance's databases, roles, keys and files. It outlives the instance.
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - instanceRef
              properties:
                instanceRef:
                  type: object
                  required:
                    - name
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: instanceRef is immutable
                  description: The SupabaseInstance to back up.
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      description: The instance's name.
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                    uid:
                      description: Only this incarnation of the name.
                      type: string
                      maxLength: 63
                deletionPolicy:
                  description: What becomes of the stored copy. Default `Delete`.
                  type: string
                  enum:
                    - Delete
                    - Retain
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
                instanceUid:
                  type: string
                  description: Tells apart instances that had the same name.
                projectName:
                  type: string
                  description: A restore under this name gets the keys and hosts back.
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
                checksum:
                  type: string
                  description: Of the file `SHA256SUMS`, which lists every other file's.
                encrypted:
                  type: boolean
                  description: With the key that the instance's `backup.encryptionKeySecretRef` named at the time.
                keyId:
                  type: string
                  description: Tells keys apart, so that a restore with another is refused before it stops anything.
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
                files:
                  type: object
                  description: Storage's files. Absent if it has none on a volume.
                  properties:
                    archive:
                      description: The folder of the archive that has them, under the tag of this object's uid.
                      type: string
                    error:
                      description: Why they are not in this backup.
                      type: string
                location:
                  type: string
                  description: "`pvc://<namespace>/<claim>/<path>` or `s3://<bucket>/<path>`."
                store:
                  type: object
                  required:
                    - namespace
                    - path
                  description: The location, in its parts.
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
                copyRemoved:
                  type: boolean
                  description: The object is being deleted, and its stored copy is gone.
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
