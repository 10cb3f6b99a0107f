# Generated from apps/dns-zone-controller/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: dnsrecords.bindy.firestoned.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: bindy.firestoned.io
  scope: Namespaced
  names:
    kind: DNSRecord
    listKind: DNSRecordList
    plural: dnsrecords
    singular: dnsrecord
    categories:
      - readiness-sources
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Name
          jsonPath: .spec.name
          type: string
        - name: Zone
          jsonPath: .status.zone
          type: string
        - name: Type
          jsonPath: .spec.type
          type: string
        - name: TTL
          jsonPath: .spec.ttl
          type: integer
        - name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          type: string
        - name: Age
          jsonPath: .metadata.creationTimestamp
          type: date
      schema:
        openAPIV3Schema:
          description: A DNS record of any type. It is served in each DNSZone of its namespace that selects it.
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - name
                - type
                - values
              properties:
                name:
                  type: string
                  description: Relative to the zone. `@` is the apex, and `*` a wildcard.
                ttl:
                  description: "Default: the zone's `ttl`, else 300."
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                type:
                  type: string
                  maxLength: 20
                  description: Such as `HTTPS` or `TLSA`, or for a type with no name `TYPE65280`.
                values:
                  minItems: 1
                  type: array
                  description: Each record's data, as it stands in a zone file.
                  items:
                    type: string
            status:
              type: object
              properties:
                zone:
                  type: string
                  description: The name of the zone that selects the record; of the oldest, if several do.
                zoneRef:
                  type: object
                  required:
                    - name
                  description: That DNSZone.
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    zoneName:
                      description: The zone's domain.
                      type: string
                publishedName:
                  type: string
                  description: The name within the zone, as it is served.
                recordHash:
                  type: string
                  description: SHA-256 of the spec that was last seen served.
                lastUpdated:
                  type: string
                  description: When that spec was first seen served.
                addresses:
                  type: string
                  description: The addresses of an A or AAAA record, separated by commas.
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
