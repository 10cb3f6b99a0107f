# Generated from apps/supabase-operator/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: supabaseprojects.supacontrol.qubitquilt.com
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: supacontrol.qubitquilt.com
  scope: Namespaced
  names:
    kind: SupabaseProject
    listKind: SupabaseProjectList
    plural: supabaseprojects
    singular: supabaseproject
    shortNames:
      - sbp
    categories:
      - credential-sources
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
        - name: URL
          jsonPath: .status.apiUrl
          type: string
        - name: Reason
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
          type: string
        - name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          type: string
        - name: Age
          jsonPath: .metadata.creationTimestamp
          type: date
      schema:
        openAPIV3Schema:
          description: A team's Supabase project. The Secrets and ConfigMaps that it names are in its own namespace.
          type: object
          x-kubernetes-validations:
            - rule: oldSelf.hasValue() && [self.?metadata.?name] == [oldSelf.?metadata.?name] || (self.metadata.name.matches("^[a-z0-9-]{1,43}$"))
              optionalOldSelf: true
              message: a project's name has at most 43 lower-case letters, digits and hyphens
          properties:
            spec:
              default: {}
              type: object
              x-kubernetes-validations:
                - rule: "!has(self.cloneFrom) || !has(self.database) || !has(self.database.restoreFrom)"
                  message: give only one of cloneFrom and database.restoreFrom
              properties:
                className:
                  description: The SupabaseClass. Default `default`.
                  type: string
                  maxLength: 63
                  x-kubernetes-validations:
                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                      optionalOldSelf: true
                      message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                paused:
                  description: Stops all pods, and keeps the volumes.
                  type: boolean
                expiresAfter:
                  description: The project is deleted this long after its creation.
                  type: string
                  maxLength: 10
                  x-kubernetes-validations:
                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[0-9]{1,9}[smhd]$"))'
                      optionalOldSelf: true
                      message: must be a whole number with s, m, h or d, such as 72h
                cloneFrom:
                  description: Starts the project as a copy of another.
                  type: object
                  required:
                    - project
                  properties:
                    project:
                      type: string
                      maxLength: 63
                      description: Another SupabaseProject of this namespace.
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                    time:
                      description: "The moment to copy. Default: now."
                      type: string
                      maxLength: 40
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?(Z|[+-]\\d\\d:\\d\\d)$"))'
                          optionalOldSelf: true
                          message: must be a time with its zone, such as 2027-01-05T09:30:00Z or 2027-01-05T10:30:00.250+01:00
                    schemaOnly:
                      description: Leaves out the rows, and Storage's files.
                      type: boolean
                    sendMail:
                      description: Lets Auth send mails.
                      type: boolean
                    fireWebhooks:
                      description: Switches webhooks on. That cannot be taken back.
                      type: boolean
                    runCronJobs:
                      description: Switches the source's cron jobs on. That cannot be taken back.
                      type: boolean
                migrations:
                  description: Migrations, a seed and functions from Git.
                  type: object
                  required:
                    - sourceRef
                  properties:
                    sourceRef:
                      type: object
                      required:
                        - kind
                        - name
                      description: A Flux source in this namespace.
                      properties:
                        kind:
                          type: string
                          enum:
                            - GitRepository
                            - OCIRepository
                            - Bucket
                          description: One of Flux's kinds of source.
                        name:
                          type: string
                          maxLength: 253
                          description: The source's name.
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                    path:
                      description: The Supabase CLI's folder, from the source's root. Default `supabase`.
                      type: string
                      maxLength: 500
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[^\\\\]*$"))'
                          optionalOldSelf: true
                          message: must have "/" between its parts
                    includeAll:
                      description: Also apply a file that is older than the last one applied, or while applied files are missing.
                      type: boolean
                ingress:
                  description: Hosts under the class's `limits.domains`.
                  type: object
                  properties:
                    apiHost:
                      description: Default `<projectName>-api.<ingressDomain>`.
                      type: string
                      maxLength: 253
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                        - rule: '[optional.of(self)] == [oldSelf] || (!self.matches("[^.]{64}"))'
                          optionalOldSelf: true
                          message: must have at most 63 characters between dots
                    studioHost:
                      description: Default `<projectName>-studio.<ingressDomain>`.
                      type: string
                      maxLength: 253
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                        - rule: '[optional.of(self)] == [oldSelf] || (!self.matches("[^.]{64}"))'
                          optionalOldSelf: true
                          message: must have at most 63 characters between dots
                keys:
                  description: The rotation of keys.
                  type: object
                  properties:
                    rotate:
                      description: Raise a number to have that key replaced.
                      type: object
                      properties:
                        jwtSecret:
                          description: Also replaces the ES256 signing key, `anon-key` and `service-role-key`.
                          type: integer
                          minimum: 0
                          maximum: 9007199254740991
                        databasePassword:
                          description: Of every role that logs in.
                          type: integer
                          minimum: 0
                          maximum: 9007199254740991
                        dashboardPassword:
                          description: Of Studio's login.
                          type: integer
                          minimum: 0
                          maximum: 9007199254740991
                        apiKeys:
                          description: "`publishable-key` and `secret-key`."
                          type: integer
                          minimum: 0
                          maximum: 9007199254740991
                backup:
                  description: When the database is backed up.
                  type: object
                  properties:
                    schedule:
                      description: Five fields of cron. Default `0 0 * * *`.
                      type: string
                      maxLength: 200
                    timeZone:
                      description: Such as `Europe/Oslo`. Default `UTC`.
                      type: string
                      maxLength: 63
                    suspend:
                      description: Makes no scheduled backups.
                      type: boolean
                    retention:
                      description: Which scheduled backups are kept. The newest good one always is.
                      type: object
                      properties:
                        count:
                          description: Default 7.
                          type: integer
                          minimum: 1
                          maximum: 1000
                        maxAgeDays:
                          description: "Default: no limit."
                          type: integer
                          minimum: 1
                          maximum: 9007199254740991
                    finalBackup:
                      description: False lets the instance be deleted with no last backup.
                      type: boolean
                database:
                  type: object
                  description: Postgres.
                  properties:
                    replicas:
                      description: The primary and its streaming replicas. Default 1.
                      type: integer
                      minimum: 1
                      maximum: 9
                    synchronous:
                      description: A commit waits for a replica, while one is there, so that a failover loses no row. Default true.
                      type: boolean
                    parameters:
                      description: Postgres' settings. Quote a value that is not a whole number, such as 'on' or '1.1'.
                      type: object
                      maxProperties: 200
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                    promote:
                      description: The member that is to be the primary.
                      type: object
                      required:
                        - member
                      properties:
                        member:
                          type: integer
                          minimum: 0
                          maximum: 8
                          description: Its number, as in `db-1`.
                        force:
                          description: Go on although the member may lack the last rows.
                          type: boolean
                    resources:
                      description: As in a container.
                      type: object
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          properties:
                            cpu:
                              description: Such as `500m`.
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Such as `1Gi`.
                              x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          properties:
                            cpu:
                              description: Such as `500m`.
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Such as `1Gi`.
                              x-kubernetes-int-or-string: true
                    volume:
                      description: Each member's volume.
                      type: object
                      properties:
                        size:
                          description: It can be raised where the storage class allows expansion.
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || ([(type(dyn(self)) in [int] ? double(self) : self < ':' && isQuantity(self) ? quantity(self).asApproximateFloat() : -1.0)].map(bytes, bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be a quantity of at least 1M, such as 10Gi
                              messageExpression: "[type(dyn(self)) in [int] ? '%s'.format([self]) : self.find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self)) in [int] ? '' : self.charAt(size(number) + (self.charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self, number, double(number) > 4096.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self, number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self, number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self, number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                            - rule: "[(type(dyn(self)) in [int] ? double(self) : self < ':' && isQuantity(self) ? quantity(self).asApproximateFloat() : -1.0)].map(bytes, bytes < 0.0 || (type(dyn(oldSelf)) in [int] ? double(oldSelf) : oldSelf < ':' && isQuantity(oldSelf) ? quantity(oldSelf).asApproximateFloat() : -1.0) <= bytes * 1.000000000000001)[0]"
                              message: a volume cannot shrink
                          x-kubernetes-int-or-string: true
                    restoreFrom:
                      description: Fills a new project from a backup.
                      type: object
                      required:
                        - backup
                      properties:
                        backup:
                          type: string
                          maxLength: 253
                          description: A SupabaseProjectBackup of this namespace.
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                auth:
                  type: object
                  description: "Auth: sign-up, sign-in and tokens."
                  properties:
                    enabled:
                      description: "Default: true for all but the pooler, or as `COMPONENT_DEFAULTS` says."
                      type: boolean
                    replicas:
                      description: How many pods. Default 1.
                      type: integer
                      minimum: 1
                      maximum: 100
                    resources:
                      description: As in a container.
                      type: object
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          properties:
                            cpu:
                              description: Such as `500m`.
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Such as `1Gi`.
                              x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          properties:
                            cpu:
                              description: Such as `500m`.
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Such as `1Gi`.
                              x-kubernetes-int-or-string: true
                    siteUrl:
                      description: "Your app's address, where links in mails lead. Default: the API's URL."
                      type: string
                      maxLength: 2048
                    redirectUrls:
                      description: More addresses that a sign-in may lead back to.
                      maxItems: 200
                      type: array
                      items:
                        type: string
                        maxLength: 2048
                    disableSignup:
                      description: Refuses new users.
                      type: boolean
                    autoConfirm:
                      description: Accept new users without a mail. Default false.
                      type: boolean
                    jwtExpirySeconds:
                      description: The life of a user's token. Default 3600.
                      type: integer
                      minimum: 1
                      maximum: 9007199254740991
                    smtp:
                      description: How Auth sends mails.
                      type: object
                      required:
                        - host
                        - senderEmail
                      properties:
                        host:
                          type: string
                          maxLength: 2048
                          description: The mail server.
                        port:
                          description: Default 587.
                          type: integer
                          minimum: 1
                          maximum: 65535
                        username:
                          description: The login at that server.
                          type: string
                          maxLength: 2048
                        passwordSecretRef:
                          type: object
                          required:
                            - name
                            - key
                          description: A key of an object in the instance's or the project's namespace.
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
                        senderEmail:
                          type: string
                          maxLength: 2048
                          description: The address that mails come from.
                        senderName:
                          description: The name shown beside it.
                          type: string
                          maxLength: 2048
                    providers:
                      description: OAuth providers that users may sign in with.
                      maxItems: 50
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                        - name
                      items:
                        type: object
                        required:
                          - name
                          - clientId
                          - clientSecretRef
                        properties:
                          name:
                            type: string
                            maxLength: 253
                            description: As Auth knows it, such as `github` or `linkedin_oidc`.
                            x-kubernetes-validations:
                              - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z][a-z0-9_]*$"))'
                                optionalOldSelf: true
                                message: must be lower-case letters, digits and "_", starting with a letter
                          clientId:
                            type: string
                            maxLength: 2048
                            description: Of your app at that provider.
                          clientSecretRef:
                            type: object
                            required:
                              - name
                              - key
                            description: A key of an object in the instance's or the project's namespace.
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
                          url:
                            description: For a provider that you host, such as GitLab or Keycloak.
                            type: string
                            maxLength: 2048
                rest:
                  type: object
                  description: PostgREST, which serves tables over HTTP.
                  properties:
                    enabled:
                      description: "Default: true for all but the pooler, or as `COMPONENT_DEFAULTS` says."
                      type: boolean
                    replicas:
                      description: How many pods. Default 1.
                      type: integer
                      minimum: 1
                      maximum: 100
                    resources:
                      description: As in a container.
                      type: object
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          properties:
                            cpu:
                              description: Such as `500m`.
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Such as `1Gi`.
                              x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          properties:
                            cpu:
                              description: Such as `500m`.
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Such as `1Gi`.
                              x-kubernetes-int-or-string: true
                    schemas:
                      description: "The schemas that are served. Default: `public` and `graphql_public`."
                      minItems: 1
                      maxItems: 100
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 63
                    maxRows:
                      description: The most rows in one answer. Default 1000.
                      type: integer
                      minimum: 1
                      maximum: 9007199254740991
                realtime:
                  type: object
                  description: Realtime, over WebSockets.
                  properties:
                    enabled:
                      description: "Default: true for all but the pooler, or as `COMPONENT_DEFAULTS` says."
                      type: boolean
                    replicas:
                      description: How many pods. Default 1.
                      type: integer
                      minimum: 1
                      maximum: 100
                    resources:
                      description: As in a container.
                      type: object
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          properties:
                            cpu:
                              description: Such as `500m`.
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Such as `1Gi`.
                              x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          properties:
                            cpu:
                              description: Such as `500m`.
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Such as `1Gi`.
                              x-kubernetes-int-or-string: true
                storage:
                  type: object
                  description: "Storage: uploads and downloads."
                  properties:
                    enabled:
                      description: "Default: true for all but the pooler, or as `COMPONENT_DEFAULTS` says."
                      type: boolean
                    replicas:
                      description: How many pods. Default 1.
                      type: integer
                      minimum: 1
                      maximum: 100
                    resources:
                      description: As in a container.
                      type: object
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          properties:
                            cpu:
                              description: Such as `500m`.
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Such as `1Gi`.
                              x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          properties:
                            cpu:
                              description: Such as `500m`.
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Such as `1Gi`.
                              x-kubernetes-int-or-string: true
                    volume:
                      description: For files, unless `s3` is set.
                      type: object
                      properties:
                        size:
                          description: It can be raised where the storage class allows expansion.
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || ([(type(dyn(self)) in [int] ? double(self) : self < ':' && isQuantity(self) ? quantity(self).asApproximateFloat() : -1.0)].map(bytes, bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be a quantity of at least 1M, such as 10Gi
                              messageExpression: "[type(dyn(self)) in [int] ? '%s'.format([self]) : self.find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self)) in [int] ? '' : self.charAt(size(number) + (self.charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self, number, double(number) > 4096.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self, number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self, number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self, number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                            - rule: "[(type(dyn(self)) in [int] ? double(self) : self < ':' && isQuantity(self) ? quantity(self).asApproximateFloat() : -1.0)].map(bytes, bytes < 0.0 || (type(dyn(oldSelf)) in [int] ? double(oldSelf) : oldSelf < ':' && isQuantity(oldSelf) ? quantity(oldSelf).asApproximateFloat() : -1.0) <= bytes * 1.000000000000001)[0]"
                              message: a volume cannot shrink
                          x-kubernetes-int-or-string: true
                    fileSizeLimitBytes:
                      description: The largest upload. Default 50 MiB.
                      type: integer
                      minimum: 1
                      maximum: 9007199254740991
                    s3:
                      description: Keep files in this bucket instead of a volume.
                      type: object
                      required:
                        - bucket
                        - accessKeyIdSecretRef
                        - secretAccessKeySecretRef
                      properties:
                        bucket:
                          type: string
                          maxLength: 255
                          description: The bucket's name.
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[\\w.-]+$"))'
                              optionalOldSelf: true
                              message: must be the name alone, in letters, digits, "-", "_" and "."
                        region:
                          description: Default `us-east-1`.
                          type: string
                          maxLength: 63
                        endpoint:
                          description: "Default: Amazon's."
                          type: string
                          maxLength: 2048
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^https?:\\/\\/\\S+$"))'
                              optionalOldSelf: true
                              message: must be an http:// or https:// URL
                        accessKeyIdSecretRef:
                          type: object
                          required:
                            - name
                            - key
                          description: A key of an object in the instance's or the project's namespace.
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
                        secretAccessKeySecretRef:
                          type: object
                          required:
                            - name
                            - key
                          description: A key of an object in the instance's or the project's namespace.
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
                        forcePathStyle:
                          description: "Default: true with an `endpoint`."
                          type: boolean
                functions:
                  type: object
                  description: The runtime of Edge Functions.
                  properties:
                    enabled:
                      description: "Default: true for all but the pooler, or as `COMPONENT_DEFAULTS` says."
                      type: boolean
                    replicas:
                      description: How many pods. Default 1.
                      type: integer
                      minimum: 1
                      maximum: 100
                    resources:
                      description: As in a container.
                      type: object
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          properties:
                            cpu:
                              description: Such as `500m`.
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Such as `1Gi`.
                              x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          properties:
                            cpu:
                              description: Such as `500m`.
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Such as `1Gi`.
                              x-kubernetes-int-or-string: true
                    env:
                      description: Added to the environment. It wins over the operator's values.
                      maxItems: 200
                      type: array
                      x-kubernetes-validations:
                        - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, !has(each.valueFrom) || (!has(each.value) || each.value == '') && has(each.valueFrom.secretKeyRef) != has(each.valueFrom.configMapKeyRef)))"
                          optionalOldSelf: true
                          message: a variable takes either a value, or a valueFrom with one of secretKeyRef and configMapKeyRef
                          messageExpression: "'%s takes either a value, or a valueFrom with one of secretKeyRef and configMapKeyRef'.format([self.filter(each, !(!has(each.valueFrom) || (!has(each.value) || each.value == '') && has(each.valueFrom.secretKeyRef) != has(each.valueFrom.configMapKeyRef)))[0].name])"
                      items:
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            type: string
                            maxLength: 1024
                            x-kubernetes-validations:
                              - rule: self.matches("^[A-Za-z_][\\w.-]*$")
                                message: must be letters, digits, "_", "-" and ".", starting with a letter or "_"
                          value:
                            description: The value itself.
                            type: string
                          valueFrom:
                            description: Where the value is, instead. Pods roll when it changes.
                            type: object
                            properties:
                              secretKeyRef:
                                type: object
                                required:
                                  - name
                                  - key
                                description: A key of an object in the instance's or the project's namespace.
                                properties:
                                  name:
                                    type: string
                                    maxLength: 253
                                    x-kubernetes-validations:
                                      - rule: self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$")
                                        message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                                  key:
                                    type: string
                                    maxLength: 253
                                    description: The entry that holds the value.
                                    x-kubernetes-validations:
                                      - rule: self.matches("^[\\w.-]+$")
                                        message: must be letters, digits, "-", "_" and "."
                              configMapKeyRef:
                                type: object
                                required:
                                  - name
                                  - key
                                description: A key of an object in the instance's or the project's namespace.
                                properties:
                                  name:
                                    type: string
                                    maxLength: 253
                                    x-kubernetes-validations:
                                      - rule: self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$")
                                        message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                                  key:
                                    type: string
                                    maxLength: 253
                                    description: The entry that holds the value.
                                    x-kubernetes-validations:
                                      - rule: self.matches("^[\\w.-]+$")
                                        message: must be letters, digits, "-", "_" and "."
                    verifyJwt:
                      description: Refuse calls that have no valid token. Default true.
                      type: boolean
                    sources:
                      description: The functions.
                      maxItems: 200
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                        - name
                      items:
                        type: object
                        required:
                          - name
                          - configMapRef
                        properties:
                          name:
                            type: string
                            maxLength: 63
                            x-kubernetes-validations:
                              - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\w[\\w-]*$"))'
                                optionalOldSelf: true
                                message: must be letters, digits, "_" and "-", and not start with "-"
                              - rule: self != 'main'
                                message: the name main belongs to the router
                          configMapRef:
                            type: object
                            required:
                              - name
                            description: Each key is a file of the function, starting with `index.ts`.
                            properties:
                              name:
                                type: string
                                maxLength: 253
                                x-kubernetes-validations:
                                  - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                                    optionalOldSelf: true
                                    message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                studio:
                  type: object
                  description: Studio, the dashboard.
                  properties:
                    enabled:
                      description: "Default: true for all but the pooler, or as `COMPONENT_DEFAULTS` says."
                      type: boolean
                pooler:
                  type: object
                  description: Supavisor, a pool of connections to Postgres.
                  properties:
                    enabled:
                      description: "Default: true for all but the pooler, or as `COMPONENT_DEFAULTS` says."
                      type: boolean
                    replicas:
                      description: How many pods. Default 1.
                      type: integer
                      minimum: 1
                      maximum: 100
                    resources:
                      description: As in a container.
                      type: object
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          properties:
                            cpu:
                              description: Such as `500m`.
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Such as `1Gi`.
                              x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          properties:
                            cpu:
                              description: Such as `500m`.
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Such as `1Gi`.
                              x-kubernetes-int-or-string: true
            status:
              type: object
              properties:
                phase:
                  type: string
                  enum:
                    - Pending
                    - Provisioning
                    - ProvisioningInProgress
                    - Running
                    - Paused
                    - Deleting
                    - DeletingInProgress
                    - Failed
                  description: The project's state, in one word.
                instanceName:
                  type: string
                  description: The SupabaseInstance that runs it.
                namespace:
                  type: string
                  description: Where its pods are, for `kubectl logs` and `kubectl port-forward`.
                secretName:
                  type: string
                  description: The Secret in this namespace that has its keys.
                apiUrl:
                  type: string
                  description: What apps connect to.
                studioUrl:
                  type: string
                  description: Where Studio is. Its login is in the Secret `<secretName>-studio`.
                expiresAt:
                  type: string
                  description: When it is deleted.
                limits:
                  type: object
                  description: The class's.
                  properties:
                    projectsPerNamespace:
                      description: Of this class, previews included.
                      type: integer
                      minimum: 0
                      maximum: 9007199254740991
                    databaseReplicas:
                      description: The members of a project's database.
                      type: integer
                      minimum: 0
                      maximum: 9007199254740991
                    serviceReplicas:
                      description: The pods of each service.
                      type: integer
                      minimum: 0
                      maximum: 9007199254740991
                    volumeSize:
                      description: Of each database member's volume, and of Storage's.
                      x-kubernetes-int-or-string: true
                    cpu:
                      description: The most that a container may ask for. It is also each container's default limit.
                      x-kubernetes-int-or-string: true
                    memory:
                      description: As `cpu`.
                      x-kubernetes-int-or-string: true
                    backupsPerNamespace:
                      description: "Backups that never expire: those taken by hand, and last ones. It also limits `backup.retention.count`."
                      type: integer
                      minimum: 0
                      maximum: 9007199254740991
                    domains:
                      description: "A project may choose hosts under these. A part `{namespace}` stands for the project's. Default: none."
                      maxItems: 100
                      type: array
                      items:
                        type: string
                        maxLength: 253
                        x-kubernetes-validations:
                          - rule: self.matches("^(([a-z0-9-]+|[{]namespace[}])[.])*[a-z0-9-]+$")
                            message: must be a domain in lower case, such as apps.example.com or {namespace}.example.com
                database:
                  type: object
                  description: How the database is doing.
                  properties:
                    phase:
                      description: The step that the database is at.
                      type: string
                    recoverableFrom:
                      description: The earliest time that it can be restored to.
                      type: string
                    volumeSize:
                      description: The size of each member's volume, which can only be raised.
                      type: string
                    members:
                      description: The primary and its replicas.
                      type: array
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
                backup:
                  type: object
                  description: How far the backups have come.
                  properties:
                    lastCompleted:
                      description: The newest good SupabaseProjectBackup.
                      type: string
                    finalBackup:
                      description: False if a deletion takes no last backup, whoever has set that.
                      type: boolean
                migrations:
                  type: object
                  required:
                    - seed
                  description: How far the migrations have come.
                  properties:
                    revision:
                      description: The source's revision that was read last.
                      type: string
                    phase:
                      description: "`Blocked` means that the folder or the history is wrong, and `Held` that a restore has undone files."
                      type: string
                      enum:
                        - Applied
                        - Failed
                        - Blocked
                        - Held
                    reason:
                      description: The cause in one word.
                      type: string
                    message:
                      description: What happened, and what to do about it.
                      type: string
                    failedFile:
                      description: The file that failed.
                      type: string
                    latest:
                      description: The newest version that is applied.
                      type: string
                    warnings:
                      description: The first ten ways in which the folder and the history differ.
                      maxItems: 10
                      type: array
                      items:
                        type: object
                        required:
                          - reason
                          - message
                        properties:
                          reason:
                            type: string
                            description: In one word.
                          message:
                            type: string
                            description: In full.
                    seed:
                      type: string
                      enum:
                        - Pending
                        - Done
                        - None
                      description: "`None` for a project that had data before its first migration."
                    functions:
                      description: The functions that are deployed.
                      maxItems: 500
                      type: array
                      items:
                        type: string
                rotations:
                  type: object
                  description: The last requests in `spec.keys.rotate` that were carried out.
                  properties:
                    jwtSecret:
                      description: Also replaces the ES256 signing key, `anon-key` and `service-role-key`.
                      type: integer
                      minimum: 0
                      maximum: 9007199254740991
                    databasePassword:
                      description: Of every role that logs in.
                      type: integer
                      minimum: 0
                      maximum: 9007199254740991
                    dashboardPassword:
                      description: Of Studio's login.
                      type: integer
                      minimum: 0
                      maximum: 9007199254740991
                    apiKeys:
                      description: "`publishable-key` and `secret-key`."
                      type: integer
                      minimum: 0
                      maximum: 9007199254740991
                resumed:
                  type: array
                  description: What has been switched on in a clone.
                  items:
                    type: string
                    enum:
                      - webhooks
                      - cron
                credentialsSecretRef:
                  description: The Secret that holds the keys.
                  type: object
                  required:
                    - namespace
                    - name
                  properties:
                    namespace:
                      type: string
                    name:
                      type: string
                exportedKeys:
                  description: The keys of that Secret that may be exported.
                  type: array
                  items:
                    type: string
                credentialsVersion:
                  description: Changes whenever an exported value does.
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
