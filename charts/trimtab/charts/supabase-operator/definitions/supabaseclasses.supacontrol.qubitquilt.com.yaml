# Generated from apps/supabase-operator/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: supabaseclasses.supacontrol.qubitquilt.com
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: supacontrol.qubitquilt.com
  scope: Cluster
  names:
    kind: SupabaseClass
    listKind: SupabaseClassList
    plural: supabaseclasses
    singular: supabaseclass
    shortNames:
      - sbc
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          type: string
        - name: Age
          jsonPath: .metadata.creationTimestamp
          type: date
      schema:
        openAPIV3Schema:
          description: "What an administrator offers to teams: who may have a SupabaseProject, with which settings and limits."
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                namespaceSelector:
                  description: The namespaces that may use it. `{}` is every namespace, and with no selector none may.
                  type: object
                  properties:
                    matchLabels:
                      description: Labels that must all have these values.
                      type: object
                      additionalProperties:
                        type: string
                    matchExpressions:
                      description: Requirements that must all hold.
                      type: array
                      items:
                        type: object
                        required:
                          - key
                          - operator
                        properties:
                          key:
                            type: string
                            description: The label.
                          operator:
                            type: string
                            enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                            description: How the label relates to `values`.
                          values:
                            description: For `In` and `NotIn`.
                            type: array
                            items:
                              type: string
                instance:
                  description: What each project's instance gets. The Secrets and ConfigMaps are in the operator's namespace.
                  type: object
                  properties:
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
                    exportCredentialsTo:
                      description: The namespaces whose SecretManagerConfigs may copy the exported keys.
                      type: array
                      items:
                        type: string
                    ingress:
                      description: As in an instance.
                      type: object
                      properties:
                        enabled:
                          description: Default true.
                          type: boolean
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
                      description: Postgres.
                      type: object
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
                      description: "Storage: uploads and downloads."
                      type: object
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
                limits:
                  description: What a team may ask for. What is left out has no limit.
                  type: object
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
            status:
              type: object
              properties:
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
