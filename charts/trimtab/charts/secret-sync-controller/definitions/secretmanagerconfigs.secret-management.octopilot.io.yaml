# Generated from apps/secret-sync-controller/src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: secretmanagerconfigs.secret-management.octopilot.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: secret-management.octopilot.io
  scope: Namespaced
  names:
    kind: SecretManagerConfig
    listKind: SecretManagerConfigList
    plural: secretmanagerconfigs
    singular: secretmanagerconfig
    shortNames:
      - smc
    categories:
      - readiness-sources
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Phase
          jsonPath: .status.phase
          type: string
        - name: Description
          jsonPath: .status.description
          type: string
        - name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          type: string
        - name: Age
          jsonPath: .metadata.creationTimestamp
          type: date
      schema:
        openAPIV3Schema:
          description: Keeps the secrets of one source in one secret store.
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - sourceRef
                - provider
                - secrets
              properties:
                sourceRef:
                  type: object
                  required:
                    - name
                  description: Where the values come from. The namespace defaults to the config's.
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                    namespace:
                      type: string
                      maxLength: 63
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                    kind:
                      default: GitRepository
                      description: Flux's `GitRepository`, `OCIRepository` or `Bucket`, Argo CD's `Application`, or a kind that exports credentials. `kubectl api-resources --categories credential-sources` lists those.
                      type: string
                    gitCredentials:
                      description: "For an Application: a Secret, by default in the Application's namespace. Default: Argo CD's own."
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                        namespace:
                          type: string
                          maxLength: 63
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                provider:
                  type: object
                  x-kubernetes-validations:
                    - rule: "[has(self.gcp), has(self.aws), has(self.azure), has(self.vault), has(self.kubernetes)].exists_one(given, given)"
                      message: set exactly one of gcp, aws, azure, vault and kubernetes
                  description: "The secret store: exactly one of `gcp`, `aws`, `azure`, `vault` and `kubernetes`."
                  properties:
                    type:
                      description: Has no effect.
                      type: string
                      enum:
                        - gcp
                        - aws
                        - azure
                        - vault
                        - kubernetes
                    gcp:
                      description: Google Secret Manager.
                      type: object
                      required:
                        - projectId
                      properties:
                        projectId:
                          type: string
                          maxLength: 63
                          description: The project that holds the secrets.
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z][a-z0-9-]{4,28}[a-z0-9]$"))'
                              optionalOldSelf: true
                              message: 'must be a project ID: 6 to 30 lower-case letters, digits and "-", starting with a letter'
                        location:
                          description: Only a label. `replicaLocations` decides where values are kept.
                          type: string
                          maxLength: 63
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z]+-[a-z]+[0-9]+$"))'
                              optionalOldSelf: true
                              message: must be a Google Cloud region, such as europe-west1
                        replicaLocations:
                          description: "Where new secrets are replicated. Default: automatic replication."
                          minItems: 1
                          maxItems: 20
                          type: array
                          items:
                            type: string
                            maxLength: 63
                            x-kubernetes-validations:
                              - rule: self.matches("^[a-z]+-[a-z]+[0-9]+$")
                                message: must be a Google Cloud region, such as europe-west1
                        auth:
                          description: With neither reference, the controller's own identity is used, if the namespace is trusted.
                          type: object
                          x-kubernetes-validations:
                            - rule: "!(has(self.serviceAccountRef) && has(self.secretRef))"
                              message: set serviceAccountRef or secretRef, not both
                          properties:
                            authType:
                              description: Optional, since there is only one type.
                              type: string
                              enum:
                                - workloadIdentity
                                - WorkloadIdentity
                            serviceAccountEmail:
                              description: The Google service account to act as.
                              type: string
                              maxLength: 320
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[\\w.-]+@[\\w.-]+$"))'
                                  optionalOldSelf: true
                                  message: must be an email address, such as sync@shop.iam.gserviceaccount.com
                            serviceAccountRef:
                              type: object
                              required:
                                - name
                              description: A ServiceAccount in the config's namespace, whose token is exchanged for access.
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                            audience:
                              description: The workload identity provider that trusts this cluster. Needed with `serviceAccountRef`.
                              type: string
                              maxLength: 2048
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^(\\/\\/iam\\.googleapis\\.com\\/projects\\/\\S+|identitynamespace:[a-z0-9-]+\\.svc\\.id\\.goog:https:\\S+)$"))'
                                  optionalOldSelf: true
                                  message: must start with //iam.googleapis.com/projects/, or be identitynamespace:PROJECT.svc.id.goog:https://...
                            secretRef:
                              description: A Secret with a service account key in `credentials.json`.
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                                namespace:
                                  type: string
                                  maxLength: 63
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                    aws:
                      description: AWS Secrets Manager.
                      type: object
                      required:
                        - region
                      properties:
                        region:
                          type: string
                          maxLength: 63
                          description: The region that holds the secrets.
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^([a-z]{2,4}(-[a-z]+){1,2}-[0-9]+|local)$"))'
                              optionalOldSelf: true
                              message: must be an AWS region, such as eu-west-1
                        auth:
                          description: With neither reference, the controller's own identity is used, if the namespace is trusted.
                          type: object
                          x-kubernetes-validations:
                            - rule: "!(has(self.serviceAccountRef) && has(self.secretRef))"
                              message: set serviceAccountRef or secretRef, not both
                          properties:
                            authType:
                              description: Optional, since there is only one type.
                              type: string
                              enum:
                                - irsa
                                - Irsa
                                - IRSA
                            roleArn:
                              description: The role to assume. Needed with `serviceAccountRef`.
                              type: string
                              maxLength: 2048
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^arn:[a-z-]+:iam::[0-9]{12}:role\\/\\S+$"))'
                                  optionalOldSelf: true
                                  message: must be the ARN of a role, such as arn:aws:iam::123456789012:role/shop
                            serviceAccountRef:
                              type: object
                              required:
                                - name
                              description: A ServiceAccount in the config's namespace, whose token is exchanged for access.
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                            secretRef:
                              description: A Secret with `access-key-id`, `secret-access-key` and perhaps `session-token`.
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                                namespace:
                                  type: string
                                  maxLength: 63
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                    azure:
                      description: Azure Key Vault.
                      type: object
                      required:
                        - vaultName
                      properties:
                        vaultName:
                          type: string
                          minLength: 3
                          maxLength: 24
                          description: The Key Vault's name.
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-zA-Z](-?[a-zA-Z0-9])+$"))'
                              optionalOldSelf: true
                              message: "must be the name alone: letters, digits and single hyphens, starting with a letter and not ending in a hyphen"
                        location:
                          description: Only a tag.
                          type: string
                          maxLength: 256
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z]+[0-9]*$"))'
                              optionalOldSelf: true
                              message: must be an Azure region, such as westeurope
                        auth:
                          description: With neither reference, the controller's own identity is used, if the namespace is trusted.
                          type: object
                          x-kubernetes-validations:
                            - rule: "!(has(self.serviceAccountRef) && has(self.secretRef))"
                              message: set serviceAccountRef or secretRef, not both
                          properties:
                            authType:
                              description: Optional, since there is only one type.
                              type: string
                              enum:
                                - workloadIdentity
                                - WorkloadIdentity
                            clientId:
                              description: The application or managed identity. Needed with either reference.
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[A-Za-z0-9][A-Za-z0-9.-]*$"))'
                                  optionalOldSelf: true
                                  message: must be a GUID or a domain name
                            tenantId:
                              description: Needed with either reference.
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[A-Za-z0-9][A-Za-z0-9.-]*$"))'
                                  optionalOldSelf: true
                                  message: must be a GUID or a domain name
                            serviceAccountRef:
                              type: object
                              required:
                                - name
                              description: A ServiceAccount in the config's namespace, whose token is exchanged for access.
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                            secretRef:
                              description: A Secret with `client-secret`.
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                                namespace:
                                  type: string
                                  maxLength: 63
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                    vault:
                      description: HashiCorp Vault.
                      type: object
                      required:
                        - address
                        - auth
                      properties:
                        address:
                          type: string
                          maxLength: 2048
                          description: The server, such as `https://vault.example.com:8200`.
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^https?:\\/\\/[^\\s/?#@]+(\\/[^\\s?#]*)?$"))'
                              optionalOldSelf: true
                              message: must be an http:// or https:// URL, with no login, query or fragment
                        mount:
                          default: secret
                          description: Where the KV version 2 engine is mounted.
                          type: string
                          maxLength: 4096
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\/?[\\w-][\\w.-]*(\\/[\\w-][\\w.-]*)*\\/?$"))'
                              optionalOldSelf: true
                              message: must be a path of letters, digits, "-", "_" and ".", with no part that is empty or starts with a dot
                        namespace:
                          description: The Vault namespace, such as `admin` on HCP Vault.
                          type: string
                          maxLength: 4096
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\/?[\\w-][\\w.-]*(\\/[\\w-][\\w.-]*)*\\/?$"))'
                              optionalOldSelf: true
                              message: must be a path of letters, digits, "-", "_" and ".", with no part that is empty or starts with a dot
                        caBundle:
                          description: "The certificates to trust, as PEM. Default: those built into Node.js, and `NODE_EXTRA_CA_CERTS`."
                          type: string
                          maxLength: 65536
                        auth:
                          type: object
                          x-kubernetes-validations:
                            - rule: has(self.tokenSecretRef) != has(self.kubernetes)
                              message: set one of tokenSecretRef and kubernetes
                          description: "How to log in: one of `tokenSecretRef` and `kubernetes`."
                          properties:
                            tokenSecretRef:
                              description: A Secret that holds a Vault token.
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                                namespace:
                                  type: string
                                  maxLength: 63
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                                key:
                                  default: token
                                  description: The entry that holds it.
                                  type: string
                            kubernetes:
                              description: Logs in with a token for the audience `vault`.
                              type: object
                              required:
                                - role
                                - serviceAccountRef
                              properties:
                                role:
                                  type: string
                                  minLength: 1
                                  description: The Vault role to log in as.
                                mount:
                                  default: kubernetes
                                  description: Where the Kubernetes auth method is mounted.
                                  type: string
                                  maxLength: 4096
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\/?[\\w-][\\w.-]*(\\/[\\w-][\\w.-]*)*\\/?$"))'
                                      optionalOldSelf: true
                                      message: must be a path of letters, digits, "-", "_" and ".", with no part that is empty or starts with a dot
                                serviceAccountRef:
                                  type: object
                                  required:
                                    - name
                                  description: A ServiceAccount in the config's namespace, whose token is exchanged for access.
                                  properties:
                                    name:
                                      type: string
                                      maxLength: 253
                                      x-kubernetes-validations:
                                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                          optionalOldSelf: true
                                          message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                    kubernetes:
                      description: Secrets in the config's own namespace.
                      type: object
                      properties:
                        secretName:
                          description: "The Secret for keys that are in no manifest. Default: the config's name."
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                        restartWorkloads:
                          description: Rolls the Deployments, StatefulSets and DaemonSets that use a Secret whose values have changed.
                          type: boolean
                decryption:
                  description: The keys and key services that open the files.
                  type: object
                  properties:
                    secretRef:
                      description: A Secret with age, SSH or PGP private keys under any names, such as Flux's `sops-age`.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                              optionalOldSelf: true
                              message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                    aws:
                      description: Opens files with AWS KMS.
                      type: object
                      properties:
                        auth:
                          description: With neither reference, the controller's own identity is used, if the namespace is trusted.
                          type: object
                          x-kubernetes-validations:
                            - rule: "!(has(self.serviceAccountRef) && has(self.secretRef))"
                              message: set serviceAccountRef or secretRef, not both
                          properties:
                            authType:
                              description: Optional, since there is only one type.
                              type: string
                              enum:
                                - irsa
                                - Irsa
                                - IRSA
                            roleArn:
                              description: The role to assume. Needed with `serviceAccountRef`.
                              type: string
                              maxLength: 2048
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^arn:[a-z-]+:iam::[0-9]{12}:role\\/\\S+$"))'
                                  optionalOldSelf: true
                                  message: must be the ARN of a role, such as arn:aws:iam::123456789012:role/shop
                            serviceAccountRef:
                              type: object
                              required:
                                - name
                              description: A ServiceAccount in the config's namespace, whose token is exchanged for access.
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                            secretRef:
                              description: A Secret with `access-key-id`, `secret-access-key` and perhaps `session-token`.
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                                namespace:
                                  type: string
                                  maxLength: 63
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                    gcp:
                      description: Opens files with GCP KMS.
                      type: object
                      properties:
                        auth:
                          description: With neither reference, the controller's own identity is used, if the namespace is trusted.
                          type: object
                          x-kubernetes-validations:
                            - rule: "!(has(self.serviceAccountRef) && has(self.secretRef))"
                              message: set serviceAccountRef or secretRef, not both
                          properties:
                            authType:
                              description: Optional, since there is only one type.
                              type: string
                              enum:
                                - workloadIdentity
                                - WorkloadIdentity
                            serviceAccountEmail:
                              description: The Google service account to act as.
                              type: string
                              maxLength: 320
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[\\w.-]+@[\\w.-]+$"))'
                                  optionalOldSelf: true
                                  message: must be an email address, such as sync@shop.iam.gserviceaccount.com
                            serviceAccountRef:
                              type: object
                              required:
                                - name
                              description: A ServiceAccount in the config's namespace, whose token is exchanged for access.
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                            audience:
                              description: The workload identity provider that trusts this cluster. Needed with `serviceAccountRef`.
                              type: string
                              maxLength: 2048
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^(\\/\\/iam\\.googleapis\\.com\\/projects\\/\\S+|identitynamespace:[a-z0-9-]+\\.svc\\.id\\.goog:https:\\S+)$"))'
                                  optionalOldSelf: true
                                  message: must start with //iam.googleapis.com/projects/, or be identitynamespace:PROJECT.svc.id.goog:https://...
                            secretRef:
                              description: A Secret with a service account key in `credentials.json`.
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                                namespace:
                                  type: string
                                  maxLength: 63
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                    azure:
                      description: Opens files with the keys of this Key Vault.
                      type: object
                      required:
                        - vaultName
                      properties:
                        vaultName:
                          type: string
                          minLength: 3
                          maxLength: 24
                          description: The Key Vault's name.
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-zA-Z](-?[a-zA-Z0-9])+$"))'
                              optionalOldSelf: true
                              message: "must be the name alone: letters, digits and single hyphens, starting with a letter and not ending in a hyphen"
                        auth:
                          description: With neither reference, the controller's own identity is used, if the namespace is trusted.
                          type: object
                          x-kubernetes-validations:
                            - rule: "!(has(self.serviceAccountRef) && has(self.secretRef))"
                              message: set serviceAccountRef or secretRef, not both
                          properties:
                            authType:
                              description: Optional, since there is only one type.
                              type: string
                              enum:
                                - workloadIdentity
                                - WorkloadIdentity
                            clientId:
                              description: The application or managed identity. Needed with either reference.
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[A-Za-z0-9][A-Za-z0-9.-]*$"))'
                                  optionalOldSelf: true
                                  message: must be a GUID or a domain name
                            tenantId:
                              description: Needed with either reference.
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[A-Za-z0-9][A-Za-z0-9.-]*$"))'
                                  optionalOldSelf: true
                                  message: must be a GUID or a domain name
                            serviceAccountRef:
                              type: object
                              required:
                                - name
                              description: A ServiceAccount in the config's namespace, whose token is exchanged for access.
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                            secretRef:
                              description: A Secret with `client-secret`.
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                                namespace:
                                  type: string
                                  maxLength: 63
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                    vault:
                      description: Opens files with this Vault's transit engine, whichever address they name.
                      type: object
                      required:
                        - address
                        - auth
                      properties:
                        address:
                          type: string
                          maxLength: 2048
                          description: The server, such as `https://vault.example.com:8200`.
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^https?:\\/\\/[^\\s/?#@]+(\\/[^\\s?#]*)?$"))'
                              optionalOldSelf: true
                              message: must be an http:// or https:// URL, with no login, query or fragment
                        namespace:
                          description: The Vault namespace, such as `admin` on HCP Vault.
                          type: string
                          maxLength: 4096
                          x-kubernetes-validations:
                            - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\/?[\\w-][\\w.-]*(\\/[\\w-][\\w.-]*)*\\/?$"))'
                              optionalOldSelf: true
                              message: must be a path of letters, digits, "-", "_" and ".", with no part that is empty or starts with a dot
                        caBundle:
                          description: "The certificates to trust, as PEM. Default: those built into Node.js, and `NODE_EXTRA_CA_CERTS`."
                          type: string
                          maxLength: 65536
                        auth:
                          type: object
                          x-kubernetes-validations:
                            - rule: has(self.tokenSecretRef) != has(self.kubernetes)
                              message: set one of tokenSecretRef and kubernetes
                          description: "How to log in: one of `tokenSecretRef` and `kubernetes`."
                          properties:
                            tokenSecretRef:
                              description: A Secret that holds a Vault token.
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                                namespace:
                                  type: string
                                  maxLength: 63
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                                      optionalOldSelf: true
                                      message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                                key:
                                  default: token
                                  description: The entry that holds it.
                                  type: string
                            kubernetes:
                              description: Logs in with a token for the audience `vault`.
                              type: object
                              required:
                                - role
                                - serviceAccountRef
                              properties:
                                role:
                                  type: string
                                  minLength: 1
                                  description: The Vault role to log in as.
                                mount:
                                  default: kubernetes
                                  description: Where the Kubernetes auth method is mounted.
                                  type: string
                                  maxLength: 4096
                                  x-kubernetes-validations:
                                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^\\/?[\\w-][\\w.-]*(\\/[\\w-][\\w.-]*)*\\/?$"))'
                                      optionalOldSelf: true
                                      message: must be a path of letters, digits, "-", "_" and ".", with no part that is empty or starts with a dot
                                serviceAccountRef:
                                  type: object
                                  required:
                                    - name
                                  description: A ServiceAccount in the config's namespace, whose token is exchanged for access.
                                  properties:
                                    name:
                                      type: string
                                      maxLength: 253
                                      x-kubernetes-validations:
                                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                          optionalOldSelf: true
                                          message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                        mounts:
                          default:
                            - transit
                            - sops
                          description: The transit engines that a file may name.
                          maxItems: 20
                          type: array
                          items:
                            type: string
                            maxLength: 256
                            x-kubernetes-validations:
                              - rule: self.matches("^\\/?[\\w-][\\w.-]*(\\/[\\w-][\\w.-]*)*\\/?$")
                                message: must be a path of letters, digits, "-", "_" and ".", with no part that is empty or starts with a dot
                secrets:
                  type: object
                  x-kubernetes-validations:
                    - rule: has(self.environment) || has(self.files)
                      message: set environment or files
                  description: Which files are read, and how the secrets are named.
                  properties:
                    environment:
                      description: The profile folder to read. Needed unless `files` is set.
                      type: string
                      maxLength: 63
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9_.]*[a-z0-9])?$"))'
                          optionalOldSelf: true
                          message: must be lower-case letters, digits, "-", "_" and ".", with a letter or digit at both ends
                    files:
                      description: Reads the files that match, in place of profiles. The first match decides.
                      minItems: 1
                      maxItems: 50
                      type: array
                      items:
                        type: object
                        required:
                          - path
                        properties:
                          path:
                            type: string
                            minLength: 1
                            maxLength: 512
                            description: A glob from `basePath`, with `*`, `**`, `?` and `{a,b}`.
                          format:
                            description: "Default: by the file's extension."
                            type: string
                            enum:
                              - yaml
                              - json
                              - dotenv
                              - ini
                              - binary
                          name:
                            description: "A template with `{path}`, `{stem}`, `{name}` and `{key}`. Default: `{name}-{key}`, or `{name}` for a whole file."
                            type: string
                            maxLength: 255
                            x-kubernetes-validations:
                              - rule: self.matches("^([A-Za-z0-9_./-]|\\{(path|stem|name|key)\\})+$")
                                message: must be letters, digits, "_./-" and the placeholders {path}, {stem}, {name} and {key}
                          groupBy:
                            description: "`file` makes one secret of all keys of a file or manifest."
                            type: string
                            enum:
                              - key
                              - file
                          quotes:
                            description: "`strip` reads dotenv files as Compose does: quotes, escapes, comments and values of several lines."
                            type: string
                            enum:
                              - keep
                              - strip
                    quotes:
                      description: "`strip` reads dotenv files as Compose does: quotes, escapes, comments and values of several lines."
                      type: string
                      enum:
                        - keep
                        - strip
                    basePath:
                      description: "Where to look for files. Default: the root."
                      type: string
                      maxLength: 4096
                    kustomizePath:
                      description: Builds this kustomization and syncs its Secrets, in place of the files.
                      type: string
                      maxLength: 4096
                    prefix:
                      description: "Starts every name. Default for a profile: the service's folder."
                      type: string
                      maxLength: 255
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-zA-Z0-9_-]*$"))'
                          optionalOldSelf: true
                          message: must be letters, digits, "-" and "_"
                    suffix:
                      description: Ends every name.
                      type: string
                      maxLength: 255
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-zA-Z0-9_-]*$"))'
                          optionalOldSelf: true
                          message: must be letters, digits, "-" and "_"
                configs:
                  description: Where the values of `application.properties` go.
                  type: object
                  properties:
                    enabled:
                      default: false
                      description: Syncs each property by itself, and not all as one JSON secret.
                      type: boolean
                    store:
                      description: "GCP only. Default: Secret Manager."
                      type: string
                      enum:
                        - secretManager
                        - SecretManager
                        - parameterManager
                        - ParameterManager
                    parameterPath:
                      description: "AWS only. Default: `/<prefix>/<environment>`."
                      type: string
                      maxLength: 2048
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^(\\/[a-zA-Z0-9._-]+)+$"))'
                          optionalOldSelf: true
                          message: must be a path such as /shop/prod, of letters, digits, "-", "_" and ".", with no "/" at its end
                    syntax:
                      description: "`java` reads escapes, `:` and continued lines as Java does."
                      type: string
                      enum:
                        - literal
                        - java
                    appConfigEndpoint:
                      description: "Azure only. Default: derived from the vault's name."
                      type: string
                      maxLength: 2048
                      x-kubernetes-validations:
                        - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^https?:\\/\\/[^\\s/?#@]+(\\/[^\\s?#]*)?$"))'
                          optionalOldSelf: true
                          message: must be an http:// or https:// URL, with no login, query or fragment
                reconcileInterval:
                  default: 1m
                  description: How often the store is checked for drift.
                  type: string
                  maxLength: 63
                  x-kubernetes-validations:
                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[0-9]{1,9}[smhdSMHD]$"))'
                      optionalOldSelf: true
                      message: must be a whole number with s, m, h or d, such as 5m
                diffDiscovery:
                  default: true
                  description: Reports values that were changed in the store.
                  type: boolean
                triggerUpdate:
                  default: true
                  description: "False: creates missing secrets, and changes no value."
                  type: boolean
                overwriteUnmanaged:
                  default: false
                  description: Takes over an unmarked secret that has another value.
                  type: boolean
                prune:
                  default: false
                  description: Deletes this config's secrets when their keys leave the source.
                  type: boolean
                pruneLimit:
                  description: Pruning more than this many at once waits to be confirmed.
                  type: integer
                  minimum: 0
                  maximum: 9007199254740991
                deletionPolicy:
                  default: Retain
                  description: What deleting the config does to them.
                  type: string
                  enum:
                    - Retain
                    - Delete
                suspend:
                  default: false
                  description: Nothing is read, written or deleted until it is unset.
                  type: boolean
                suspendGitPulls:
                  default: false
                  description: Suspends the Flux source, and goes on repairing drift.
                  type: boolean
                notifications:
                  description: Who is told of trouble.
                  type: object
                  properties:
                    fluxcd:
                      description: Sends drift to a Flux Provider.
                      type: object
                      required:
                        - providerRef
                      properties:
                        providerRef:
                          type: object
                          required:
                            - name
                          description: The Provider.
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))'
                                  optionalOldSelf: true
                                  message: must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends
                            namespace:
                              type: string
                              maxLength: 63
                              x-kubernetes-validations:
                                - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$"))'
                                  optionalOldSelf: true
                                  message: must be lower-case letters, digits and "-", with a letter or digit at both ends
                    argocd:
                      description: Subscribes the Application to Argo CD notifications.
                      type: object
                      required:
                        - subscriptions
                      properties:
                        subscriptions:
                          maxItems: 50
                          type: array
                          description: Each becomes an annotation on the Application.
                          x-kubernetes-validations:
                            - rule: "[optional.of(self)] == [oldSelf] || (self.all(each, size(each.trigger) + size(each.service) <= 52))"
                              optionalOldSelf: true
                              message: a trigger and its service go into the key of an annotation, so together they have at most 52 characters
                          items:
                            type: object
                            required:
                              - trigger
                              - service
                              - channel
                            properties:
                              trigger:
                                type: string
                                maxLength: 253
                                description: Such as `on-sync-failed`.
                                x-kubernetes-validations:
                                  - rule: self.matches("^[A-Za-z0-9]([\\w.-]*[A-Za-z0-9])?$")
                                    message: must be letters, digits, "-", "_" and ".", with a letter or digit at both ends
                              service:
                                type: string
                                maxLength: 253
                                description: A notification service of Argo CD, such as `slack`.
                                x-kubernetes-validations:
                                  - rule: self.matches("^[A-Za-z0-9]([\\w.-]*[A-Za-z0-9])?$")
                                    message: must be letters, digits, "-", "_" and ".", with a letter or digit at both ends
                              channel:
                                type: string
                                description: The recipient at that service.
                gitRepositoryPullInterval:
                  description: "Has no effect: sources are watched."
                  type: string
                  maxLength: 63
                  x-kubernetes-validations:
                    - rule: '[optional.of(self)] == [oldSelf] || (self.matches("^[0-9]{1,9}[smhdSMHD]$"))'
                      optionalOldSelf: true
                      message: must be a whole number with s, m, h or d, such as 5m
                otel:
                  description: "Has no effect: use the controller's `OTEL_*` settings."
                  type: object
                  required:
                    - type
                  properties:
                    type:
                      type: string
                      enum:
                        - otlp
                        - Otlp
                        - datadog
                        - Datadog
                    endpoint:
                      type: string
                    serviceName:
                      type: string
                    serviceVersion:
                      type: string
                    environment:
                      type: string
                    site:
                      type: string
                    apiKey:
                      type: string
                logging:
                  description: "Has no effect: use the controller's `LOG_LEVEL`."
                  type: object
                  properties:
                    secrets:
                      type: string
                      enum:
                        - ERROR
                        - WARN
                        - INFO
                        - DEBUG
                    properties:
                      type: string
                      enum:
                        - ERROR
                        - WARN
                        - INFO
                        - DEBUG
                    reconciliation:
                      type: string
                      enum:
                        - ERROR
                        - WARN
                        - INFO
                        - DEBUG
                    git:
                      type: string
                      enum:
                        - ERROR
                        - WARN
                        - INFO
                        - DEBUG
                    kustomize:
                      type: string
                      enum:
                        - ERROR
                        - WARN
                        - INFO
                        - DEBUG
                    diffDiscovery:
                      type: string
                      enum:
                        - ERROR
                        - WARN
                        - INFO
                        - DEBUG
                    sops:
                      type: string
                      enum:
                        - ERROR
                        - WARN
                        - INFO
                        - DEBUG
                    provider:
                      type: string
                      enum:
                        - ERROR
                        - WARN
                        - INFO
                        - DEBUG
                hotReload:
                  description: "Has no effect: the controller reads its settings at start."
                  type: object
                  properties:
                    enabled:
                      type: boolean
                    configMapName:
                      type: string
                    configMapNamespace:
                      type: string
            status:
              type: object
              properties:
                phase:
                  type: string
                  description: Pending, Updating, Ready, Retrying, PartialFailure, Failed or Suspended.
                description:
                  type: string
                  description: The `Ready` condition's message.
                sourceRevision:
                  type: string
                  description: The revision that was read last.
                secretsSynced:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: The enabled secrets and properties that are in sync.
                sync:
                  type: object
                  description: The first 500 keys by name, with how often each was written, and how many more there are.
                  properties:
                    secrets:
                      description: By name.
                      type: object
                      additionalProperties:
                        type: object
                        required:
                          - exists
                        properties:
                          exists:
                            type: boolean
                            description: Whether the store has it.
                          updateCount:
                            description: How often it was written.
                            type: integer
                            minimum: -9007199254740991
                            maximum: 9007199254740991
                    properties:
                      description: By name.
                      type: object
                      additionalProperties:
                        type: object
                        required:
                          - exists
                        properties:
                          exists:
                            type: boolean
                            description: Whether the store has it.
                          updateCount:
                            description: How often it was written.
                            type: integer
                            minimum: -9007199254740991
                            maximum: 9007199254740991
                    omitted:
                      description: How many keys are not listed.
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                failures:
                  type: array
                  description: The first 50 files and keys that are not in sync.
                  items:
                    type: object
                    required:
                      - message
                    properties:
                      name:
                        type: string
                      file:
                        description: Its path in the source.
                        type: string
                      line:
                        description: The line in that file.
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      message:
                        type: string
                failureCount:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: How many failures there are in all.
                warnings:
                  type: array
                  description: The first 50 things that were synced or passed over, but look like mistakes.
                  items:
                    type: object
                    required:
                      - message
                    properties:
                      name:
                        type: string
                      file:
                        description: Its path in the source.
                        type: string
                      line:
                        description: The line in that file.
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      message:
                        type: string
                warningCount:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: How many warnings there are in all.
                drifted:
                  type: array
                  description: The first 50 names that differ from the source and are left so.
                  items:
                    type: string
                attachments:
                  type: array
                  description: The Flux and Argo CD objects that were changed for this config.
                  items:
                    type: object
                    required:
                      - kind
                      - namespace
                      - name
                    properties:
                      kind:
                        type: string
                      namespace:
                        type: string
                      name:
                        type: string
                lastReconcileTime:
                  type: string
                  description: When this status last changed.
                nextReconcileTime:
                  type: string
                  description: Never set, since it would cost a write on every pass.
                decryptionStatus:
                  type: string
                  description: Success, TransientFailure, PermanentFailure or NotApplicable.
                lastDecryptionAttempt:
                  type: string
                  description: When the result of decrypting last changed.
                lastDecryptionError:
                  type: string
                  description: Why a file could not be decrypted.
                sopsKeyAvailable:
                  type: boolean
                  description: Whether a Secret with SOPS keys was found.
                sopsKeySecretName:
                  type: string
                  description: That Secret's name.
                sopsKeyNamespace:
                  type: string
                  description: That Secret's namespace.
                sopsKeyLastChecked:
                  type: string
                  description: When the key Secret was last found to have come, gone or been renamed.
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
