# Generated from apps/dns-zone-controller/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: dnszones.bindy.firestoned.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: bindy.firestoned.io
  scope: Namespaced
  names:
    kind: DNSZone
    listKind: DNSZoneList
    plural: dnszones
    singular: dnszone
    shortNames:
      - zone
      - zones
      - dz
      - dzs
    categories:
      - readiness-sources
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Zone
          jsonPath: .spec.zoneName
          type: string
        - name: Provider
          jsonPath: .spec.clusterProviderRef
          priority: 1
          type: string
        - name: Records
          jsonPath: .status.recordsCount
          type: integer
        - name: Instances
          jsonPath: .status.bind9InstancesCount
          type: integer
        - name: Serial
          jsonPath: .status.serial
          type: integer
        - name: TTL
          jsonPath: .spec.ttl
          type: integer
          priority: 1
        - name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          type: string
        - name: Age
          jsonPath: .metadata.creationTimestamp
          type: date
      schema:
        openAPIV3Schema:
          description: A DNS zone, the records that it takes in, and the BIND instances that serve it.
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - zoneName
                - soaRecord
              properties:
                zoneName:
                  type: string
                  minLength: 1
                  maxLength: 254
                  description: Such as `example.com`. Case and a final dot make no difference.
                soaRecord:
                  type: object
                  required:
                    - primaryNs
                    - adminEmail
                    - serial
                    - refresh
                    - retry
                    - expire
                    - negativeTtl
                  description: The start of authority. Times are in seconds.
                  properties:
                    primaryNs:
                      type: string
                      description: The first of the zone's name servers.
                    adminEmail:
                      type: string
                      description: "`hostmaster.example.com.` or `hostmaster@example.com`."
                    serial:
                      type: integer
                      minimum: 0
                      maximum: 4294967295
                      format: int64
                      description: A floor. The controller raises the serial itself, and `status.serial` shows it.
                    refresh:
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                      description: How often a secondary asks for changes unprompted.
                    retry:
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                      description: How soon it asks again after a failure.
                    expire:
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                      description: How long pods go on answering while the controller is away.
                    negativeTtl:
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                      description: How long resolvers remember that a name does not exist.
                    ttl:
                      description: "Of the SOA record itself. Default: the zone's `ttl`."
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                    publishPrimaryNs:
                      description: Whether `primaryNs` is also an NS record. Default true.
                      type: boolean
                ttl:
                  description: For records that set none (default 300), and for SOA, NS and glue (default 3600).
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                nameServers:
                  description: Apex NS records, with glue.
                  maxItems: 32
                  type: array
                  items:
                    type: object
                    required:
                      - hostname
                    properties:
                      hostname:
                        type: string
                        description: The name server's full host name.
                      ipv4Address:
                        description: Its glue A record, if it lies inside the zone.
                        type: string
                      ipv6Address:
                        description: Its glue AAAA record, if it lies inside the zone.
                        type: string
                nameServerIps:
                  description: "Deprecated: host name to address. Ignored if `nameServers` is set."
                  type: object
                  maxProperties: 32
                  additionalProperties:
                    type: string
                recordsFrom:
                  description: Selects records in the zone's own namespace.
                  maxItems: 100
                  type: array
                  items:
                    type: object
                    required:
                      - selector
                    properties:
                      selector:
                        type: object
                        description: A label selector. An empty one matches everything.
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
                endpointsFrom:
                  description: Selects objects whose host names within this zone become records.
                  maxItems: 100
                  type: array
                  items:
                    type: object
                    required:
                      - kind
                    properties:
                      kind:
                        type: string
                        enum:
                          - SupabaseInstance
                          - Ingress
                          - Service
                          - HTTPRoute
                          - DNSEndpoint
                        description: A kind whose CRD is missing gives no names.
                      selector:
                        description: A label selector on those objects.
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
                      namespaceSelector:
                        description: "The namespaces to look in. Default: the zone's own."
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
                instances:
                  description: The Bind9Instances that serve the zone. If it has entries, nothing else counts.
                  maxItems: 100
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        minLength: 1
                      namespace:
                        type: string
                bind9InstancesFrom:
                  description: Selects Bind9Instances by label.
                  maxItems: 100
                  type: array
                  items:
                    type: object
                    required:
                      - selector
                    properties:
                      selector:
                        type: object
                        description: A label selector. An empty one matches everything.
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
                instanceNamespaces:
                  description: The other namespaces whose instances may match the zone by a selector or a provider, or `*`.
                  maxItems: 100
                  type: array
                  items:
                    type: string
                    maxLength: 63
                clusterRef:
                  description: "Deprecated: every instance of this Bind9Cluster, in the zone's namespace."
                  type: string
                clusterProviderRef:
                  description: "Deprecated: every instance of this ClusterBind9Provider."
                  type: string
                dnssecPolicy:
                  description: "`default` signs the zone. `none`, or no policy, ends that safely."
                  type: string
                  maxLength: 63
                  x-kubernetes-validations:
                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$"))'
                      optionalOldSelf: true
                      message: must be up to 63 letters, digits, "-" and "_", starting with a letter or digit
                dnssec:
                  description: Keys and rollovers.
                  type: object
                  properties:
                    keySecretRef:
                      description: A P-256 key of your own, in PEM or as BIND's `.private` file. A change of it starts a rollover.
                      type: object
                      required:
                        - name
                        - key
                      properties:
                        name:
                          type: string
                          minLength: 1
                          description: A Secret in the zone's namespace.
                        key:
                          type: string
                          minLength: 1
                          description: Its entry.
                    rollover:
                      description: Raise this number to have a generated key replaced.
                      type: integer
                      minimum: 0
                      maximum: 9007199254740991
                    keyLifetime:
                      description: "Has a generated key replaced at this age. Default: never."
                      type: string
                      maxLength: 10
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[0-9]{1,9}[smhd]$"))'
                          optionalOldSelf: true
                          message: must be a whole number with s, m, h or d, such as 72h
                    parentalAgents:
                      description: "Where to ask for the zone's DS, such as `192.0.2.1 port 5353`. Default: the parent's name servers."
                      maxItems: 10
                      type: array
                      items:
                        type: string
                    parentDsTtl:
                      description: "The TTL of a DS that is gone before it was seen. Default: one day."
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                dynamicUpdates:
                  description: Admits RFC 2136 updates at `status.updateAddress`.
                  maxItems: 20
                  type: array
                  items:
                    type: object
                    required:
                      - keySecretRef
                      - names
                      - types
                    properties:
                      keySecretRef:
                        type: object
                        required:
                          - name
                        description: A TSIG key, with the entries `key-name`, `algorithm` and `secret`.
                        properties:
                          name:
                            type: string
                            minLength: 1
                            description: A Secret in the zone's namespace.
                      names:
                        minItems: 1
                        maxItems: 100
                        type: array
                        description: The names that the key may change, relative to the zone. `*` stands for one or more labels.
                        items:
                          type: string
                          minLength: 1
                          maxLength: 254
                          x-kubernetes-validations:
                            - rule: self.matches("^(@|[\\w./-]*\\*?[\\w./-]*)$")
                              message: must be a name with at most one "*", such as _acme-challenge.*
                      types:
                        minItems: 1
                        maxItems: 100
                        type: array
                        description: The types that it may change there, such as `TXT`.
                        items:
                          type: string
                          maxLength: 20
                secondaries:
                  description: Servers outside the cluster, which transfer the zone from `status.transferAddress`.
                  maxItems: 10
                  type: array
                  items:
                    type: object
                    required:
                      - address
                      - keySecretRef
                    properties:
                      address:
                        type: string
                        description: Where NOTIFY goes, such as `192.0.2.1` or `192.0.2.1 port 5353`.
                      keySecretRef:
                        type: object
                        required:
                          - name
                        description: A TSIG key, with the entries `key-name`, `algorithm` and `secret`.
                        properties:
                          name:
                            type: string
                            minLength: 1
                            description: A Secret in the zone's namespace.
            status:
              type: object
              properties:
                serial:
                  type: integer
                  minimum: 0
                  maximum: 4294967295
                  format: int64
                  description: The serial of the zone as it is published.
                reservedSerial:
                  type: integer
                  minimum: 0
                  maximum: 4294967295
                  format: int64
                  description: The leader may use the serials up to this one before it records them.
                contentHash:
                  type: string
                  description: Identifies the content that `serial` stands for.
                publishedApex:
                  type: object
                  required:
                    - zoneName
                    - soaRecord
                  description: The last valid apex. It stays in service while the spec is invalid.
                  properties:
                    zoneName:
                      type: string
                      minLength: 1
                      maxLength: 254
                      description: Such as `example.com`. Case and a final dot make no difference.
                    soaRecord:
                      type: object
                      required:
                        - primaryNs
                        - adminEmail
                        - serial
                        - refresh
                        - retry
                        - expire
                        - negativeTtl
                      description: The start of authority. Times are in seconds.
                      properties:
                        primaryNs:
                          type: string
                          description: The first of the zone's name servers.
                        adminEmail:
                          type: string
                          description: "`hostmaster.example.com.` or `hostmaster@example.com`."
                        serial:
                          type: integer
                          minimum: 0
                          maximum: 4294967295
                          format: int64
                          description: A floor. The controller raises the serial itself, and `status.serial` shows it.
                        refresh:
                          type: integer
                          minimum: 1
                          maximum: 2147483647
                          description: How often a secondary asks for changes unprompted.
                        retry:
                          type: integer
                          minimum: 1
                          maximum: 2147483647
                          description: How soon it asks again after a failure.
                        expire:
                          type: integer
                          minimum: 1
                          maximum: 2147483647
                          description: How long pods go on answering while the controller is away.
                        negativeTtl:
                          type: integer
                          minimum: 0
                          maximum: 2147483647
                          description: How long resolvers remember that a name does not exist.
                        ttl:
                          description: "Of the SOA record itself. Default: the zone's `ttl`."
                          type: integer
                          minimum: 0
                          maximum: 2147483647
                        publishPrimaryNs:
                          description: Whether `primaryNs` is also an NS record. Default true.
                          type: boolean
                    ttl:
                      description: For records that set none (default 300), and for SOA, NS and glue (default 3600).
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                    nameServers:
                      description: Apex NS records, with glue.
                      maxItems: 32
                      type: array
                      items:
                        type: object
                        required:
                          - hostname
                        properties:
                          hostname:
                            type: string
                            description: The name server's full host name.
                          ipv4Address:
                            description: Its glue A record, if it lies inside the zone.
                            type: string
                          ipv6Address:
                            description: Its glue AAAA record, if it lies inside the zone.
                            type: string
                    nameServerIps:
                      description: "Deprecated: host name to address. Ignored if `nameServers` is set."
                      type: object
                      maxProperties: 32
                      additionalProperties:
                        type: string
                servedBy:
                  type: array
                  description: The instances whose catalogs hold the zone.
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      apiVersion:
                        type: string
                      kind:
                        type: string
                      name:
                        type: string
                      namespace:
                        type: string
                bind9Instances:
                  type: array
                  description: How far each instance has come.
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      apiVersion:
                        type: string
                      kind:
                        type: string
                      name:
                        type: string
                      namespace:
                        type: string
                      status:
                        description: "`Configured` once every ready pod serves the current serial."
                        type: string
                        enum:
                          - Claimed
                          - Configured
                          - Failed
                          - Unclaimed
                      message:
                        type: string
                      lastReconciledAt:
                        description: When the instance was first seen serving the zone.
                        type: string
                bind9InstancesCount:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: How many instances serve it.
                selectionMethod:
                  type: string
                  enum:
                    - explicit
                    - label-selector
                  description: How its instances were chosen.
                selectedByInstance:
                  type: string
                  description: The first instance whose `zonesFrom` selected the zone.
                secondaryIps:
                  type: array
                  description: The Service addresses of its instances that have the role `secondary`.
                  items:
                    type: string
                records:
                  type: array
                  description: The first 100 records that it selects.
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      apiVersion:
                        type: string
                      kind:
                        type: string
                      name:
                        type: string
                      namespace:
                        type: string
                      recordName:
                        description: The record's name within the zone.
                        type: string
                recordsCount:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: How many records it selects.
                recordCount:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: The same as `recordsCount`.
                delegation:
                  type: array
                  description: The NS records, and their glue, to give the registrar or the parent zone.
                  items:
                    type: object
                    required:
                      - hostname
                    properties:
                      hostname:
                        type: string
                        description: A name server.
                      addresses:
                        description: Its glue.
                        type: array
                        items:
                          type: string
                dnssec:
                  type: object
                  required:
                    - signed
                  description: The state of signing.
                  properties:
                    signed:
                      type: boolean
                      description: Whether the zone is served with signatures.
                    dsRecords:
                      description: The DS records to give the registrar.
                      type: array
                      items:
                        type: string
                    keyTag:
                      description: Of the key that those name.
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    algorithm:
                      description: Always `ECDSAP256SHA256`.
                      type: string
                    nextKeyRollover:
                      description: When `dnssec.keyLifetime` is over.
                      type: string
                    phase:
                      type: string
                      enum:
                        - Introducing
                        - AwaitingNewDs
                        - Signed
                        - AwaitingNoDs
                      description: The step that signing is at. The condition `Signed` says what it waits for.
                    dnskeys:
                      type: array
                      description: The public keys that sign the zone, the newest last.
                      items:
                        type: string
                    keyNumber:
                      description: That of the newest key's entry in the Secret.
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    signaturesExpireAt:
                      type: string
                      description: When every signature expires.
                    waitUntil:
                      description: When the phase ends, as resolvers' caches have expired.
                      type: string
                    longestTtl:
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                      description: Of any record in the zone.
                    cachedUntil:
                      description: Until when resolvers may hold records with an earlier, longer TTL.
                      type: string
                    dsTtl:
                      description: Of the parent's DS, as it was seen in this phase.
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                    lastKeyRollover:
                      description: When the last rollover ended.
                      type: string
                updateAddress:
                  type: string
                  description: The address and port to send dynamic updates to.
                transferAddress:
                  type: string
                  description: The address and port that `secondaries` have as their primary.
                secondaries:
                  type: array
                  description: How far each of `spec.secondaries` has come.
                  items:
                    type: object
                    required:
                      - address
                      - state
                    properties:
                      address:
                        type: string
                        description: With its port.
                      state:
                        type: string
                        enum:
                          - Current
                          - Behind
                          - NoAnswer
                        description: What it answered last.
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
