# Generated from apps/supabase-operator/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: supabasedatabases.supacontrol.qubitquilt.com
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: supacontrol.qubitquilt.com
  scope: Cluster
  names:
    kind: SupabaseDatabase
    listKind: SupabaseDatabaseList
    plural: supabasedatabases
    singular: supabasedatabase
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Phase
          jsonPath: .status.phase.name
          type: string
        - name: Primary
          jsonPath: .status.state.primary
          type: integer
        - name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          type: string
        - name: Age
          jsonPath: .metadata.creationTimestamp
          type: date
      schema:
        openAPIV3Schema:
          description: "Internal: the Postgres of the SupabaseInstance of this name. Change the instance's spec, never this."
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              description: Derived from the instance. Its form may change in any version.
              properties: {}
              x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              properties:
                phase:
                  type: object
                  description: The step that the database is at.
                  properties: {}
                  x-kubernetes-preserve-unknown-fields: true
                state:
                  type: object
                  required:
                    - chartVersion
                    - image
                    - primary
                    - memberNumbers
                  description: What was decided. Each step is recorded here before it is carried out.
                  properties:
                    chartVersion:
                      type: string
                      description: The set of images.
                    image:
                      type: string
                      description: Postgres' image.
                    engine:
                      description: Absent while a project of version 0.1.0 has not moved to it.
                      type: string
                      enum:
                        - Patroni
                    primary:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                      description: The number of the member that takes writes.
                    memberNumbers:
                      type: array
                      description: All members, the primary too.
                      items:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                    removedNumbers:
                      description: Set by version 0.1.0 only.
                      type: array
                      items:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                    unverified:
                      description: Members whose volume may hold rows that the primary lacks, and is never deleted.
                      type: array
                      items:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                    keptClaims:
                      description: The claims of such members from before a restore. They are never deleted either.
                      type: array
                      items:
                        type: string
                    dataGeneration:
                      description: What the claims' names end in, once a restore or an upgrade has replaced them.
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    fills:
                      description: How many times a new claim has been filled, or tried to be.
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    systemIdentifier:
                      description: Postgres' own mark of its data. No member starts on other data.
                      type: string
                    hasServed:
                      description: The primary has been ready, so its volume may hold rows.
                      type: boolean
                    closing:
                      description: The instance is being deleted, and only its last backup reaches the primary.
                      type: boolean
                    promoting:
                      description: The member that is taking over from the primary.
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    promotion:
                      description: The value of `database.promote` that has been acted on.
                      type: object
                      required:
                        - member
                        - force
                      properties:
                        member:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                          description: As in the spec.
                        force:
                          type: boolean
                          description: As in the spec.
                        failed:
                          description: The member did not take over.
                          type: boolean
                    switchoverFailedAt:
                      description: When the last switchover was given up.
                      type: string
                    update:
                      description: The update that is under way.
                      type: object
                      required:
                        - chartVersion
                        - image
                        - backup
                        - members
                      properties:
                        chartVersion:
                          type: string
                          description: The set of images.
                        image:
                          type: string
                          description: Postgres' image.
                        backup:
                          type: string
                          description: The SupabaseBackup that it waits for.
                        members:
                          type: array
                          description: Those that have the new image.
                          items:
                            type: integer
                            minimum: -9007199254740991
                            maximum: 9007199254740991
                    upgrade:
                      description: The change of the major version that is under way, or has failed.
                      type: object
                      required:
                        - chartVersion
                        - image
                        - backup
                      properties:
                        chartVersion:
                          type: string
                          description: The set of images.
                        image:
                          type: string
                          description: Postgres' image.
                        backup:
                          type: string
                          description: The SupabaseBackup that the new version is filled from.
                        error:
                          description: Why it failed. The project then runs on its old data.
                          type: string
                    lastRestore:
                      description: The last request to replace the data.
                      type: object
                      required:
                        - id
                        - phase
                      properties:
                        id:
                          type: string
                          description: Tells requests apart.
                        phase:
                          type: string
                          enum:
                            - Running
                            - Completed
                            - Failed
                          description: After `Failed`, the old data is in use again.
                        stoppedAt:
                          description: By when the old primary had stopped.
                          type: string
                        error:
                          description: Why it failed.
                          type: string
                        skipped:
                          description: What the source has and was left out.
                          type: array
                          items:
                            type: string
                    restore:
                      description: The backup that the instance was filled from.
                      type: object
                      required:
                        - location
                        - postgresVersion
                        - completed
                      properties:
                        location:
                          type: string
                          description: Where the backup is stored.
                        postgresVersion:
                          type: string
                          description: Of the server that the backup was taken from.
                        plan:
                          description: The way through an archive to the time that was asked for.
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
                        completed:
                          type: boolean
                          description: Until then nothing is served.
                        skipped:
                          description: Objects and grants that were not restored, because something that they depend on is missing.
                          type: array
                          items:
                            type: string
                        files:
                          description: The archive that has the backup's files of Storage.
                          type: object
                          required:
                            - archive
                            - tag
                          properties:
                            archive:
                              type: string
                              description: Its folder.
                            tag:
                              type: string
                              description: Of the snapshots.
                        hosts:
                          description: The backup's hosts, which are used unless the spec gives others.
                          type: object
                          required:
                            - api
                            - studio
                          properties:
                            api:
                              type: string
                              description: The API's.
                            studio:
                              type: string
                              description: Studio's.
                fallback:
                  type: object
                  description: What to return to, if the data that was just filled does not come to serve.
                  properties: {}
                  x-kubernetes-preserve-unknown-fields: true
                mode:
                  type: string
                  enum:
                    - serving
                    - private
                  description: What the members were started as. Only Jobs reach a `private` one, and its pg_cron is off.
                health:
                  type: array
                  description: Why members are not ready, for the instance to show.
                  items:
                    type: object
                    description: Of a member that should run.
                    properties: {}
                    x-kubernetes-preserve-unknown-fields: true
                observedAt:
                  type: string
                  description: When the members were seen as they are listed. It moves only with another change.
                members:
                  type: array
                  description: The primary and its replicas.
                  items:
                    type: object
                    required:
                      - name
                      - role
                      - state
                    properties:
                      name:
                        type: string
                        description: Of its StatefulSet and its claim.
                      role:
                        type: string
                        enum:
                          - primary
                          - replica
                        description: Only the primary takes writes.
                      state:
                        type: string
                        enum:
                          - Starting
                          - Ready
                          - Streaming
                          - CatchingUp
                          - Ahead
                          - Restoring
                          - Stopped
                          - Failing
                          - DataLost
                          - Unknown
                        description: A healthy primary is `Ready`, and a healthy replica `Streaming`.
                      version:
                        description: Postgres', as the member last reported it.
                        type: string
                renderedFrom:
                  type: object
                  description: The spec that the members' pods follow from, unless they are being rolled.
                  properties: {}
                  x-kubernetes-preserve-unknown-fields: true
                awaitingUpdate:
                  type: array
                  description: The members that a newer operator would restart.
                  items:
                    type: string
                notices:
                  type: array
                  description: What the spec asks in vain.
                  items:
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
