# Generated from apps/dns-zone-controller/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: dnszones.bindy.firestoned.io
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
                    retry:
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                    expire:
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                      description: How long pods go on answering while the controller is away.
                    negativeTtl:
                      type: integer
                      minimum: 0
                      maximum: 2147483647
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
                      ipv4Address:
                        type: string
                      ipv6Address:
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
                        properties:
                          matchLabels:
                            type: object
                            additionalProperties:
                              type: string
                          matchExpressions:
                            type: array
                            items:
                              type: object
                              required:
                                - key
                                - operator
                              properties:
                                key:
                                  type: string
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                values:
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
                        type: object
                        properties:
                          matchLabels:
                            type: object
                            additionalProperties:
                              type: string
                          matchExpressions:
                            type: array
                            items:
                              type: object
                              required:
                                - key
                                - operator
                              properties:
                                key:
                                  type: string
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                values:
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
                        properties:
                          matchLabels:
                            type: object
                            additionalProperties:
                              type: string
                          matchExpressions:
                            type: array
                            items:
                              type: object
                              required:
                                - key
                                - operator
                              properties:
                                key:
                                  type: string
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                values:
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
                  pattern: ^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$
            status:
              type: object
              properties:
                serial:
                  type: integer
                  minimum: 0
                  maximum: 4294967295
                  format: int64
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
                        retry:
                          type: integer
                          minimum: 1
                          maximum: 2147483647
                        expire:
                          type: integer
                          minimum: 1
                          maximum: 2147483647
                          description: How long pods go on answering while the controller is away.
                        negativeTtl:
                          type: integer
                          minimum: 0
                          maximum: 2147483647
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
                          ipv4Address:
                            type: string
                          ipv6Address:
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
                selectionMethod:
                  type: string
                  enum:
                    - explicit
                    - label-selector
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
                        type: string
                recordsCount:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                recordCount:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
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
                      addresses:
                        type: array
                        items:
                          type: string
                dnssec:
                  type: object
                  required:
                    - signed
                  properties:
                    signed:
                      type: boolean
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
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                      reason:
                        type: string
                      message:
                        type: string
                      lastTransitionTime:
                        type: string
                      observedGeneration:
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
