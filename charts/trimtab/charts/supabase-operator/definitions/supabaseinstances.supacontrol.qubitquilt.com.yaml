# Generated from apps/supabase-operator/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: supabaseinstances.supacontrol.qubitquilt.com
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: supacontrol.qubitquilt.com
  scope: Cluster
  names:
    kind: SupabaseInstance
    listKind: SupabaseInstanceList
    plural: supabaseinstances
    singular: supabaseinstance
    shortNames:
      - sbi
      - sbinst
    categories:
      - endpoint-sources
      - credential-sources
      - readiness-sources
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Project
          jsonPath: .spec.projectName
          type: string
        - name: Phase
          jsonPath: .status.phase
          type: string
        - name: Namespace
          jsonPath: .status.namespace
          type: string
        - name: Studio URL
          jsonPath: .status.studioUrl
          type: string
        - name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          type: string
        - name: Age
          jsonPath: .metadata.creationTimestamp
          type: date
      schema:
        openAPIV3Schema:
          description: "A Supabase project: its database, services, keys and host names."
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - projectName
              x-kubernetes-validations:
                - rule: oldSelf.hasValue() && [self.?ingress.?enabled] == [oldSelf.?ingress.?enabled] && [self.?ingressClass] == [oldSelf.?ingressClass] || (!self.?ingress.?enabled.orValue(true) || !has(self.ingressClass) || self.ingressClass == '' || self.ingressClass.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))
                  optionalOldSelf: true
                  message: ingressClass must be the name of an IngressClass, in lower-case letters, digits, "-" and "."
                  fieldPath: .ingressClass
                - rule: oldSelf.hasValue() && [self.?ingress.?enabled] == [oldSelf.?ingress.?enabled] && [self.?ingress.?apiHost] == [oldSelf.?ingress.?apiHost] && [self.?ingress.?studioHost] == [oldSelf.?ingress.?studioHost] && [self.?ingressDomain] == [oldSelf.?ingressDomain] || (!self.?ingress.?enabled.orValue(true) || !has(self.ingressDomain) || self.ingressDomain == '' || has(self.ingress) && has(self.ingress.apiHost) && has(self.ingress.studioHost) || self.ingressDomain.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$") && !self.ingressDomain.matches("[^.]{64}"))
                  optionalOldSelf: true
                  message: ingressDomain must be a domain in lower case, such as apps.example.com, with no scheme, port, wildcard or final dot, and at most 63 characters between dots
                  fieldPath: .ingressDomain
                - rule: "(has(self.adopt) && has(self.adopt.__namespace__) ? self.adopt.__namespace__ : '') == (has(oldSelf.adopt) && has(oldSelf.adopt.__namespace__) ? oldSelf.adopt.__namespace__ : '')"
                  message: adopt.namespace is immutable
                - rule: "!has(self.adopt) || !has(self.adopt.__namespace__) || has(self.adopt.release)"
                  message: adopt.namespace needs adopt.release
                - rule: (has(self.database) && has(self.database.external)) == (has(oldSelf.database) && has(oldSelf.database.external))
                  message: database.external cannot be added or removed
                - rule: "!has(self.database) || !has(self.database.restoreFrom) || !(has(self.database.external) || has(self.adopt) && has(self.adopt.release))"
                  message: database.restoreFrom goes with neither database.external nor adopt.release
              properties:
                projectName:
                  type: string
                  maxLength: 56
                  x-kubernetes-validations:
                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                      optionalOldSelf: true
                      message: a project name has 1 to 56 lower-case letters, digits and hyphens, and starts and ends with a letter or digit
                    - rule: self == oldSelf
                      message: projectName is immutable
                  description: Names the namespace `supa-<projectName>`, the hosts and the Secret.
                ingressClass:
                  description: "Default: the setting `DEFAULT_INGRESS_CLASS`."
                  type: string
                  maxLength: 253
                ingressDomain:
                  description: "What the hosts end in. Default: the setting `DEFAULT_INGRESS_DOMAIN`."
                  type: string
                  maxLength: 189
                chartVersion:
                  description: "A known set of images. Default: the set first used."
                  type: string
                  maxLength: 63
                paused:
                  description: Stops all pods, and keeps the volumes.
                  type: boolean
                deletionPolicy:
                  description: What becomes of the data. Default `Delete`.
                  type: string
                  enum:
                    - Delete
                    - Retain
                exportCredentialsTo:
                  description: The namespaces whose SecretManagerConfigs may copy the exported keys.
                  type: array
                  items:
                    type: string
                ingress:
                  description: How the API and Studio are reached from outside.
                  type: object
                  x-kubernetes-validations:
                    - rule: oldSelf.hasValue() && [self.?enabled] == [oldSelf.?enabled] && [self.?apiHost] == [oldSelf.?apiHost] || (!self.?enabled.orValue(true) || !has(self.apiHost) || !self.apiHost.matches("^(0*(25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])[.]){3}0*(25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])$"))
                      optionalOldSelf: true
                      message: apiHost must be a host name, since an Ingress does not take an IP address
                      fieldPath: .apiHost
                    - rule: oldSelf.hasValue() && [self.?enabled] == [oldSelf.?enabled] && [self.?studioHost] == [oldSelf.?studioHost] || (!self.?enabled.orValue(true) || !has(self.studioHost) || !self.studioHost.matches("^(0*(25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])[.]){3}0*(25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])$"))
                      optionalOldSelf: true
                      message: studioHost must be a host name, since an Ingress does not take an IP address
                      fieldPath: .studioHost
                  properties:
                    enabled:
                      description: Default true.
                      type: boolean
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
                    annotations:
                      type: object
                      maxProperties: 256
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                          optionalOldSelf: true
                          message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                          messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                      additionalProperties:
                        type: string
                    tls:
                      description: "Serve both hosts over HTTPS. Default: the setting `INGRESS_TLS`."
                      type: boolean
                    issuer:
                      description: cert-manager's ClusterIssuer. Empty for none.
                      type: string
                      maxLength: 253
                    tlsSecretName:
                      description: A certificate of your own for both hosts. No issuer is then asked.
                      type: string
                      maxLength: 253
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                keys:
                  description: Where the keys come from, and their rotation.
                  type: object
                  properties:
                    secretRef:
                      description: Keys of your own. Those that it lacks are generated.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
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
                    asymmetric:
                      description: "Sign with ES256, and issue `sb_` API keys. Default: true, but an adopted instance stays as it was."
                      type: boolean
                    replaceLost:
                      description: "After `KeysLost`: make new API and encryption keys for those not supplied."
                      type: boolean
                    exportJwtSecret:
                      description: Add `jwt-secret` to what is exported.
                      type: boolean
                adopt:
                  description: Existing data to take over.
                  type: object
                  properties:
                    release:
                      description: A release of the community's Helm chart to take over.
                      type: string
                      maxLength: 253
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                    namespace:
                      description: The release's namespace, where the instance then lives.
                      type: string
                      maxLength: 63
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                    retainedData:
                      description: Take up what a deleted instance of this `projectName` retained.
                      type: boolean
                    discardVaultKey:
                      description: Go on although Vault's root key cannot be read from the release.
                      type: boolean
                backup:
                  description: When the database is backed up, and where to.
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
                    beforeUpdate:
                      description: False lets an update go ahead with no backup.
                      type: boolean
                    finalBackup:
                      description: False lets the instance be deleted with no last backup.
                      type: boolean
                    volume:
                      description: Where backups go by default. Its default size grows with the database's and with `retention.count`.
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
                        storageClassName:
                          description: Used when the PersistentVolumeClaim is created.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                    s3:
                      description: Keep backups in this bucket instead.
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
                        prefix:
                          description: A folder in the bucket.
                          type: string
                          maxLength: 700
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\/?[\\w-][\\w.-]*(\\/[\\w-][\\w.-]*)*\\/?$"))'
                              optionalOldSelf: true
                              message: must be a path of letters, digits, "-", "_" and ".", with no part that is empty or starts with a dot
                    archive:
                      description: Continuous archiving, for recovery to any moment.
                      type: object
                      properties:
                        enabled:
                          description: False archives no WAL, and takes no base backups.
                          type: boolean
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
                    encryptionKeySecretRef:
                      description: Encrypts all that is stored from now on.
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
                      description: The Flux source that has the folder.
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
                        namespace:
                          description: "Default: the instance's namespace."
                          type: string
                          maxLength: 63
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits and "-", with a letter or digit at both ends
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
                namespaceMetadata:
                  description: For the namespace `supa-<projectName>`.
                  type: object
                  properties:
                    labels:
                      description: More labels.
                      type: object
                      maxProperties: 256
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                          optionalOldSelf: true
                          message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                          messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                        - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, self[key].matches("^([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?$")))'
                          optionalOldSelf: true
                          message: a value must be empty, or up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends
                          messageExpression: "'%s: %s'.format([self.filter(key, !self[key].matches(\"^([A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?)?$\"))[0], 'a value must be empty, or up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends'])"
                      additionalProperties:
                        type: string
                        maxLength: 63
                    annotations:
                      description: More annotations.
                      type: object
                      maxProperties: 256
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                          optionalOldSelf: true
                          message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                          messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                      additionalProperties:
                        type: string
                podMetadata:
                  description: For the pods of the database and the services. A change restarts them.
                  type: object
                  properties:
                    labels:
                      description: More labels.
                      type: object
                      maxProperties: 256
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                          optionalOldSelf: true
                          message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                          messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                        - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, self[key].matches("^([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?$")))'
                          optionalOldSelf: true
                          message: a value must be empty, or up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends
                          messageExpression: "'%s: %s'.format([self.filter(key, !self[key].matches(\"^([A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?)?$\"))[0], 'a value must be empty, or up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends'])"
                      additionalProperties:
                        type: string
                        maxLength: 63
                    annotations:
                      description: More annotations.
                      type: object
                      maxProperties: 256
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                          optionalOldSelf: true
                          message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                          messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                      additionalProperties:
                        type: string
                database:
                  type: object
                  description: Postgres.
                  properties:
                    image:
                      description: Replaces the image of the set that `chartVersion` names.
                      type: string
                      maxLength: 1024
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\S+$"))'
                          optionalOldSelf: true
                          message: must be an image reference, with no spaces
                    resources:
                      description: As in a container.
                      type: object
                      x-kubernetes-validations:
                        - rule: "oldSelf.hasValue() && [self.?requests.?cpu] == [oldSelf.?requests.?cpu] && [self.?limits.?cpu] == [oldSelf.?limits.?cpu] || ([self.?requests.?cpu.hasValue() ? (type(dyn(self.requests['cpu'])) in [int] ? double(self.requests['cpu']) : self.requests['cpu'] < ':' && isQuantity(self.requests['cpu']) ? quantity(self.requests['cpu']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?cpu.hasValue() ? (type(dyn(self.limits['cpu'])) in [int] ? double(self.limits['cpu']) : self.limits['cpu'] < ':' && isQuantity(self.limits['cpu']) ? quantity(self.limits['cpu']).asApproximateFloat() : -1.0) : 4.096e+3].map(limit, request >= 0.0 && request <= limit * 1.000000000000001 && limit <= 4096.0)[0])[0])"
                          optionalOldSelf: true
                          message: cpu must be from 0 to 4096 cores, such as 2, "0.5" or 500m, and its request cannot be more than its limit
                        - rule: "oldSelf.hasValue() && [self.?requests.?memory] == [oldSelf.?requests.?memory] && [self.?limits.?memory] == [oldSelf.?limits.?memory] || ([self.?requests.?memory.hasValue() ? (type(dyn(self.requests['memory'])) in [int] ? double(self.requests['memory']) : self.requests['memory'] < ':' && isQuantity(self.requests['memory']) ? quantity(self.requests['memory']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?memory.hasValue() ? (type(dyn(self.limits['memory'])) in [int] ? double(self.limits['memory']) : self.limits['memory'] < ':' && isQuantity(self.limits['memory']) ? quantity(self.limits['memory']).asApproximateFloat() : -1.0) : -1e+0].map(limit, limit < 0.0 || request <= limit * 1.000000000000001)[0])[0])"
                          optionalOldSelf: true
                          message: the request for memory cannot be more than its limit
                          messageExpression: "'the request of %s for memory is more than its limit of %s'.format([self.requests.memory, self.limits.memory])"
                        - rule: "[optional.of(self)] == [oldSelf] || (!has(self.requests) || self.requests.all(name, !(name.startsWith('hugepages-') || name.contains('/') && !name.contains('kubernetes.io/')) || has(self.limits) && name in self.limits))"
                          optionalOldSelf: true
                          message: a request for huge pages or an extended resource needs a limit too
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                    placement:
                      description: These fields of a pod.
                      type: object
                      properties:
                        nodeSelector:
                          description: Labels that a node must have.
                          type: object
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                              optionalOldSelf: true
                              message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                              messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, self[key].matches("^([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?$")))'
                              optionalOldSelf: true
                              message: a value must be empty, or up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends
                              messageExpression: "'%s: %s'.format([self.filter(key, !self[key].matches(\"^([A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?)?$\"))[0], 'a value must be empty, or up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends'])"
                          additionalProperties:
                            type: string
                            maxLength: 63
                        tolerations:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, (has(each.operator) && each.operator == 'Exists' ? !(has(each.value) && each.value != '') : has(each.key) && each.key != '') && (!has(each.tolerationSeconds) || has(each.effect) && each.effect == 'NoExecute')))"
                              optionalOldSelf: true
                              message: the operator Exists takes no value, any other operator needs a key, and tolerationSeconds needs the effect NoExecute
                          items:
                            type: object
                            properties:
                              key:
                                description: The taint's key.
                                type: string
                              operator:
                                description: Default `Equal`.
                                type: string
                                enum:
                                  - ""
                                  - Equal
                                  - Exists
                                  - Gt
                                  - Lt
                              value:
                                description: The taint's value.
                                type: string
                              effect:
                                description: "Default: any."
                                type: string
                                enum:
                                  - ""
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                              tolerationSeconds:
                                description: How long the pod stays on a node with the taint.
                                type: integer
                                minimum: -9007199254740991
                                maximum: 9007199254740991
                            x-kubernetes-preserve-unknown-fields: true
                        affinity:
                          description: As in a pod.
                          type: object
                          properties: {}
                          x-kubernetes-preserve-unknown-fields: true
                        topologySpreadConstraints:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, has(each.maxSkew) && has(each.topologyKey) && has(each.whenUnsatisfiable)))"
                              optionalOldSelf: true
                              message: each constraint needs maxSkew, topologyKey and whenUnsatisfiable
                          items:
                            type: object
                            properties:
                              maxSkew:
                                description: By how many pods two domains may differ.
                                type: integer
                                minimum: 1
                                maximum: 9007199254740991
                              topologyKey:
                                description: The node label whose values are the domains.
                                type: string
                                minLength: 1
                              whenUnsatisfiable:
                                description: What the scheduler does then.
                                type: string
                                enum:
                                  - DoNotSchedule
                                  - ScheduleAnyway
                            x-kubernetes-preserve-unknown-fields: true
                        priorityClassName:
                          description: As in a pod.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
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
                        storageClassName:
                          description: Used when the PersistentVolumeClaim is created.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                    allowFrom:
                      description: Namespaces whose pods may reach Postgres and the pooler.
                      maxItems: 200
                      type: array
                      items:
                        type: string
                        maxLength: 63
                        x-kubernetes-validations:
                          - rule: self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$")
                            message: must be lower-case letters, digits and "-", with a letter or digit at both ends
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
                    tls:
                      description: Postgres' certificate.
                      type: object
                      properties:
                        secretRef:
                          description: "A Secret with `tls.crt` and `tls.key`. Default: the operator issues one."
                          type: object
                          required:
                            - name
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                                  optionalOldSelf: true
                                  message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                        extraNames:
                          description: More host names for the certificate that is issued.
                          maxItems: 20
                          type: array
                          items:
                            type: string
                            maxLength: 253
                            x-kubernetes-validations:
                              - rule: self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$")
                                message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                    expose:
                      description: Gives the primary a LoadBalancer, which requires TLS.
                      type: object
                      required:
                        - sourceRanges
                      properties:
                        sourceRanges:
                          minItems: 1
                          maxItems: 100
                          type: array
                          description: The address ranges that may connect.
                          items:
                            type: string
                            maxLength: 49
                            x-kubernetes-validations:
                              - rule: self.matches("^(([0-9]{1,3}[.]){3}[0-9]{1,3}|[0-9a-fA-F]*:[0-9a-fA-F:.]+)[/][0-9]{1,3}$")
                                message: must be an address range, such as 10.0.0.0/8 or fd00::/8
                        annotations:
                          description: For the Service, to configure its load balancer.
                          type: object
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                              optionalOldSelf: true
                              message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                              messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                          additionalProperties:
                            type: string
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
                    restoreFrom:
                      description: Fills a new instance from a backup.
                      type: object
                      x-kubernetes-validations:
                        - rule: "[has(self.instance), has(self.backup), has(self.s3), has(self.volume), has(self.urlSecretRef)].exists_one(given, given)"
                          message: give one of instance, backup, s3, volume and urlSecretRef
                        - rule: "!has(self.time) || !(has(self.backup) || has(self.urlSecretRef))"
                          message: time goes with instance, s3 or volume
                        - rule: "!has(self.schemaOnly) || has(self.instance)"
                          message: schemaOnly goes with instance
                      properties:
                        instance:
                          description: A SupabaseInstance, which may be deleted. One that this cluster never had is sought in `backup.s3`.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                        time:
                          description: "The moment of the archive to copy. Default: the latest."
                          type: string
                          maxLength: 40
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?(Z|[+-]\\d\\d:\\d\\d)$"))'
                              optionalOldSelf: true
                              message: must be a time with its zone, such as 2027-01-05T09:30:00Z or 2027-01-05T10:30:00.250+01:00
                        schemaOnly:
                          description: Leaves out the rows, and Storage's files.
                          type: boolean
                        backup:
                          description: The name of a SupabaseBackup.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                        s3:
                          description: A backup that has no SupabaseBackup in this cluster.
                          type: object
                          required:
                            - bucket
                            - accessKeyIdSecretRef
                            - secretAccessKeySecretRef
                            - path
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
                            path:
                              type: string
                              maxLength: 700
                              description: The folder of a backup, which holds `manifest.json`, or of an archive.
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\/?[\\w-][\\w.-]*(\\/[\\w-][\\w.-]*)*\\/?$"))'
                                  optionalOldSelf: true
                                  message: must be a path of letters, digits, "-", "_" and ".", with no part that is empty or starts with a dot
                        volume:
                          description: A copy on a volume, whose SupabaseBackup is gone.
                          type: object
                          required:
                            - claim
                            - path
                          properties:
                            claim:
                              type: string
                              maxLength: 253
                              description: A claim in the backup namespace.
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                                  optionalOldSelf: true
                                  message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                            path:
                              type: string
                              maxLength: 700
                              description: The backup's folder in it.
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\/?[\\w-][\\w.-]*(\\/[\\w-][\\w.-]*)*\\/?$"))'
                                  optionalOldSelf: true
                                  message: must be a path of letters, digits, "-", "_" and ".", with no part that is empty or starts with a dot
                        urlSecretRef:
                          description: The URL of a Postgres database to import.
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
                        encryptionKeySecretRef:
                          description: "The key that the source was encrypted with. Default: `backup.encryptionKeySecretRef`."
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
                    external:
                      description: Use this server instead of running one.
                      type: object
                      required:
                        - host
                        - username
                        - passwordSecretRef
                      x-kubernetes-validations:
                        - rule: has(self.caSecretRef) || !has(self.sslMode) || self.sslMode != 'verify-full'
                          message: sslMode verify-full needs caSecretRef, the CA that signed the server's certificate
                        - rule: "!has(self.caSecretRef) || !has(self.sslMode) || self.sslMode == 'verify-full'"
                          message: caSecretRef is used by sslMode verify-full only, so leave out one of the two
                        - rule: '!has(self.caSecretRef) || !(self.host.matches("^(?:(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]|[0-9])\\.){3}(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]|[0-9])$") || self.host.matches("^(([0-9a-fA-F]{1,4}:){7}[0-9a-fA-F]{1,4}|([0-9a-fA-F]{1,4}:){1,7}:|([0-9a-fA-F]{1,4}:){1,6}:[0-9a-fA-F]{1,4}|([0-9a-fA-F]{1,4}:){1,5}(:[0-9a-fA-F]{1,4}){1,2}|([0-9a-fA-F]{1,4}:){1,4}(:[0-9a-fA-F]{1,4}){1,3}|([0-9a-fA-F]{1,4}:){1,3}(:[0-9a-fA-F]{1,4}){1,4}|([0-9a-fA-F]{1,4}:){1,2}(:[0-9a-fA-F]{1,4}){1,5}|[0-9a-fA-F]{1,4}:((:[0-9a-fA-F]{1,4}){1,6})|:((:[0-9a-fA-F]{1,4}){1,7}|:))$"))'
                          message: with caSecretRef, host must be the DNS name in the server's certificate, and not an IP address
                      properties:
                        host:
                          type: string
                          maxLength: 253
                          description: The server's DNS name, or its IPv4 or IPv6 address.
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[\\w.:-]+$"))'
                              optionalOldSelf: true
                              message: must be a DNS name or an IP address, with no scheme, path or brackets
                            - rule: "[optional.of(self)] == [oldSelf] || (!self.contains(':') || (self.matches(\"^(?:(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]|[0-9])\\\\.){3}(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]|[0-9])$\") || self.matches(\"^(([0-9a-fA-F]{1,4}:){7}[0-9a-fA-F]{1,4}|([0-9a-fA-F]{1,4}:){1,7}:|([0-9a-fA-F]{1,4}:){1,6}:[0-9a-fA-F]{1,4}|([0-9a-fA-F]{1,4}:){1,5}(:[0-9a-fA-F]{1,4}){1,2}|([0-9a-fA-F]{1,4}:){1,4}(:[0-9a-fA-F]{1,4}){1,3}|([0-9a-fA-F]{1,4}:){1,3}(:[0-9a-fA-F]{1,4}){1,4}|([0-9a-fA-F]{1,4}:){1,2}(:[0-9a-fA-F]{1,4}){1,5}|[0-9a-fA-F]{1,4}:((:[0-9a-fA-F]{1,4}){1,6})|:((:[0-9a-fA-F]{1,4}){1,7}|:))$\")))"
                              optionalOldSelf: true
                              message: must have no port, which goes in the field port, and an IPv6 address must be complete
                            - rule: '[optional.of(self)] == [oldSelf] || (!self.matches("^[0-9.]+$") || (self.matches("^(?:(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]|[0-9])\\.){3}(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]|[0-9])$") || self.matches("^(([0-9a-fA-F]{1,4}:){7}[0-9a-fA-F]{1,4}|([0-9a-fA-F]{1,4}:){1,7}:|([0-9a-fA-F]{1,4}:){1,6}:[0-9a-fA-F]{1,4}|([0-9a-fA-F]{1,4}:){1,5}(:[0-9a-fA-F]{1,4}){1,2}|([0-9a-fA-F]{1,4}:){1,4}(:[0-9a-fA-F]{1,4}){1,3}|([0-9a-fA-F]{1,4}:){1,3}(:[0-9a-fA-F]{1,4}){1,4}|([0-9a-fA-F]{1,4}:){1,2}(:[0-9a-fA-F]{1,4}){1,5}|[0-9a-fA-F]{1,4}:((:[0-9a-fA-F]{1,4}){1,6})|:((:[0-9a-fA-F]{1,4}){1,7}|:))$")))'
                              optionalOldSelf: true
                              message: an IPv4 address must be four numbers from 0 to 255
                            - rule: '[optional.of(self)] == [oldSelf] || (!self.matches("^[.]|[.][.]|[^.]{64}"))'
                              optionalOldSelf: true
                              message: each part between the dots of a DNS name must have 1 to 63 characters
                        port:
                          description: Default 5432.
                          type: integer
                          minimum: 1
                          maximum: 65535
                        database:
                          description: Default `postgres`.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[\\w-]+$"))'
                              optionalOldSelf: true
                              message: must be letters, digits, "-" and "_"
                        sslMode:
                          description: "`require` encrypts, and `verify-full` also checks the certificate. Default: `verify-full` with a CA, else `require`."
                          type: string
                          enum:
                            - disable
                            - require
                            - verify-full
                        caSecretRef:
                          description: The CA that signed the server's certificate, in PEM.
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
                        username:
                          type: string
                          minLength: 1
                          maxLength: 63
                          x-kubernetes-validations:
                            - rule: '!(self in ["supabase_admin","authenticator","supabase_auth_admin","supabase_storage_admin","supabase_functions_admin","supabase_replication_admin","supabase_read_only_user","pgbouncer"])'
                              message: use an administrator that no Supabase service logs in as
                          description: A superuser, or a role with CREATEROLE and CREATEDB that owns the database. Its password is never changed.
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
                gateway:
                  type: object
                  description: The nginx in front of all services.
                  properties:
                    enabled:
                      description: "Default: true for all but the pooler, or as `COMPONENT_DEFAULTS` says."
                      type: boolean
                    replicas:
                      description: How many pods. Default 1.
                      type: integer
                      minimum: 1
                      maximum: 100
                    image:
                      description: Replaces the image of the set that `chartVersion` names.
                      type: string
                      maxLength: 1024
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\S+$"))'
                          optionalOldSelf: true
                          message: must be an image reference, with no spaces
                    resources:
                      description: As in a container.
                      type: object
                      x-kubernetes-validations:
                        - rule: "oldSelf.hasValue() && [self.?requests.?cpu] == [oldSelf.?requests.?cpu] && [self.?limits.?cpu] == [oldSelf.?limits.?cpu] || ([self.?requests.?cpu.hasValue() ? (type(dyn(self.requests['cpu'])) in [int] ? double(self.requests['cpu']) : self.requests['cpu'] < ':' && isQuantity(self.requests['cpu']) ? quantity(self.requests['cpu']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?cpu.hasValue() ? (type(dyn(self.limits['cpu'])) in [int] ? double(self.limits['cpu']) : self.limits['cpu'] < ':' && isQuantity(self.limits['cpu']) ? quantity(self.limits['cpu']).asApproximateFloat() : -1.0) : 4.096e+3].map(limit, request >= 0.0 && request <= limit * 1.000000000000001 && limit <= 4096.0)[0])[0])"
                          optionalOldSelf: true
                          message: cpu must be from 0 to 4096 cores, such as 2, "0.5" or 500m, and its request cannot be more than its limit
                        - rule: "oldSelf.hasValue() && [self.?requests.?memory] == [oldSelf.?requests.?memory] && [self.?limits.?memory] == [oldSelf.?limits.?memory] || ([self.?requests.?memory.hasValue() ? (type(dyn(self.requests['memory'])) in [int] ? double(self.requests['memory']) : self.requests['memory'] < ':' && isQuantity(self.requests['memory']) ? quantity(self.requests['memory']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?memory.hasValue() ? (type(dyn(self.limits['memory'])) in [int] ? double(self.limits['memory']) : self.limits['memory'] < ':' && isQuantity(self.limits['memory']) ? quantity(self.limits['memory']).asApproximateFloat() : -1.0) : -1e+0].map(limit, limit < 0.0 || request <= limit * 1.000000000000001)[0])[0])"
                          optionalOldSelf: true
                          message: the request for memory cannot be more than its limit
                          messageExpression: "'the request of %s for memory is more than its limit of %s'.format([self.requests.memory, self.limits.memory])"
                        - rule: "[optional.of(self)] == [oldSelf] || (!has(self.requests) || self.requests.all(name, !(name.startsWith('hugepages-') || name.contains('/') && !name.contains('kubernetes.io/')) || has(self.limits) && name in self.limits))"
                          optionalOldSelf: true
                          message: a request for huge pages or an extended resource needs a limit too
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                    placement:
                      description: These fields of a pod.
                      type: object
                      properties:
                        nodeSelector:
                          description: Labels that a node must have.
                          type: object
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                              optionalOldSelf: true
                              message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                              messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, self[key].matches("^([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?$")))'
                              optionalOldSelf: true
                              message: a value must be empty, or up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends
                              messageExpression: "'%s: %s'.format([self.filter(key, !self[key].matches(\"^([A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?)?$\"))[0], 'a value must be empty, or up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends'])"
                          additionalProperties:
                            type: string
                            maxLength: 63
                        tolerations:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, (has(each.operator) && each.operator == 'Exists' ? !(has(each.value) && each.value != '') : has(each.key) && each.key != '') && (!has(each.tolerationSeconds) || has(each.effect) && each.effect == 'NoExecute')))"
                              optionalOldSelf: true
                              message: the operator Exists takes no value, any other operator needs a key, and tolerationSeconds needs the effect NoExecute
                          items:
                            type: object
                            properties:
                              key:
                                description: The taint's key.
                                type: string
                              operator:
                                description: Default `Equal`.
                                type: string
                                enum:
                                  - ""
                                  - Equal
                                  - Exists
                                  - Gt
                                  - Lt
                              value:
                                description: The taint's value.
                                type: string
                              effect:
                                description: "Default: any."
                                type: string
                                enum:
                                  - ""
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                              tolerationSeconds:
                                description: How long the pod stays on a node with the taint.
                                type: integer
                                minimum: -9007199254740991
                                maximum: 9007199254740991
                            x-kubernetes-preserve-unknown-fields: true
                        affinity:
                          description: As in a pod.
                          type: object
                          properties: {}
                          x-kubernetes-preserve-unknown-fields: true
                        topologySpreadConstraints:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, has(each.maxSkew) && has(each.topologyKey) && has(each.whenUnsatisfiable)))"
                              optionalOldSelf: true
                              message: each constraint needs maxSkew, topologyKey and whenUnsatisfiable
                          items:
                            type: object
                            properties:
                              maxSkew:
                                description: By how many pods two domains may differ.
                                type: integer
                                minimum: 1
                                maximum: 9007199254740991
                              topologyKey:
                                description: The node label whose values are the domains.
                                type: string
                                minLength: 1
                              whenUnsatisfiable:
                                description: What the scheduler does then.
                                type: string
                                enum:
                                  - DoNotSchedule
                                  - ScheduleAnyway
                            x-kubernetes-preserve-unknown-fields: true
                        priorityClassName:
                          description: As in a pod.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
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
                    trustedProxies:
                      description: "Address ranges of the proxies in front of the gateway, whose X-Forwarded-For is believed. Default: the private ranges."
                      maxItems: 100
                      type: array
                      items:
                        type: string
                        maxLength: 49
                        x-kubernetes-validations:
                          - rule: self.matches("^(([0-9]{1,3}[.]){3}[0-9]{1,3}|[0-9a-fA-F]*:[0-9a-fA-F:.]+)[/][0-9]{1,3}$")
                            message: must be an address range, such as 10.0.0.0/8 or fd00::/8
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
                    image:
                      description: Replaces the image of the set that `chartVersion` names.
                      type: string
                      maxLength: 1024
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\S+$"))'
                          optionalOldSelf: true
                          message: must be an image reference, with no spaces
                    resources:
                      description: As in a container.
                      type: object
                      x-kubernetes-validations:
                        - rule: "oldSelf.hasValue() && [self.?requests.?cpu] == [oldSelf.?requests.?cpu] && [self.?limits.?cpu] == [oldSelf.?limits.?cpu] || ([self.?requests.?cpu.hasValue() ? (type(dyn(self.requests['cpu'])) in [int] ? double(self.requests['cpu']) : self.requests['cpu'] < ':' && isQuantity(self.requests['cpu']) ? quantity(self.requests['cpu']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?cpu.hasValue() ? (type(dyn(self.limits['cpu'])) in [int] ? double(self.limits['cpu']) : self.limits['cpu'] < ':' && isQuantity(self.limits['cpu']) ? quantity(self.limits['cpu']).asApproximateFloat() : -1.0) : 4.096e+3].map(limit, request >= 0.0 && request <= limit * 1.000000000000001 && limit <= 4096.0)[0])[0])"
                          optionalOldSelf: true
                          message: cpu must be from 0 to 4096 cores, such as 2, "0.5" or 500m, and its request cannot be more than its limit
                        - rule: "oldSelf.hasValue() && [self.?requests.?memory] == [oldSelf.?requests.?memory] && [self.?limits.?memory] == [oldSelf.?limits.?memory] || ([self.?requests.?memory.hasValue() ? (type(dyn(self.requests['memory'])) in [int] ? double(self.requests['memory']) : self.requests['memory'] < ':' && isQuantity(self.requests['memory']) ? quantity(self.requests['memory']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?memory.hasValue() ? (type(dyn(self.limits['memory'])) in [int] ? double(self.limits['memory']) : self.limits['memory'] < ':' && isQuantity(self.limits['memory']) ? quantity(self.limits['memory']).asApproximateFloat() : -1.0) : -1e+0].map(limit, limit < 0.0 || request <= limit * 1.000000000000001)[0])[0])"
                          optionalOldSelf: true
                          message: the request for memory cannot be more than its limit
                          messageExpression: "'the request of %s for memory is more than its limit of %s'.format([self.requests.memory, self.limits.memory])"
                        - rule: "[optional.of(self)] == [oldSelf] || (!has(self.requests) || self.requests.all(name, !(name.startsWith('hugepages-') || name.contains('/') && !name.contains('kubernetes.io/')) || has(self.limits) && name in self.limits))"
                          optionalOldSelf: true
                          message: a request for huge pages or an extended resource needs a limit too
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                    placement:
                      description: These fields of a pod.
                      type: object
                      properties:
                        nodeSelector:
                          description: Labels that a node must have.
                          type: object
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                              optionalOldSelf: true
                              message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                              messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, self[key].matches("^([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?$")))'
                              optionalOldSelf: true
                              message: a value must be empty, or up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends
                              messageExpression: "'%s: %s'.format([self.filter(key, !self[key].matches(\"^([A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?)?$\"))[0], 'a value must be empty, or up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends'])"
                          additionalProperties:
                            type: string
                            maxLength: 63
                        tolerations:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, (has(each.operator) && each.operator == 'Exists' ? !(has(each.value) && each.value != '') : has(each.key) && each.key != '') && (!has(each.tolerationSeconds) || has(each.effect) && each.effect == 'NoExecute')))"
                              optionalOldSelf: true
                              message: the operator Exists takes no value, any other operator needs a key, and tolerationSeconds needs the effect NoExecute
                          items:
                            type: object
                            properties:
                              key:
                                description: The taint's key.
                                type: string
                              operator:
                                description: Default `Equal`.
                                type: string
                                enum:
                                  - ""
                                  - Equal
                                  - Exists
                                  - Gt
                                  - Lt
                              value:
                                description: The taint's value.
                                type: string
                              effect:
                                description: "Default: any."
                                type: string
                                enum:
                                  - ""
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                              tolerationSeconds:
                                description: How long the pod stays on a node with the taint.
                                type: integer
                                minimum: -9007199254740991
                                maximum: 9007199254740991
                            x-kubernetes-preserve-unknown-fields: true
                        affinity:
                          description: As in a pod.
                          type: object
                          properties: {}
                          x-kubernetes-preserve-unknown-fields: true
                        topologySpreadConstraints:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, has(each.maxSkew) && has(each.topologyKey) && has(each.whenUnsatisfiable)))"
                              optionalOldSelf: true
                              message: each constraint needs maxSkew, topologyKey and whenUnsatisfiable
                          items:
                            type: object
                            properties:
                              maxSkew:
                                description: By how many pods two domains may differ.
                                type: integer
                                minimum: 1
                                maximum: 9007199254740991
                              topologyKey:
                                description: The node label whose values are the domains.
                                type: string
                                minLength: 1
                              whenUnsatisfiable:
                                description: What the scheduler does then.
                                type: string
                                enum:
                                  - DoNotSchedule
                                  - ScheduleAnyway
                            x-kubernetes-preserve-unknown-fields: true
                        priorityClassName:
                          description: As in a pod.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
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
                    image:
                      description: Replaces the image of the set that `chartVersion` names.
                      type: string
                      maxLength: 1024
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\S+$"))'
                          optionalOldSelf: true
                          message: must be an image reference, with no spaces
                    resources:
                      description: As in a container.
                      type: object
                      x-kubernetes-validations:
                        - rule: "oldSelf.hasValue() && [self.?requests.?cpu] == [oldSelf.?requests.?cpu] && [self.?limits.?cpu] == [oldSelf.?limits.?cpu] || ([self.?requests.?cpu.hasValue() ? (type(dyn(self.requests['cpu'])) in [int] ? double(self.requests['cpu']) : self.requests['cpu'] < ':' && isQuantity(self.requests['cpu']) ? quantity(self.requests['cpu']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?cpu.hasValue() ? (type(dyn(self.limits['cpu'])) in [int] ? double(self.limits['cpu']) : self.limits['cpu'] < ':' && isQuantity(self.limits['cpu']) ? quantity(self.limits['cpu']).asApproximateFloat() : -1.0) : 4.096e+3].map(limit, request >= 0.0 && request <= limit * 1.000000000000001 && limit <= 4096.0)[0])[0])"
                          optionalOldSelf: true
                          message: cpu must be from 0 to 4096 cores, such as 2, "0.5" or 500m, and its request cannot be more than its limit
                        - rule: "oldSelf.hasValue() && [self.?requests.?memory] == [oldSelf.?requests.?memory] && [self.?limits.?memory] == [oldSelf.?limits.?memory] || ([self.?requests.?memory.hasValue() ? (type(dyn(self.requests['memory'])) in [int] ? double(self.requests['memory']) : self.requests['memory'] < ':' && isQuantity(self.requests['memory']) ? quantity(self.requests['memory']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?memory.hasValue() ? (type(dyn(self.limits['memory'])) in [int] ? double(self.limits['memory']) : self.limits['memory'] < ':' && isQuantity(self.limits['memory']) ? quantity(self.limits['memory']).asApproximateFloat() : -1.0) : -1e+0].map(limit, limit < 0.0 || request <= limit * 1.000000000000001)[0])[0])"
                          optionalOldSelf: true
                          message: the request for memory cannot be more than its limit
                          messageExpression: "'the request of %s for memory is more than its limit of %s'.format([self.requests.memory, self.limits.memory])"
                        - rule: "[optional.of(self)] == [oldSelf] || (!has(self.requests) || self.requests.all(name, !(name.startsWith('hugepages-') || name.contains('/') && !name.contains('kubernetes.io/')) || has(self.limits) && name in self.limits))"
                          optionalOldSelf: true
                          message: a request for huge pages or an extended resource needs a limit too
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                    placement:
                      description: These fields of a pod.
                      type: object
                      properties:
                        nodeSelector:
                          description: Labels that a node must have.
                          type: object
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                              optionalOldSelf: true
                              message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                              messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, self[key].matches("^([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?$")))'
                              optionalOldSelf: true
                              message: a value must be empty, or up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends
                              messageExpression: "'%s: %s'.format([self.filter(key, !self[key].matches(\"^([A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?)?$\"))[0], 'a value must be empty, or up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends'])"
                          additionalProperties:
                            type: string
                            maxLength: 63
                        tolerations:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, (has(each.operator) && each.operator == 'Exists' ? !(has(each.value) && each.value != '') : has(each.key) && each.key != '') && (!has(each.tolerationSeconds) || has(each.effect) && each.effect == 'NoExecute')))"
                              optionalOldSelf: true
                              message: the operator Exists takes no value, any other operator needs a key, and tolerationSeconds needs the effect NoExecute
                          items:
                            type: object
                            properties:
                              key:
                                description: The taint's key.
                                type: string
                              operator:
                                description: Default `Equal`.
                                type: string
                                enum:
                                  - ""
                                  - Equal
                                  - Exists
                                  - Gt
                                  - Lt
                              value:
                                description: The taint's value.
                                type: string
                              effect:
                                description: "Default: any."
                                type: string
                                enum:
                                  - ""
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                              tolerationSeconds:
                                description: How long the pod stays on a node with the taint.
                                type: integer
                                minimum: -9007199254740991
                                maximum: 9007199254740991
                            x-kubernetes-preserve-unknown-fields: true
                        affinity:
                          description: As in a pod.
                          type: object
                          properties: {}
                          x-kubernetes-preserve-unknown-fields: true
                        topologySpreadConstraints:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, has(each.maxSkew) && has(each.topologyKey) && has(each.whenUnsatisfiable)))"
                              optionalOldSelf: true
                              message: each constraint needs maxSkew, topologyKey and whenUnsatisfiable
                          items:
                            type: object
                            properties:
                              maxSkew:
                                description: By how many pods two domains may differ.
                                type: integer
                                minimum: 1
                                maximum: 9007199254740991
                              topologyKey:
                                description: The node label whose values are the domains.
                                type: string
                                minLength: 1
                              whenUnsatisfiable:
                                description: What the scheduler does then.
                                type: string
                                enum:
                                  - DoNotSchedule
                                  - ScheduleAnyway
                            x-kubernetes-preserve-unknown-fields: true
                        priorityClassName:
                          description: As in a pod.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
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
                  description: "Realtime: broadcasts, presence and changes to rows, over WebSockets."
                  properties:
                    enabled:
                      description: "Default: true for all but the pooler, or as `COMPONENT_DEFAULTS` says."
                      type: boolean
                    replicas:
                      description: How many pods. Default 1.
                      type: integer
                      minimum: 1
                      maximum: 100
                    image:
                      description: Replaces the image of the set that `chartVersion` names.
                      type: string
                      maxLength: 1024
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\S+$"))'
                          optionalOldSelf: true
                          message: must be an image reference, with no spaces
                    resources:
                      description: As in a container.
                      type: object
                      x-kubernetes-validations:
                        - rule: "oldSelf.hasValue() && [self.?requests.?cpu] == [oldSelf.?requests.?cpu] && [self.?limits.?cpu] == [oldSelf.?limits.?cpu] || ([self.?requests.?cpu.hasValue() ? (type(dyn(self.requests['cpu'])) in [int] ? double(self.requests['cpu']) : self.requests['cpu'] < ':' && isQuantity(self.requests['cpu']) ? quantity(self.requests['cpu']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?cpu.hasValue() ? (type(dyn(self.limits['cpu'])) in [int] ? double(self.limits['cpu']) : self.limits['cpu'] < ':' && isQuantity(self.limits['cpu']) ? quantity(self.limits['cpu']).asApproximateFloat() : -1.0) : 4.096e+3].map(limit, request >= 0.0 && request <= limit * 1.000000000000001 && limit <= 4096.0)[0])[0])"
                          optionalOldSelf: true
                          message: cpu must be from 0 to 4096 cores, such as 2, "0.5" or 500m, and its request cannot be more than its limit
                        - rule: "oldSelf.hasValue() && [self.?requests.?memory] == [oldSelf.?requests.?memory] && [self.?limits.?memory] == [oldSelf.?limits.?memory] || ([self.?requests.?memory.hasValue() ? (type(dyn(self.requests['memory'])) in [int] ? double(self.requests['memory']) : self.requests['memory'] < ':' && isQuantity(self.requests['memory']) ? quantity(self.requests['memory']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?memory.hasValue() ? (type(dyn(self.limits['memory'])) in [int] ? double(self.limits['memory']) : self.limits['memory'] < ':' && isQuantity(self.limits['memory']) ? quantity(self.limits['memory']).asApproximateFloat() : -1.0) : -1e+0].map(limit, limit < 0.0 || request <= limit * 1.000000000000001)[0])[0])"
                          optionalOldSelf: true
                          message: the request for memory cannot be more than its limit
                          messageExpression: "'the request of %s for memory is more than its limit of %s'.format([self.requests.memory, self.limits.memory])"
                        - rule: "[optional.of(self)] == [oldSelf] || (!has(self.requests) || self.requests.all(name, !(name.startsWith('hugepages-') || name.contains('/') && !name.contains('kubernetes.io/')) || has(self.limits) && name in self.limits))"
                          optionalOldSelf: true
                          message: a request for huge pages or an extended resource needs a limit too
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                    placement:
                      description: These fields of a pod.
                      type: object
                      properties:
                        nodeSelector:
                          description: Labels that a node must have.
                          type: object
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                              optionalOldSelf: true
                              message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                              messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, self[key].matches("^([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?$")))'
                              optionalOldSelf: true
                              message: a value must be empty, or up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends
                              messageExpression: "'%s: %s'.format([self.filter(key, !self[key].matches(\"^([A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?)?$\"))[0], 'a value must be empty, or up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends'])"
                          additionalProperties:
                            type: string
                            maxLength: 63
                        tolerations:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, (has(each.operator) && each.operator == 'Exists' ? !(has(each.value) && each.value != '') : has(each.key) && each.key != '') && (!has(each.tolerationSeconds) || has(each.effect) && each.effect == 'NoExecute')))"
                              optionalOldSelf: true
                              message: the operator Exists takes no value, any other operator needs a key, and tolerationSeconds needs the effect NoExecute
                          items:
                            type: object
                            properties:
                              key:
                                description: The taint's key.
                                type: string
                              operator:
                                description: Default `Equal`.
                                type: string
                                enum:
                                  - ""
                                  - Equal
                                  - Exists
                                  - Gt
                                  - Lt
                              value:
                                description: The taint's value.
                                type: string
                              effect:
                                description: "Default: any."
                                type: string
                                enum:
                                  - ""
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                              tolerationSeconds:
                                description: How long the pod stays on a node with the taint.
                                type: integer
                                minimum: -9007199254740991
                                maximum: 9007199254740991
                            x-kubernetes-preserve-unknown-fields: true
                        affinity:
                          description: As in a pod.
                          type: object
                          properties: {}
                          x-kubernetes-preserve-unknown-fields: true
                        topologySpreadConstraints:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, has(each.maxSkew) && has(each.topologyKey) && has(each.whenUnsatisfiable)))"
                              optionalOldSelf: true
                              message: each constraint needs maxSkew, topologyKey and whenUnsatisfiable
                          items:
                            type: object
                            properties:
                              maxSkew:
                                description: By how many pods two domains may differ.
                                type: integer
                                minimum: 1
                                maximum: 9007199254740991
                              topologyKey:
                                description: The node label whose values are the domains.
                                type: string
                                minLength: 1
                              whenUnsatisfiable:
                                description: What the scheduler does then.
                                type: string
                                enum:
                                  - DoNotSchedule
                                  - ScheduleAnyway
                            x-kubernetes-preserve-unknown-fields: true
                        priorityClassName:
                          description: As in a pod.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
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
                    image:
                      description: Replaces the image of the set that `chartVersion` names.
                      type: string
                      maxLength: 1024
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\S+$"))'
                          optionalOldSelf: true
                          message: must be an image reference, with no spaces
                    resources:
                      description: As in a container.
                      type: object
                      x-kubernetes-validations:
                        - rule: "oldSelf.hasValue() && [self.?requests.?cpu] == [oldSelf.?requests.?cpu] && [self.?limits.?cpu] == [oldSelf.?limits.?cpu] || ([self.?requests.?cpu.hasValue() ? (type(dyn(self.requests['cpu'])) in [int] ? double(self.requests['cpu']) : self.requests['cpu'] < ':' && isQuantity(self.requests['cpu']) ? quantity(self.requests['cpu']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?cpu.hasValue() ? (type(dyn(self.limits['cpu'])) in [int] ? double(self.limits['cpu']) : self.limits['cpu'] < ':' && isQuantity(self.limits['cpu']) ? quantity(self.limits['cpu']).asApproximateFloat() : -1.0) : 4.096e+3].map(limit, request >= 0.0 && request <= limit * 1.000000000000001 && limit <= 4096.0)[0])[0])"
                          optionalOldSelf: true
                          message: cpu must be from 0 to 4096 cores, such as 2, "0.5" or 500m, and its request cannot be more than its limit
                        - rule: "oldSelf.hasValue() && [self.?requests.?memory] == [oldSelf.?requests.?memory] && [self.?limits.?memory] == [oldSelf.?limits.?memory] || ([self.?requests.?memory.hasValue() ? (type(dyn(self.requests['memory'])) in [int] ? double(self.requests['memory']) : self.requests['memory'] < ':' && isQuantity(self.requests['memory']) ? quantity(self.requests['memory']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?memory.hasValue() ? (type(dyn(self.limits['memory'])) in [int] ? double(self.limits['memory']) : self.limits['memory'] < ':' && isQuantity(self.limits['memory']) ? quantity(self.limits['memory']).asApproximateFloat() : -1.0) : -1e+0].map(limit, limit < 0.0 || request <= limit * 1.000000000000001)[0])[0])"
                          optionalOldSelf: true
                          message: the request for memory cannot be more than its limit
                          messageExpression: "'the request of %s for memory is more than its limit of %s'.format([self.requests.memory, self.limits.memory])"
                        - rule: "[optional.of(self)] == [oldSelf] || (!has(self.requests) || self.requests.all(name, !(name.startsWith('hugepages-') || name.contains('/') && !name.contains('kubernetes.io/')) || has(self.limits) && name in self.limits))"
                          optionalOldSelf: true
                          message: a request for huge pages or an extended resource needs a limit too
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                    placement:
                      description: These fields of a pod.
                      type: object
                      properties:
                        nodeSelector:
                          description: Labels that a node must have.
                          type: object
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                              optionalOldSelf: true
                              message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                              messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, self[key].matches("^([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?$")))'
                              optionalOldSelf: true
                              message: a value must be empty, or up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends
                              messageExpression: "'%s: %s'.format([self.filter(key, !self[key].matches(\"^([A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?)?$\"))[0], 'a value must be empty, or up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends'])"
                          additionalProperties:
                            type: string
                            maxLength: 63
                        tolerations:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, (has(each.operator) && each.operator == 'Exists' ? !(has(each.value) && each.value != '') : has(each.key) && each.key != '') && (!has(each.tolerationSeconds) || has(each.effect) && each.effect == 'NoExecute')))"
                              optionalOldSelf: true
                              message: the operator Exists takes no value, any other operator needs a key, and tolerationSeconds needs the effect NoExecute
                          items:
                            type: object
                            properties:
                              key:
                                description: The taint's key.
                                type: string
                              operator:
                                description: Default `Equal`.
                                type: string
                                enum:
                                  - ""
                                  - Equal
                                  - Exists
                                  - Gt
                                  - Lt
                              value:
                                description: The taint's value.
                                type: string
                              effect:
                                description: "Default: any."
                                type: string
                                enum:
                                  - ""
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                              tolerationSeconds:
                                description: How long the pod stays on a node with the taint.
                                type: integer
                                minimum: -9007199254740991
                                maximum: 9007199254740991
                            x-kubernetes-preserve-unknown-fields: true
                        affinity:
                          description: As in a pod.
                          type: object
                          properties: {}
                          x-kubernetes-preserve-unknown-fields: true
                        topologySpreadConstraints:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, has(each.maxSkew) && has(each.topologyKey) && has(each.whenUnsatisfiable)))"
                              optionalOldSelf: true
                              message: each constraint needs maxSkew, topologyKey and whenUnsatisfiable
                          items:
                            type: object
                            properties:
                              maxSkew:
                                description: By how many pods two domains may differ.
                                type: integer
                                minimum: 1
                                maximum: 9007199254740991
                              topologyKey:
                                description: The node label whose values are the domains.
                                type: string
                                minLength: 1
                              whenUnsatisfiable:
                                description: What the scheduler does then.
                                type: string
                                enum:
                                  - DoNotSchedule
                                  - ScheduleAnyway
                            x-kubernetes-preserve-unknown-fields: true
                        priorityClassName:
                          description: As in a pod.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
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
                        storageClassName:
                          description: Used when the PersistentVolumeClaim is created.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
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
                imgproxy:
                  type: object
                  description: It runs in Storage's pods.
                  properties:
                    enabled:
                      description: "Default: true for all but the pooler, or as `COMPONENT_DEFAULTS` says."
                      type: boolean
                    image:
                      description: Replaces the image of the set that `chartVersion` names.
                      type: string
                      maxLength: 1024
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\S+$"))'
                          optionalOldSelf: true
                          message: must be an image reference, with no spaces
                    resources:
                      description: As in a container.
                      type: object
                      x-kubernetes-validations:
                        - rule: "oldSelf.hasValue() && [self.?requests.?cpu] == [oldSelf.?requests.?cpu] && [self.?limits.?cpu] == [oldSelf.?limits.?cpu] || ([self.?requests.?cpu.hasValue() ? (type(dyn(self.requests['cpu'])) in [int] ? double(self.requests['cpu']) : self.requests['cpu'] < ':' && isQuantity(self.requests['cpu']) ? quantity(self.requests['cpu']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?cpu.hasValue() ? (type(dyn(self.limits['cpu'])) in [int] ? double(self.limits['cpu']) : self.limits['cpu'] < ':' && isQuantity(self.limits['cpu']) ? quantity(self.limits['cpu']).asApproximateFloat() : -1.0) : 4.096e+3].map(limit, request >= 0.0 && request <= limit * 1.000000000000001 && limit <= 4096.0)[0])[0])"
                          optionalOldSelf: true
                          message: cpu must be from 0 to 4096 cores, such as 2, "0.5" or 500m, and its request cannot be more than its limit
                        - rule: "oldSelf.hasValue() && [self.?requests.?memory] == [oldSelf.?requests.?memory] && [self.?limits.?memory] == [oldSelf.?limits.?memory] || ([self.?requests.?memory.hasValue() ? (type(dyn(self.requests['memory'])) in [int] ? double(self.requests['memory']) : self.requests['memory'] < ':' && isQuantity(self.requests['memory']) ? quantity(self.requests['memory']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?memory.hasValue() ? (type(dyn(self.limits['memory'])) in [int] ? double(self.limits['memory']) : self.limits['memory'] < ':' && isQuantity(self.limits['memory']) ? quantity(self.limits['memory']).asApproximateFloat() : -1.0) : -1e+0].map(limit, limit < 0.0 || request <= limit * 1.000000000000001)[0])[0])"
                          optionalOldSelf: true
                          message: the request for memory cannot be more than its limit
                          messageExpression: "'the request of %s for memory is more than its limit of %s'.format([self.requests.memory, self.limits.memory])"
                        - rule: "[optional.of(self)] == [oldSelf] || (!has(self.requests) || self.requests.all(name, !(name.startsWith('hugepages-') || name.contains('/') && !name.contains('kubernetes.io/')) || has(self.limits) && name in self.limits))"
                          optionalOldSelf: true
                          message: a request for huge pages or an extended resource needs a limit too
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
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
                meta:
                  type: object
                  description: postgres-meta, through which Studio manages the database.
                  properties:
                    enabled:
                      description: "Default: true for all but the pooler, or as `COMPONENT_DEFAULTS` says."
                      type: boolean
                    replicas:
                      description: How many pods. Default 1.
                      type: integer
                      minimum: 1
                      maximum: 100
                    image:
                      description: Replaces the image of the set that `chartVersion` names.
                      type: string
                      maxLength: 1024
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\S+$"))'
                          optionalOldSelf: true
                          message: must be an image reference, with no spaces
                    resources:
                      description: As in a container.
                      type: object
                      x-kubernetes-validations:
                        - rule: "oldSelf.hasValue() && [self.?requests.?cpu] == [oldSelf.?requests.?cpu] && [self.?limits.?cpu] == [oldSelf.?limits.?cpu] || ([self.?requests.?cpu.hasValue() ? (type(dyn(self.requests['cpu'])) in [int] ? double(self.requests['cpu']) : self.requests['cpu'] < ':' && isQuantity(self.requests['cpu']) ? quantity(self.requests['cpu']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?cpu.hasValue() ? (type(dyn(self.limits['cpu'])) in [int] ? double(self.limits['cpu']) : self.limits['cpu'] < ':' && isQuantity(self.limits['cpu']) ? quantity(self.limits['cpu']).asApproximateFloat() : -1.0) : 4.096e+3].map(limit, request >= 0.0 && request <= limit * 1.000000000000001 && limit <= 4096.0)[0])[0])"
                          optionalOldSelf: true
                          message: cpu must be from 0 to 4096 cores, such as 2, "0.5" or 500m, and its request cannot be more than its limit
                        - rule: "oldSelf.hasValue() && [self.?requests.?memory] == [oldSelf.?requests.?memory] && [self.?limits.?memory] == [oldSelf.?limits.?memory] || ([self.?requests.?memory.hasValue() ? (type(dyn(self.requests['memory'])) in [int] ? double(self.requests['memory']) : self.requests['memory'] < ':' && isQuantity(self.requests['memory']) ? quantity(self.requests['memory']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?memory.hasValue() ? (type(dyn(self.limits['memory'])) in [int] ? double(self.limits['memory']) : self.limits['memory'] < ':' && isQuantity(self.limits['memory']) ? quantity(self.limits['memory']).asApproximateFloat() : -1.0) : -1e+0].map(limit, limit < 0.0 || request <= limit * 1.000000000000001)[0])[0])"
                          optionalOldSelf: true
                          message: the request for memory cannot be more than its limit
                          messageExpression: "'the request of %s for memory is more than its limit of %s'.format([self.requests.memory, self.limits.memory])"
                        - rule: "[optional.of(self)] == [oldSelf] || (!has(self.requests) || self.requests.all(name, !(name.startsWith('hugepages-') || name.contains('/') && !name.contains('kubernetes.io/')) || has(self.limits) && name in self.limits))"
                          optionalOldSelf: true
                          message: a request for huge pages or an extended resource needs a limit too
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                    placement:
                      description: These fields of a pod.
                      type: object
                      properties:
                        nodeSelector:
                          description: Labels that a node must have.
                          type: object
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                              optionalOldSelf: true
                              message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                              messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, self[key].matches("^([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?$")))'
                              optionalOldSelf: true
                              message: a value must be empty, or up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends
                              messageExpression: "'%s: %s'.format([self.filter(key, !self[key].matches(\"^([A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?)?$\"))[0], 'a value must be empty, or up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends'])"
                          additionalProperties:
                            type: string
                            maxLength: 63
                        tolerations:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, (has(each.operator) && each.operator == 'Exists' ? !(has(each.value) && each.value != '') : has(each.key) && each.key != '') && (!has(each.tolerationSeconds) || has(each.effect) && each.effect == 'NoExecute')))"
                              optionalOldSelf: true
                              message: the operator Exists takes no value, any other operator needs a key, and tolerationSeconds needs the effect NoExecute
                          items:
                            type: object
                            properties:
                              key:
                                description: The taint's key.
                                type: string
                              operator:
                                description: Default `Equal`.
                                type: string
                                enum:
                                  - ""
                                  - Equal
                                  - Exists
                                  - Gt
                                  - Lt
                              value:
                                description: The taint's value.
                                type: string
                              effect:
                                description: "Default: any."
                                type: string
                                enum:
                                  - ""
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                              tolerationSeconds:
                                description: How long the pod stays on a node with the taint.
                                type: integer
                                minimum: -9007199254740991
                                maximum: 9007199254740991
                            x-kubernetes-preserve-unknown-fields: true
                        affinity:
                          description: As in a pod.
                          type: object
                          properties: {}
                          x-kubernetes-preserve-unknown-fields: true
                        topologySpreadConstraints:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, has(each.maxSkew) && has(each.topologyKey) && has(each.whenUnsatisfiable)))"
                              optionalOldSelf: true
                              message: each constraint needs maxSkew, topologyKey and whenUnsatisfiable
                          items:
                            type: object
                            properties:
                              maxSkew:
                                description: By how many pods two domains may differ.
                                type: integer
                                minimum: 1
                                maximum: 9007199254740991
                              topologyKey:
                                description: The node label whose values are the domains.
                                type: string
                                minLength: 1
                              whenUnsatisfiable:
                                description: What the scheduler does then.
                                type: string
                                enum:
                                  - DoNotSchedule
                                  - ScheduleAnyway
                            x-kubernetes-preserve-unknown-fields: true
                        priorityClassName:
                          description: As in a pod.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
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
                studio:
                  type: object
                  description: Studio, the dashboard.
                  properties:
                    enabled:
                      description: "Default: true for all but the pooler, or as `COMPONENT_DEFAULTS` says."
                      type: boolean
                    replicas:
                      description: How many pods. Default 1.
                      type: integer
                      minimum: 1
                      maximum: 100
                    image:
                      description: Replaces the image of the set that `chartVersion` names.
                      type: string
                      maxLength: 1024
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\S+$"))'
                          optionalOldSelf: true
                          message: must be an image reference, with no spaces
                    resources:
                      description: As in a container.
                      type: object
                      x-kubernetes-validations:
                        - rule: "oldSelf.hasValue() && [self.?requests.?cpu] == [oldSelf.?requests.?cpu] && [self.?limits.?cpu] == [oldSelf.?limits.?cpu] || ([self.?requests.?cpu.hasValue() ? (type(dyn(self.requests['cpu'])) in [int] ? double(self.requests['cpu']) : self.requests['cpu'] < ':' && isQuantity(self.requests['cpu']) ? quantity(self.requests['cpu']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?cpu.hasValue() ? (type(dyn(self.limits['cpu'])) in [int] ? double(self.limits['cpu']) : self.limits['cpu'] < ':' && isQuantity(self.limits['cpu']) ? quantity(self.limits['cpu']).asApproximateFloat() : -1.0) : 4.096e+3].map(limit, request >= 0.0 && request <= limit * 1.000000000000001 && limit <= 4096.0)[0])[0])"
                          optionalOldSelf: true
                          message: cpu must be from 0 to 4096 cores, such as 2, "0.5" or 500m, and its request cannot be more than its limit
                        - rule: "oldSelf.hasValue() && [self.?requests.?memory] == [oldSelf.?requests.?memory] && [self.?limits.?memory] == [oldSelf.?limits.?memory] || ([self.?requests.?memory.hasValue() ? (type(dyn(self.requests['memory'])) in [int] ? double(self.requests['memory']) : self.requests['memory'] < ':' && isQuantity(self.requests['memory']) ? quantity(self.requests['memory']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?memory.hasValue() ? (type(dyn(self.limits['memory'])) in [int] ? double(self.limits['memory']) : self.limits['memory'] < ':' && isQuantity(self.limits['memory']) ? quantity(self.limits['memory']).asApproximateFloat() : -1.0) : -1e+0].map(limit, limit < 0.0 || request <= limit * 1.000000000000001)[0])[0])"
                          optionalOldSelf: true
                          message: the request for memory cannot be more than its limit
                          messageExpression: "'the request of %s for memory is more than its limit of %s'.format([self.requests.memory, self.limits.memory])"
                        - rule: "[optional.of(self)] == [oldSelf] || (!has(self.requests) || self.requests.all(name, !(name.startsWith('hugepages-') || name.contains('/') && !name.contains('kubernetes.io/')) || has(self.limits) && name in self.limits))"
                          optionalOldSelf: true
                          message: a request for huge pages or an extended resource needs a limit too
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                    placement:
                      description: These fields of a pod.
                      type: object
                      properties:
                        nodeSelector:
                          description: Labels that a node must have.
                          type: object
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                              optionalOldSelf: true
                              message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                              messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, self[key].matches("^([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?$")))'
                              optionalOldSelf: true
                              message: a value must be empty, or up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends
                              messageExpression: "'%s: %s'.format([self.filter(key, !self[key].matches(\"^([A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?)?$\"))[0], 'a value must be empty, or up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends'])"
                          additionalProperties:
                            type: string
                            maxLength: 63
                        tolerations:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, (has(each.operator) && each.operator == 'Exists' ? !(has(each.value) && each.value != '') : has(each.key) && each.key != '') && (!has(each.tolerationSeconds) || has(each.effect) && each.effect == 'NoExecute')))"
                              optionalOldSelf: true
                              message: the operator Exists takes no value, any other operator needs a key, and tolerationSeconds needs the effect NoExecute
                          items:
                            type: object
                            properties:
                              key:
                                description: The taint's key.
                                type: string
                              operator:
                                description: Default `Equal`.
                                type: string
                                enum:
                                  - ""
                                  - Equal
                                  - Exists
                                  - Gt
                                  - Lt
                              value:
                                description: The taint's value.
                                type: string
                              effect:
                                description: "Default: any."
                                type: string
                                enum:
                                  - ""
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                              tolerationSeconds:
                                description: How long the pod stays on a node with the taint.
                                type: integer
                                minimum: -9007199254740991
                                maximum: 9007199254740991
                            x-kubernetes-preserve-unknown-fields: true
                        affinity:
                          description: As in a pod.
                          type: object
                          properties: {}
                          x-kubernetes-preserve-unknown-fields: true
                        topologySpreadConstraints:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, has(each.maxSkew) && has(each.topologyKey) && has(each.whenUnsatisfiable)))"
                              optionalOldSelf: true
                              message: each constraint needs maxSkew, topologyKey and whenUnsatisfiable
                          items:
                            type: object
                            properties:
                              maxSkew:
                                description: By how many pods two domains may differ.
                                type: integer
                                minimum: 1
                                maximum: 9007199254740991
                              topologyKey:
                                description: The node label whose values are the domains.
                                type: string
                                minLength: 1
                              whenUnsatisfiable:
                                description: What the scheduler does then.
                                type: string
                                enum:
                                  - DoNotSchedule
                                  - ScheduleAnyway
                            x-kubernetes-preserve-unknown-fields: true
                        priorityClassName:
                          description: As in a pod.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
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
                    volume:
                      description: For what Studio saves.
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
                        storageClassName:
                          description: Used when the PersistentVolumeClaim is created.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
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
                    image:
                      description: Replaces the image of the set that `chartVersion` names.
                      type: string
                      maxLength: 1024
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\S+$"))'
                          optionalOldSelf: true
                          message: must be an image reference, with no spaces
                    resources:
                      description: As in a container.
                      type: object
                      x-kubernetes-validations:
                        - rule: "oldSelf.hasValue() && [self.?requests.?cpu] == [oldSelf.?requests.?cpu] && [self.?limits.?cpu] == [oldSelf.?limits.?cpu] || ([self.?requests.?cpu.hasValue() ? (type(dyn(self.requests['cpu'])) in [int] ? double(self.requests['cpu']) : self.requests['cpu'] < ':' && isQuantity(self.requests['cpu']) ? quantity(self.requests['cpu']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?cpu.hasValue() ? (type(dyn(self.limits['cpu'])) in [int] ? double(self.limits['cpu']) : self.limits['cpu'] < ':' && isQuantity(self.limits['cpu']) ? quantity(self.limits['cpu']).asApproximateFloat() : -1.0) : 4.096e+3].map(limit, request >= 0.0 && request <= limit * 1.000000000000001 && limit <= 4096.0)[0])[0])"
                          optionalOldSelf: true
                          message: cpu must be from 0 to 4096 cores, such as 2, "0.5" or 500m, and its request cannot be more than its limit
                        - rule: "oldSelf.hasValue() && [self.?requests.?memory] == [oldSelf.?requests.?memory] && [self.?limits.?memory] == [oldSelf.?limits.?memory] || ([self.?requests.?memory.hasValue() ? (type(dyn(self.requests['memory'])) in [int] ? double(self.requests['memory']) : self.requests['memory'] < ':' && isQuantity(self.requests['memory']) ? quantity(self.requests['memory']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?memory.hasValue() ? (type(dyn(self.limits['memory'])) in [int] ? double(self.limits['memory']) : self.limits['memory'] < ':' && isQuantity(self.limits['memory']) ? quantity(self.limits['memory']).asApproximateFloat() : -1.0) : -1e+0].map(limit, limit < 0.0 || request <= limit * 1.000000000000001)[0])[0])"
                          optionalOldSelf: true
                          message: the request for memory cannot be more than its limit
                          messageExpression: "'the request of %s for memory is more than its limit of %s'.format([self.requests.memory, self.limits.memory])"
                        - rule: "[optional.of(self)] == [oldSelf] || (!has(self.requests) || self.requests.all(name, !(name.startsWith('hugepages-') || name.contains('/') && !name.contains('kubernetes.io/')) || has(self.limits) && name in self.limits))"
                          optionalOldSelf: true
                          message: a request for huge pages or an extended resource needs a limit too
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                    placement:
                      description: These fields of a pod.
                      type: object
                      properties:
                        nodeSelector:
                          description: Labels that a node must have.
                          type: object
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                              optionalOldSelf: true
                              message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                              messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, self[key].matches("^([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?$")))'
                              optionalOldSelf: true
                              message: a value must be empty, or up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends
                              messageExpression: "'%s: %s'.format([self.filter(key, !self[key].matches(\"^([A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?)?$\"))[0], 'a value must be empty, or up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends'])"
                          additionalProperties:
                            type: string
                            maxLength: 63
                        tolerations:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, (has(each.operator) && each.operator == 'Exists' ? !(has(each.value) && each.value != '') : has(each.key) && each.key != '') && (!has(each.tolerationSeconds) || has(each.effect) && each.effect == 'NoExecute')))"
                              optionalOldSelf: true
                              message: the operator Exists takes no value, any other operator needs a key, and tolerationSeconds needs the effect NoExecute
                          items:
                            type: object
                            properties:
                              key:
                                description: The taint's key.
                                type: string
                              operator:
                                description: Default `Equal`.
                                type: string
                                enum:
                                  - ""
                                  - Equal
                                  - Exists
                                  - Gt
                                  - Lt
                              value:
                                description: The taint's value.
                                type: string
                              effect:
                                description: "Default: any."
                                type: string
                                enum:
                                  - ""
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                              tolerationSeconds:
                                description: How long the pod stays on a node with the taint.
                                type: integer
                                minimum: -9007199254740991
                                maximum: 9007199254740991
                            x-kubernetes-preserve-unknown-fields: true
                        affinity:
                          description: As in a pod.
                          type: object
                          properties: {}
                          x-kubernetes-preserve-unknown-fields: true
                        topologySpreadConstraints:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, has(each.maxSkew) && has(each.topologyKey) && has(each.whenUnsatisfiable)))"
                              optionalOldSelf: true
                              message: each constraint needs maxSkew, topologyKey and whenUnsatisfiable
                          items:
                            type: object
                            properties:
                              maxSkew:
                                description: By how many pods two domains may differ.
                                type: integer
                                minimum: 1
                                maximum: 9007199254740991
                              topologyKey:
                                description: The node label whose values are the domains.
                                type: string
                                minLength: 1
                              whenUnsatisfiable:
                                description: What the scheduler does then.
                                type: string
                                enum:
                                  - DoNotSchedule
                                  - ScheduleAnyway
                            x-kubernetes-preserve-unknown-fields: true
                        priorityClassName:
                          description: As in a pod.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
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
                    image:
                      description: Replaces the image of the set that `chartVersion` names.
                      type: string
                      maxLength: 1024
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\S+$"))'
                          optionalOldSelf: true
                          message: must be an image reference, with no spaces
                    resources:
                      description: As in a container.
                      type: object
                      x-kubernetes-validations:
                        - rule: "oldSelf.hasValue() && [self.?requests.?cpu] == [oldSelf.?requests.?cpu] && [self.?limits.?cpu] == [oldSelf.?limits.?cpu] || ([self.?requests.?cpu.hasValue() ? (type(dyn(self.requests['cpu'])) in [int] ? double(self.requests['cpu']) : self.requests['cpu'] < ':' && isQuantity(self.requests['cpu']) ? quantity(self.requests['cpu']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?cpu.hasValue() ? (type(dyn(self.limits['cpu'])) in [int] ? double(self.limits['cpu']) : self.limits['cpu'] < ':' && isQuantity(self.limits['cpu']) ? quantity(self.limits['cpu']).asApproximateFloat() : -1.0) : 4.096e+3].map(limit, request >= 0.0 && request <= limit * 1.000000000000001 && limit <= 4096.0)[0])[0])"
                          optionalOldSelf: true
                          message: cpu must be from 0 to 4096 cores, such as 2, "0.5" or 500m, and its request cannot be more than its limit
                        - rule: "oldSelf.hasValue() && [self.?requests.?memory] == [oldSelf.?requests.?memory] && [self.?limits.?memory] == [oldSelf.?limits.?memory] || ([self.?requests.?memory.hasValue() ? (type(dyn(self.requests['memory'])) in [int] ? double(self.requests['memory']) : self.requests['memory'] < ':' && isQuantity(self.requests['memory']) ? quantity(self.requests['memory']).asApproximateFloat() : -1.0) : 0e+0].map(request, [self.?limits.?memory.hasValue() ? (type(dyn(self.limits['memory'])) in [int] ? double(self.limits['memory']) : self.limits['memory'] < ':' && isQuantity(self.limits['memory']) ? quantity(self.limits['memory']).asApproximateFloat() : -1.0) : -1e+0].map(limit, limit < 0.0 || request <= limit * 1.000000000000001)[0])[0])"
                          optionalOldSelf: true
                          message: the request for memory cannot be more than its limit
                          messageExpression: "'the request of %s for memory is more than its limit of %s'.format([self.requests.memory, self.limits.memory])"
                        - rule: "[optional.of(self)] == [oldSelf] || (!has(self.requests) || self.requests.all(name, !(name.startsWith('hugepages-') || name.contains('/') && !name.contains('kubernetes.io/')) || has(self.limits) && name in self.limits))"
                          optionalOldSelf: true
                          message: a request for huge pages or an extended resource needs a limit too
                      properties:
                        requests:
                          description: What the scheduler sets aside.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                        limits:
                          description: The most that it may use.
                          type: object
                          maxProperties: 100
                          x-kubernetes-validations:
                            - rule: "oldSelf.hasValue() && [self.?memory] == [oldSelf.?memory] || (!has(self.memory) || [(type(dyn(self['memory'])) in [int] ? double(self['memory']) : self['memory'] < ':' && isQuantity(self['memory']) ? quantity(self['memory']).asApproximateFloat() : -1.0)].map(bytes, bytes == 0.0 || bytes >= 1e+6 && bytes < 9.223372036854776e+18)[0])"
                              optionalOldSelf: true
                              message: must be 0 or a quantity of at least 1M, such as 512Mi
                              messageExpression: "[type(dyn(self['memory'])) in [int] ? '%s'.format([self['memory']]) : self['memory'].find('^[\\\\d.]*')].map(number, number == '' || double(number) < 0.001 ? '' : [type(dyn(self['memory'])) in [int] ? '' : self['memory'].charAt(size(number) + (self['memory'].charAt(size(number)) == ' ' ? 1 : 0))].map(unit, unit == '' ? '%s means bytes: did you mean %s%s?'.format([self['memory'], number, double(number) > 63.0 ? 'Mi' : 'Gi']) : unit == 'm' && size(self['memory']) == size(number) + 1 ? '%s means thousandths of a byte: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['M', 'm'] && double(number) >= 1.0 ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, 'Mi']) : unit in ['G', 'g', 'T', 't'] ? '%s is not a quantity: did you mean %s%s?'.format([self['memory'], number, unit in ['G', 'g'] ? 'Gi' : 'Ti']) : '')[0])[0]"
                              fieldPath: .memory
                            - rule: "[optional.of(self)] == [oldSelf] || (!('ephemeral-storage' in self) || (type(dyn(self['ephemeral-storage'])) in [int] || self['ephemeral-storage'] < ':' && isQuantity(self['ephemeral-storage'])))"
                              optionalOldSelf: true
                              message: ephemeral-storage must be a quantity, such as 10Gi
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))"
                              optionalOldSelf: true
                              message: a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                    placement:
                      description: These fields of a pod.
                      type: object
                      properties:
                        nodeSelector:
                          description: Labels that a node must have.
                          type: object
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                              optionalOldSelf: true
                              message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                              messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, self[key].matches("^([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?$")))'
                              optionalOldSelf: true
                              message: a value must be empty, or up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends
                              messageExpression: "'%s: %s'.format([self.filter(key, !self[key].matches(\"^([A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?)?$\"))[0], 'a value must be empty, or up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends'])"
                          additionalProperties:
                            type: string
                            maxLength: 63
                        tolerations:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, (has(each.operator) && each.operator == 'Exists' ? !(has(each.value) && each.value != '') : has(each.key) && each.key != '') && (!has(each.tolerationSeconds) || has(each.effect) && each.effect == 'NoExecute')))"
                              optionalOldSelf: true
                              message: the operator Exists takes no value, any other operator needs a key, and tolerationSeconds needs the effect NoExecute
                          items:
                            type: object
                            properties:
                              key:
                                description: The taint's key.
                                type: string
                              operator:
                                description: Default `Equal`.
                                type: string
                                enum:
                                  - ""
                                  - Equal
                                  - Exists
                                  - Gt
                                  - Lt
                              value:
                                description: The taint's value.
                                type: string
                              effect:
                                description: "Default: any."
                                type: string
                                enum:
                                  - ""
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                              tolerationSeconds:
                                description: How long the pod stays on a node with the taint.
                                type: integer
                                minimum: -9007199254740991
                                maximum: 9007199254740991
                            x-kubernetes-preserve-unknown-fields: true
                        affinity:
                          description: As in a pod.
                          type: object
                          properties: {}
                          x-kubernetes-preserve-unknown-fields: true
                        topologySpreadConstraints:
                          description: As in a pod.
                          type: array
                          maxItems: 1000
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, has(each.maxSkew) && has(each.topologyKey) && has(each.whenUnsatisfiable)))"
                              optionalOldSelf: true
                              message: each constraint needs maxSkew, topologyKey and whenUnsatisfiable
                          items:
                            type: object
                            properties:
                              maxSkew:
                                description: By how many pods two domains may differ.
                                type: integer
                                minimum: 1
                                maximum: 9007199254740991
                              topologyKey:
                                description: The node label whose values are the domains.
                                type: string
                                minLength: 1
                              whenUnsatisfiable:
                                description: What the scheduler does then.
                                type: string
                                enum:
                                  - DoNotSchedule
                                  - ScheduleAnyway
                            x-kubernetes-preserve-unknown-fields: true
                        priorityClassName:
                          description: As in a pod.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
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
                  description: The instance's state, in one word.
                lastTransitionTime:
                  type: string
                  description: When the phase last changed.
                firstRunningTime:
                  type: string
                  description: When the phase first became `Running`.
                errorMessage:
                  type: string
                  description: Why the phase is `Failed`.
                namespace:
                  type: string
                  description: Where the project lives.
                apiUrl:
                  type: string
                  description: What apps connect to.
                studioUrl:
                  type: string
                  description: Where Studio is.
                endpoints:
                  description: Each host name, with its addresses, or with one host name for a CNAME.
                  type: array
                  items:
                    type: object
                    required:
                      - hostname
                      - targets
                    properties:
                      hostname:
                        type: string
                        description: The name that clients use.
                      targets:
                        type: array
                        description: Where it should point.
                        items:
                          type: string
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
                adopted:
                  description: What was taken over from a Helm release.
                  type: object
                  required:
                    - release
                    - volumes
                    - storageEnv
                    - settings
                  properties:
                    release:
                      type: string
                      description: The release's name.
                    postgresImage:
                      description: The image that its Postgres ran.
                      type: string
                    volumes:
                      type: object
                      description: The claims that go on being used.
                      properties:
                        database:
                          description: Postgres' data.
                          type: object
                          required:
                            - claim
                          properties:
                            claim:
                              type: string
                              description: The release's claim.
                            subPath:
                              description: The folder in it.
                              type: string
                        databaseConfig:
                          description: Postgres' own configuration.
                          type: object
                          required:
                            - claim
                          properties:
                            claim:
                              type: string
                              description: The release's claim.
                            subPath:
                              description: The folder in it.
                              type: string
                        storage:
                          description: Storage's files.
                          type: object
                          required:
                            - claim
                          properties:
                            claim:
                              type: string
                              description: The release's claim.
                            subPath:
                              description: The folder in it.
                              type: string
                        studio:
                          description: What Studio saved.
                          type: object
                          required:
                            - claim
                          properties:
                            claim:
                              type: string
                              description: The release's claim.
                            subPath:
                              description: The folder in it.
                              type: string
                        functions:
                          description: The functions' files.
                          type: object
                          required:
                            - claim
                          properties:
                            claim:
                              type: string
                              description: The release's claim.
                            subPath:
                              description: The folder in it.
                              type: string
                    storageEnv:
                      type: object
                      description: The settings that name Storage's folders.
                      additionalProperties:
                        type: string
                    settings:
                      type: object
                      required:
                        - auth
                        - rest
                        - functions
                      description: The release's values, which hold where the spec gives none.
                      properties:
                        auth:
                          type: object
                          description: As in `spec.auth`.
                          properties:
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
                        rest:
                          type: object
                          description: As in `spec.rest`.
                          properties:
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
                        functions:
                          type: object
                          description: As in `spec.functions`.
                          properties:
                            verifyJwt:
                              description: Refuse calls that have no valid token. Default true.
                              type: boolean
                chartVersion:
                  type: string
                  description: The set of images in use.
                database:
                  type: object
                  required:
                    - chartVersion
                    - image
                    - primary
                    - memberNumbers
                  description: What was decided for the database, and how its members are doing.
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
                    phase:
                      description: The step that the database is at, such as `Running` or `SwitchingOver`.
                      type: string
                    recoverableFrom:
                      description: The earliest time that it can be restored to. Absent until a base backup exists.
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
                backup:
                  type: object
                  description: How far the backups have come.
                  properties:
                    lastScheduleTime:
                      description: The last time of the schedule that a backup was made for.
                      type: string
                    lastCompleted:
                      description: The name of the newest good backup.
                      type: string
                    files:
                      description: The hourly snapshots of Storage's files.
                      type: object
                      required:
                        - attemptTime
                      properties:
                        snapshotTime:
                          description: Every file that was there at this time is in the newest.
                          type: string
                        attemptTime:
                          type: string
                          description: When the last attempt ended.
                        error:
                          description: Why it failed.
                          type: string
                    restoredFiles:
                      description: How the last restore left Storage's files.
                      type: object
                      required:
                        - id
                      properties:
                        id:
                          type: string
                          description: Tells restores apart.
                        missing:
                          description: How many rows of `storage.objects` had no whole file afterwards.
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        examples:
                          description: The first ten, each as `bucket/name`.
                          maxItems: 10
                          type: array
                          items:
                            type: string
                        error:
                          description: Why the files could not be restored.
                          type: string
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
                    functionSecrets:
                      description: The Secrets that hold their files.
                      type: array
                      items:
                        type: string
                    observed:
                      description: What the phase is about.
                      type: object
                      required:
                        - inputs
                      properties:
                        inputs:
                          type: string
                          description: A digest of the artifact, the spec, the request and the restore.
                        files:
                          description: A digest of the SQL files.
                          type: string
                        request:
                          description: The annotation `reconcile.fluxcd.io/requestedAt`.
                          type: string
                        restore:
                          description: The last restore.
                          type: string
                        isHeld:
                          description: That restore has undone some of these files.
                          type: boolean
                helmReleaseName:
                  type: string
                  description: The release that SupaControl installed, which is adopted.
                provisioningJobName:
                  type: string
                  description: The Job that prepares an external database.
                cleanupJobName:
                  type: string
                  description: Set by SupaControl only.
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
