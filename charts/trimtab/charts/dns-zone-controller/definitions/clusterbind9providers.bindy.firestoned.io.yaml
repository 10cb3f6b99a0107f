# Generated from apps/dns-zone-controller/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterbind9providers.bindy.firestoned.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: bindy.firestoned.io
  scope: Cluster
  names:
    kind: ClusterBind9Provider
    listKind: ClusterBind9ProviderList
    plural: clusterbind9providers
    singular: clusterbind9provider
    shortNames:
      - cb9p
      - cb9ps
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Version
          jsonPath: .spec.version
          type: string
        - name: Primary
          jsonPath: .spec.primary.replicas
          type: integer
        - name: Secondary
          jsonPath: .spec.secondary.replicas
          type: integer
        - name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          type: string
        - name: Age
          jsonPath: .metadata.creationTimestamp
          type: date
      schema:
        openAPIV3Schema:
          description: A Bind9Cluster that the platform team defines for the whole Kubernetes cluster.
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                version:
                  description: The tag of the BIND image. Default `9.18`.
                  type: string
                  pattern: ^\w[\w.-]{0,127}$
                image:
                  description: Where the BIND image comes from.
                  type: object
                  properties:
                    image:
                      description: A whole image reference, which beats `version`.
                      type: string
                    imagePullPolicy:
                      description: As in a container.
                      type: string
                      enum:
                        - Always
                        - IfNotPresent
                        - Never
                    imagePullSecrets:
                      description: Names of Secrets with registry logins.
                      type: array
                      items:
                        type: string
                configMapRefs:
                  description: ConfigMaps that supply `named.conf`, `named.conf.options` and `named.conf.zones`.
                  type: object
                  properties:
                    namedConf:
                      description: Must include `/etc/bind/catalog.conf` and `/etc/bind/named.conf.options`.
                      type: string
                    namedConfOptions:
                      description: Must include `/etc/bind/catalog.options`, and listen on port 5353.
                      type: string
                    namedConfZones:
                      description: Adds zones of your own.
                      type: string
                volumes:
                  description: "As in a pod: an emptyDir, or a ConfigMap, Secret or claim named `bindy-...`."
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
                  description: As in a container.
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
                        description: Under `/data/` or `/var/log/bind/`.
                    x-kubernetes-preserve-unknown-fields: true
                primary:
                  description: The instances with the role `primary`.
                  type: object
                  properties:
                    replicas:
                      description: How many instances, each of one pod. Default 0.
                      type: integer
                      minimum: 0
                      maximum: 100
                    labels:
                      type: object
                      additionalProperties:
                        type: string
                    allowTransfer:
                      description: Replaces `global.allowTransfer` for this role.
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                    service:
                      description: Changes to each instance's Service.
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
                      description: How each instance gets its key.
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
                              description: Of the Secret.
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
                              description: The Secret's type.
                              type: string
                            stringData:
                              description: Entries, as text.
                              type: object
                              additionalProperties:
                                type: string
                            data:
                              description: Entries, in base64.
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
                secondary:
                  description: The instances with the role `secondary`.
                  type: object
                  properties:
                    replicas:
                      description: How many instances, each of one pod. Default 0.
                      type: integer
                      minimum: 0
                      maximum: 100
                    labels:
                      type: object
                      additionalProperties:
                        type: string
                    allowTransfer:
                      description: Replaces `global.allowTransfer` for this role.
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                    service:
                      description: Changes to each instance's Service.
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
                      description: How each instance gets its key.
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
                              description: Of the Secret.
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
                              description: The Secret's type.
                              type: string
                            stringData:
                              description: Entries, as text.
                              type: object
                              additionalProperties:
                                type: string
                            data:
                              description: Entries, in base64.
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
                global:
                  description: BIND's options, for both roles.
                  type: object
                  properties:
                    recursion:
                      description: Lets whoever `allowQuery` names resolve other domains. Default false.
                      type: boolean
                    allowQuery:
                      description: "Who may query: addresses, networks or names from `acls`. Default: anyone."
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                    allowTransfer:
                      description: "Who may copy the zones, in the same form. Default: nobody."
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                    forwarders:
                      description: The servers that recursive queries go to.
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                    listenOn:
                      description: IPv4 addresses to listen on, which must include the pod's. Default `any`.
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                    listenOnV6:
                      description: The same for IPv6.
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                    dnssec:
                      description: Zones are never signed.
                      type: object
                      properties:
                        validation:
                          description: Checks the signatures of recursive answers. Default false.
                          type: boolean
                        signing:
                          type: object
                          description: Accepted, and has no effect.
                          properties: {}
                          x-kubernetes-preserve-unknown-fields: true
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
                    bindcarConfig:
                      type: object
                      description: Accepted, and has no effect.
                      properties: {}
                      x-kubernetes-preserve-unknown-fields: true
                acls:
                  type: object
                  description: Named address lists, for use in the other lists.
                  additionalProperties:
                    maxItems: 1000
                    type: array
                    items:
                      type: string
                rndcSecretRefs:
                  description: Accepted, and has no effect.
                  type: array
                  items:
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
                namespace:
                  description: "Where its Bind9Cluster goes. Default: the controller's namespace."
                  type: string
            status:
              type: object
              properties:
                instanceCount:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: How many instances it has.
                readyInstances:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: How many of them are ready.
                instances:
                  type: array
                  description: Their names.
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
