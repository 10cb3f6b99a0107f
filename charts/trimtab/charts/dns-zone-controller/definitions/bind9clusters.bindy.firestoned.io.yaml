# Generated from apps/dns-zone-controller/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: bind9clusters.bindy.firestoned.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: bindy.firestoned.io
  scope: Namespaced
  names:
    kind: Bind9Cluster
    listKind: Bind9ClusterList
    plural: bind9clusters
    singular: bind9cluster
    shortNames:
      - b9c
      - b9cs
    categories:
      - readiness-sources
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
          description: A fleet of Bind9Instances, and the settings that they share.
          type: object
          required:
            - spec
          x-kubernetes-validations:
            - rule: 'oldSelf.hasValue() && [self.?spec.?primary.?replicas] == [oldSelf.?spec.?primary.?replicas] || (self.spec.?primary.?replicas.orValue(0) == 0 || self.metadata.name.matches("^[a-z]([a-z0-9-]*[a-z0-9])?$") && size(self.metadata.name) <= (self.spec.?primary.?replicas.orValue(0) > 10 ? 52 : 53))'
              optionalOldSelf: true
              message: the name starts the names of the primary Services, so it must be up to 53 lower-case letters, digits and "-", starting with a letter (52 with more than 10 replicas)
            - rule: 'oldSelf.hasValue() && [self.?spec.?secondary.?replicas] == [oldSelf.?spec.?secondary.?replicas] || (self.spec.?secondary.?replicas.orValue(0) == 0 || self.metadata.name.matches("^[a-z]([a-z0-9-]*[a-z0-9])?$") && size(self.metadata.name) <= (self.spec.?secondary.?replicas.orValue(0) > 10 ? 50 : 51))'
              optionalOldSelf: true
              message: the name starts the names of the secondary Services, so it must be up to 51 lower-case letters, digits and "-", starting with a letter (50 with more than 10 replicas)
          properties:
            spec:
              type: object
              properties:
                version:
                  description: The tag of the BIND image. Default `9.20`, or for an instance from before that default `9.18`.
                  type: string
                  maxLength: 128
                  x-kubernetes-validations:
                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\w[\\w.-]{0,127}$"))'
                      optionalOldSelf: true
                      message: must be an image tag, such as 9.18
                image:
                  description: Where the BIND image comes from.
                  type: object
                  properties:
                    image:
                      description: A whole image reference, which beats `version`.
                      type: string
                      maxLength: 1024
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\S+$"))'
                          optionalOldSelf: true
                          message: must be an image reference, with no spaces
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
                      maxLength: 253
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                    namedConfOptions:
                      description: Must include `/etc/bind/catalog.options`, and listen on port 5353.
                      type: string
                      maxLength: 253
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                    namedConfZones:
                      description: Adds zones of your own.
                      type: string
                      maxLength: 253
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                volumes:
                  description: "As in a pod: an emptyDir, or a ConfigMap, Secret or claim named `bindy-...`."
                  maxItems: 100
                  type: array
                  x-kubernetes-validations:
                    - rule: '[optional.of(self)] == [oldSelf] || (self.all(each, each.name.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$") && self.exists_one(other, other.name == each.name)))'
                      optionalOldSelf: true
                      message: each volume needs a name of its own, in lower-case letters, digits and "-"
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        maxLength: 63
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
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                              optionalOldSelf: true
                              message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                              messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                          additionalProperties:
                            type: string
                        spec:
                          description: Merged over the ServiceSpec. Ports merge by name; the selector is fixed.
                          type: object
                          x-kubernetes-validations:
                            - rule: oldSelf.hasValue() && [self.?ports] == [oldSelf.?ports] || (!has(self.ports) || self.ports.all(each, has(each.name) && (has(each.port) || each.name in ['dns-udp', 'dns-tcp'])))
                              optionalOldSelf: true
                              message: each port needs a name, and a port number unless it is dns-udp or dns-tcp
                            - rule: oldSelf.hasValue() && [self.?type] == [oldSelf.?type] && [self.?ports] == [oldSelf.?ports] || (self.?type.orValue('') in ['NodePort', 'LoadBalancer'] || !has(self.ports) || self.ports.all(each, !has(each.nodePort) || each.nodePort == 0))
                              optionalOldSelf: true
                              message: a nodePort needs the type NodePort or LoadBalancer
                            - rule: oldSelf.hasValue() && [self.?type] == [oldSelf.?type] && [self.?externalTrafficPolicy] == [oldSelf.?externalTrafficPolicy] && [self.?externalIPs] == [oldSelf.?externalIPs] || (self.?type.orValue('') in ['NodePort', 'LoadBalancer'] || self.?externalTrafficPolicy.orValue('') == '' || size(self.?externalIPs.orValue([])) > 0)
                              optionalOldSelf: true
                              message: externalTrafficPolicy needs externalIPs, or the type NodePort or LoadBalancer
                            - rule: oldSelf.hasValue() && [self.?type] == [oldSelf.?type] && [self.?loadBalancerClass] == [oldSelf.?loadBalancerClass] || (self.?type.orValue('') == 'LoadBalancer' || !(has(self.loadBalancerClass)))
                              optionalOldSelf: true
                              message: loadBalancerClass needs the type LoadBalancer
                            - rule: oldSelf.hasValue() && [self.?type] == [oldSelf.?type] && [self.?loadBalancerSourceRanges] == [oldSelf.?loadBalancerSourceRanges] || (self.?type.orValue('') == 'LoadBalancer' || !(size(self.?loadBalancerSourceRanges.orValue([])) > 0))
                              optionalOldSelf: true
                              message: loadBalancerSourceRanges needs the type LoadBalancer
                          properties:
                            type:
                              description: Default `ClusterIP`.
                              type: string
                              enum:
                                - ""
                                - ClusterIP
                                - NodePort
                                - LoadBalancer
                                - ExternalName
                            ports:
                              description: Merged by name over the two standard ports.
                              maxItems: 1000
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    description: "`dns-udp` and `dns-tcp` change the two standard ports."
                                    type: string
                                  protocol:
                                    description: As in a Service.
                                    type: string
                                    enum:
                                      - ""
                                      - TCP
                                      - UDP
                                      - SCTP
                                  port:
                                    description: As in a Service.
                                    type: integer
                                    minimum: 1
                                    maximum: 65535
                                  nodePort:
                                    description: As in a Service.
                                    type: integer
                                    minimum: 0
                                    maximum: 65535
                                x-kubernetes-preserve-unknown-fields: true
                            externalIPs:
                              description: As in a Service.
                              type: array
                              items:
                                type: string
                            externalTrafficPolicy:
                              description: As in a Service.
                              type: string
                              enum:
                                - ""
                                - Cluster
                                - Local
                            internalTrafficPolicy:
                              description: As in a Service.
                              type: string
                              enum:
                                - Cluster
                                - Local
                            sessionAffinity:
                              description: As in a Service.
                              type: string
                              enum:
                                - ""
                                - None
                                - ClientIP
                            ipFamilyPolicy:
                              description: As in a Service.
                              type: string
                              enum:
                                - SingleStack
                                - PreferDualStack
                                - RequireDualStack
                            ipFamilies:
                              description: As in a Service.
                              type: array
                              items:
                                type: string
                                enum:
                                  - IPv4
                                  - IPv6
                            loadBalancerClass:
                              description: As in a Service.
                              type: string
                            loadBalancerSourceRanges:
                              description: As in a Service.
                              type: array
                              items:
                                type: string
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
                          maxLength: 63
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[0-9]+[hdw]$"))'
                              optionalOldSelf: true
                              message: must be a whole number with h, d or w, such as 720h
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
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                                labels:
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
                                  type: object
                                  maxProperties: 256
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                                      optionalOldSelf: true
                                      message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                                      messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                                  additionalProperties:
                                    type: string
                            type:
                              description: The Secret's type.
                              type: string
                            stringData:
                              description: Entries, as text.
                              type: object
                              maxProperties: 1000
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^[\\w.-]{1,253}$")))'
                                  optionalOldSelf: true
                                  message: a key must be up to 253 letters, digits, "-", "_" and "."
                              additionalProperties:
                                type: string
                            data:
                              description: Entries, in base64.
                              type: object
                              maxProperties: 1000
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^[\\w.-]{1,253}$")))'
                                  optionalOldSelf: true
                                  message: a key must be up to 253 letters, digits, "-", "_" and "."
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
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                              optionalOldSelf: true
                              message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                              messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                          additionalProperties:
                            type: string
                        spec:
                          description: Merged over the ServiceSpec. Ports merge by name; the selector is fixed.
                          type: object
                          x-kubernetes-validations:
                            - rule: oldSelf.hasValue() && [self.?ports] == [oldSelf.?ports] || (!has(self.ports) || self.ports.all(each, has(each.name) && (has(each.port) || each.name in ['dns-udp', 'dns-tcp'])))
                              optionalOldSelf: true
                              message: each port needs a name, and a port number unless it is dns-udp or dns-tcp
                            - rule: oldSelf.hasValue() && [self.?type] == [oldSelf.?type] && [self.?ports] == [oldSelf.?ports] || (self.?type.orValue('') in ['NodePort', 'LoadBalancer'] || !has(self.ports) || self.ports.all(each, !has(each.nodePort) || each.nodePort == 0))
                              optionalOldSelf: true
                              message: a nodePort needs the type NodePort or LoadBalancer
                            - rule: oldSelf.hasValue() && [self.?type] == [oldSelf.?type] && [self.?externalTrafficPolicy] == [oldSelf.?externalTrafficPolicy] && [self.?externalIPs] == [oldSelf.?externalIPs] || (self.?type.orValue('') in ['NodePort', 'LoadBalancer'] || self.?externalTrafficPolicy.orValue('') == '' || size(self.?externalIPs.orValue([])) > 0)
                              optionalOldSelf: true
                              message: externalTrafficPolicy needs externalIPs, or the type NodePort or LoadBalancer
                            - rule: oldSelf.hasValue() && [self.?type] == [oldSelf.?type] && [self.?loadBalancerClass] == [oldSelf.?loadBalancerClass] || (self.?type.orValue('') == 'LoadBalancer' || !(has(self.loadBalancerClass)))
                              optionalOldSelf: true
                              message: loadBalancerClass needs the type LoadBalancer
                            - rule: oldSelf.hasValue() && [self.?type] == [oldSelf.?type] && [self.?loadBalancerSourceRanges] == [oldSelf.?loadBalancerSourceRanges] || (self.?type.orValue('') == 'LoadBalancer' || !(size(self.?loadBalancerSourceRanges.orValue([])) > 0))
                              optionalOldSelf: true
                              message: loadBalancerSourceRanges needs the type LoadBalancer
                          properties:
                            type:
                              description: Default `ClusterIP`.
                              type: string
                              enum:
                                - ""
                                - ClusterIP
                                - NodePort
                                - LoadBalancer
                                - ExternalName
                            ports:
                              description: Merged by name over the two standard ports.
                              maxItems: 1000
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    description: "`dns-udp` and `dns-tcp` change the two standard ports."
                                    type: string
                                  protocol:
                                    description: As in a Service.
                                    type: string
                                    enum:
                                      - ""
                                      - TCP
                                      - UDP
                                      - SCTP
                                  port:
                                    description: As in a Service.
                                    type: integer
                                    minimum: 1
                                    maximum: 65535
                                  nodePort:
                                    description: As in a Service.
                                    type: integer
                                    minimum: 0
                                    maximum: 65535
                                x-kubernetes-preserve-unknown-fields: true
                            externalIPs:
                              description: As in a Service.
                              type: array
                              items:
                                type: string
                            externalTrafficPolicy:
                              description: As in a Service.
                              type: string
                              enum:
                                - ""
                                - Cluster
                                - Local
                            internalTrafficPolicy:
                              description: As in a Service.
                              type: string
                              enum:
                                - Cluster
                                - Local
                            sessionAffinity:
                              description: As in a Service.
                              type: string
                              enum:
                                - ""
                                - None
                                - ClientIP
                            ipFamilyPolicy:
                              description: As in a Service.
                              type: string
                              enum:
                                - SingleStack
                                - PreferDualStack
                                - RequireDualStack
                            ipFamilies:
                              description: As in a Service.
                              type: array
                              items:
                                type: string
                                enum:
                                  - IPv4
                                  - IPv6
                            loadBalancerClass:
                              description: As in a Service.
                              type: string
                            loadBalancerSourceRanges:
                              description: As in a Service.
                              type: array
                              items:
                                type: string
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
                          maxLength: 63
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[0-9]+[hdw]$"))'
                              optionalOldSelf: true
                              message: must be a whole number with h, d or w, such as 720h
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
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot
                                labels:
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
                                  type: object
                                  maxProperties: 256
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?$")))'
                                      optionalOldSelf: true
                                      message: a key must be up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends, and may follow a domain and "/"
                                      messageExpression: "'%s: %s'.format([self.filter(key, !key.matches(\"(?i)^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([\\\\w.-]{0,61}[A-Za-z0-9])?$\"))[0], 'a key must be up to 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at both ends, and may follow a domain and \"/\"'])"
                                  additionalProperties:
                                    type: string
                            type:
                              description: The Secret's type.
                              type: string
                            stringData:
                              description: Entries, as text.
                              type: object
                              maxProperties: 1000
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^[\\w.-]{1,253}$")))'
                                  optionalOldSelf: true
                                  message: a key must be up to 253 letters, digits, "-", "_" and "."
                              additionalProperties:
                                type: string
                            data:
                              description: Entries, in base64.
                              type: object
                              maxProperties: 1000
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.all(key, key.matches("^[\\w.-]{1,253}$")))'
                                  optionalOldSelf: true
                                  message: a key must be up to 253 letters, digits, "-", "_" and "."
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
