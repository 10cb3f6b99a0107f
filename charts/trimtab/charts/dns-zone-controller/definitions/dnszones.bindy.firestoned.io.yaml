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
                  description: Selects objects whose `status.endpoints` within this zone become records.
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
                clusterRef:
                  description: "Deprecated: every instance of this Bind9Cluster, in the zone's namespace."
                  type: string
                clusterProviderRef:
                  description: "Deprecated: every instance of this ClusterBind9Provider."
                  type: string
                dnssecPolicy:
                  description: Accepted, but the zone is served unsigned.
                  type: string
                  maxLength: 63
                  x-kubernetes-validations:
                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$"))'
                      optionalOldSelf: true
                      message: must be up to 63 letters, digits, "-" and "_", starting with a letter or digit
            status:
              type: object
              properties:
                serial:
                  type: integer
                  minimum: 0
                  maximum: 4294967295
                  format: int64
                  description: The serial of the zone as it is published.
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
                      description: Always false.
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
