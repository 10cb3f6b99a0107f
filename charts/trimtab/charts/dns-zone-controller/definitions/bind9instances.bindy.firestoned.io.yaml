# Generated from apps/dns-zone-controller/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: bind9instances.bindy.firestoned.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: bindy.firestoned.io
  scope: Namespaced
  names:
    kind: Bind9Instance
    listKind: Bind9InstanceList
    plural: bind9instances
    singular: bind9instance
    shortNames:
      - b9
      - b9s
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Cluster
          jsonPath: .spec.clusterRef
          type: string
        - name: Role
          jsonPath: .spec.role
          type: string
        - name: Replicas
          jsonPath: .spec.replicas
          type: integer
        - name: Zones
          jsonPath: .status.zonesCount
          type: integer
        - name: Address
          jsonPath: .status.serviceAddress
          type: string
        - name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          type: string
        - name: Age
          jsonPath: .metadata.creationTimestamp
          type: date
      schema:
        openAPIV3Schema:
          description: A set of identical BIND pods behind one Service.
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - role
              properties:
                clusterRef:
                  description: The Bind9Cluster or ClusterBind9Provider whose settings it inherits.
                  type: string
                role:
                  type: string
                  enum:
                    - primary
                    - secondary
                  description: Picks the cluster's settings. Both roles get zones the same way.
                replicas:
                  default: 1
                  type: integer
                  minimum: 0
                  maximum: 100
                version:
                  description: The tag of the BIND image. Default `9.18`.
                  type: string
                  pattern: ^\w[\w.-]{0,127}$
                image:
                  type: object
                  properties:
                    image:
                      type: string
                    imagePullPolicy:
                      type: string
                      enum:
                        - Always
                        - IfNotPresent
                        - Never
                    imagePullSecrets:
                      type: array
                      items:
                        type: string
                configMapRefs:
                  description: ConfigMaps that supply `named.conf`, `named.conf.options` and `named.conf.zones`.
                  type: object
                  properties:
                    namedConf:
                      type: string
                    namedConfOptions:
                      type: string
                    namedConfZones:
                      type: string
                volumes:
                  maxItems: 100
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                    x-kubernetes-preserve-unknown-fields: true
                volumeMounts:
                  maxItems: 100
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - mountPath
                    properties:
                      name:
                        type: string
                      mountPath:
                        type: string
                    x-kubernetes-preserve-unknown-fields: true
                config:
                  type: object
                  properties:
                    recursion:
                      type: boolean
                    allowQuery:
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                    allowTransfer:
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                    forwarders:
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                    listenOn:
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                    listenOnV6:
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                    dnssec:
                      type: object
                      properties:
                        validation:
                          type: boolean
                        signing:
                          type: object
                          description: Accepted, and has no effect.
                          properties: {}
                          x-kubernetes-preserve-unknown-fields: true
                    rndcSecretRef:
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          type: string
                          description: A Secret in the instance's namespace.
                        algorithm:
                          description: Default `hmac-sha256`.
                          type: string
                          enum:
                            - hmac-md5
                            - hmac-sha1
                            - hmac-sha224
                            - hmac-sha256
                            - hmac-sha384
                            - hmac-sha512
                        keyNameKey:
                          description: "Has no effect: rndc does not send the name of its key."
                          type: string
                        secretKey:
                          description: The entry that holds the key, in base64. Default `secret`.
                          type: string
                    bindcarConfig:
                      type: object
                      description: Accepted, and has no effect.
                      properties: {}
                      x-kubernetes-preserve-unknown-fields: true
                service:
                  description: Replaces the role's `service`.
                  type: object
                  properties:
                    annotations:
                      type: object
                      additionalProperties:
                        type: string
                    spec:
                      description: Merged over the ServiceSpec. Ports merge by name; the selector is fixed.
                      type: object
                      properties: {}
                      x-kubernetes-preserve-unknown-fields: true
                rndcKey:
                  type: object
                  properties:
                    autoRotate:
                      description: Replaces a generated key every `rotateAfter`.
                      type: boolean
                    rotateAfter:
                      description: From `1h` to `8760h`. Default `720h`.
                      type: string
                      pattern: ^[0-9]+[hdw]$
                    algorithm:
                      description: Default `hmac-sha256`.
                      type: string
                      enum:
                        - hmac-md5
                        - hmac-sha1
                        - hmac-sha224
                        - hmac-sha256
                        - hmac-sha384
                        - hmac-sha512
                    secretRef:
                      description: A key of your own.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          type: string
                          description: A Secret in the instance's namespace.
                        algorithm:
                          description: Default `hmac-sha256`.
                          type: string
                          enum:
                            - hmac-md5
                            - hmac-sha1
                            - hmac-sha224
                            - hmac-sha256
                            - hmac-sha384
                            - hmac-sha512
                        keyNameKey:
                          description: "Has no effect: rndc does not send the name of its key."
                          type: string
                        secretKey:
                          description: The entry that holds the key, in base64. Default `secret`.
                          type: string
                    secret:
                      description: The Secret to create. If it gives no `secret` entry, one is generated.
                      type: object
                      required:
                        - metadata
                      properties:
                        metadata:
                          type: object
                          required:
                            - name
                          properties:
                            name:
                              type: string
                            labels:
                              type: object
                              additionalProperties:
                                type: string
                            annotations:
                              type: object
                              additionalProperties:
                                type: string
                        type:
                          type: string
                        stringData:
                          type: object
                          additionalProperties:
                            type: string
                        data:
                          type: object
                          additionalProperties:
                            type: string
                rndcSecretRef:
                  description: "Deprecated: use `rndcKey.secretRef`."
                  type: object
                  required:
                    - name
                  properties:
                    name:
                      type: string
                      description: A Secret in the instance's namespace.
                    algorithm:
                      description: Default `hmac-sha256`.
                      type: string
                      enum:
                        - hmac-md5
                        - hmac-sha1
                        - hmac-sha224
                        - hmac-sha256
                        - hmac-sha384
                        - hmac-sha512
                    keyNameKey:
                      description: "Has no effect: rndc does not send the name of its key."
                      type: string
                    secretKey:
                      description: The entry that holds the key, in base64. Default `secret`.
                      type: string
                storage:
                  type: object
                  properties:
                    storageType:
                      type: string
                      enum:
                        - emptyDir
                        - persistentVolumeClaim
                    emptyDir:
                      type: object
                      properties:
                        medium:
                          type: string
                        sizeLimit:
                          x-kubernetes-int-or-string: true
                    persistentVolumeClaim:
                      type: object
                      properties:
                        claimName:
                          description: An existing claim. Without it, one is created.
                          type: string
                        storageClassName:
                          type: string
                        size:
                          description: Default `1Gi`.
                          type: string
                        accessModes:
                          type: array
                          items:
                            type: string
                zonesFrom:
                  description: Selects zones that name no instances themselves.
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
                primaryServers:
                  description: Accepted, and has no effect.
                  type: array
                  items:
                    type: string
                bindcarConfig:
                  type: object
                  description: Accepted, and has no effect.
                  properties: {}
                  x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              properties:
                clusterRef:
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
                observedParentGeneration:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                replicas:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                readyReplicas:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                serviceAddress:
                  type: string
                selectedZones:
                  type: array
                  description: The zones in its catalog.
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
                      zoneName:
                        type: string
                zones:
                  type: array
                  description: The same as `selectedZones`.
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
                      zoneName:
                        type: string
                zonesCount:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                catalog:
                  type: object
                  required:
                    - serial
                    - contentHash
                  properties:
                    serial:
                      type: integer
                      minimum: 0
                      maximum: 4294967295
                      format: int64
                    contentHash:
                      type: string
                rndcKeyRotation:
                  type: object
                  properties:
                    createdAt:
                      type: string
                    rotateAt:
                      type: string
                    lastRotatedAt:
                      type: string
                    rotationCount:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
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
