# What the check finds narrowed since the release, and why that breaks nobody. See docs/compatibility.md.

- reason: kubectl always took `ns` for namespaces, and warned of the clash.
  findings:
    - 'crds.NSRecord.shortNames: ns is removed'

- reason: These allow the same text as the released patterns, with the parts of a character class in another order.
  findings:
    - 'crds.SecretManagerConfig.….namespace: has the rule b6497a …'
    - 'secret-sync-controller.settings.…ARGOCD_NAMESPACE: has the pattern ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$'

- reason: The rule still refuses only a smaller volume. It now also lets a size that is no quantity be corrected.
  findings:
    - 'crds.SupabaseInstance.….volume.size: has the rule 02d17b …'

- reason: Kubernetes refuses these resources and sizes, or reads them as too little to start in, as with `512m` of memory.
  findings:
    - 'crds.….size: has the rule d5d475 …'
    - 'crds.Bind9Instance.….sizeLimit: has the rule ac9438 …'
    - 'crds.SupabaseInstance.….resources: has the rule 8a0486 …'
    - 'crds.SupabaseInstance.….resources: has the rule d8664d …'
    - 'crds.SupabaseInstance.….resources: has the rule 4f1b62 …'
    - 'crds.SupabaseInstance.….resources.…: has the rule ee586c …'
    - 'crds.SupabaseInstance.….resources.…: has the rule 9dcde9 …'
    - 'crds.SupabaseInstance.….resources.…: has the rule f4d72d …'

- reason: These go into a pod or a PersistentVolumeClaim, and the API server refused it.
  findings:
    - 'crds.SupabaseInstance.….env: has the rule 2e3e7c …'
    - 'crds.SupabaseInstance.….tolerations: has the rule b0dabb …'
    - 'crds.SupabaseInstance.….tolerations[]: has the schemas 0781af …'
    - 'crds.SupabaseInstance.….topologySpreadConstraints: has the rule 812f0b …'
    - 'crds.SupabaseInstance.….topologySpreadConstraints[]: has the schemas 674daa …'
    - 'crds.…Bind9….image.image: has the rule bff47e …'
    - 'crds.…Bind9….volumes: has the rule 1b4e7c …'
    - 'crds.Bind9Instance.….medium: has the rule 3569ef …'
    - 'crds.Bind9Instance.….accessModes: has the minItems 1'
    - 'crds.Bind9Instance.….accessModes[]: takes only ["ReadWriteOnce","ReadOnlyMany","ReadWriteMany","ReadWriteOncePod"]'

- reason: These go into a Service or an Ingress, and the API server refused it.
  findings:
    - 'crds.…Bind9….service.spec: has the schemas db50a6 …'
    - 'crds.…Bind9….service.spec: has the rule 6058ca …'
    - 'crds.…Bind9….service.spec: has the rule e2d743 …'
    - 'crds.…Bind9….service.spec: has the rule 1de776 …'
    - 'crds.…Bind9….service.spec: has the rule 610fb5 …'
    - 'crds.…Bind9….service.spec: has the rule 800da4 …'
    - 'crds.SupabaseInstance.v1alpha1.spec: has the rule a67e7f …'
    - 'crds.SupabaseInstance.v1alpha1.spec: has the rule bd96a0 …'
    - 'crds.SupabaseInstance.v1alpha1.spec.ingress: has the rule 02f4c4 …'
    - 'crds.SupabaseInstance.v1alpha1.spec.ingress: has the rule 24b938 …'
    - 'crds.SupabaseInstance.v1alpha1.spec.ingress.…Host: has the rule cfcc71 …'

- reason: The released controller stalled an instance with such a name, which is also its Service's.
  findings:
    - 'crds.Bind9Instance.v1beta1: has the rule 902a08 …'
    - 'crds.…Bind9….v1beta1: has the rule 49ec0e …'
    - 'crds.…Bind9….v1beta1: has the rule 6af8bc …'

- reason: No Kubernetes object can have such a name, label, annotation or key.
  findings:
    - 'crds.…Bind9…: has the rule 4002c0 …'
    - 'crds.ClusterBind9Provider.v1beta1.spec.namespace: has the rule b6497a …'
    - 'crds.Bind9Instance.….storageClassName: has the rule b9f586 …'
    - 'crds.…Bind9….secret.…ata: has the rule 36e74c …'
    - 'crds.…: has the rule c541fe …'
    - 'crds.…: has the rule 74af6c …'
    - 'crds.….annotations: has the rule ef7701 …'
    - 'crds.SecretManagerConfig.….argocd.subscriptions: has the rule 7b6c69 …'

- reason: No server can be reached at such a host. The rules on `external` itself concern only fields and values that are new.
  findings:
    - 'crds.SupabaseInstance.….external.host: has the rule 0fe472 …'
    - 'crds.SupabaseInstance.….external.host: has the rule 7acc85 …'
    - 'crds.SupabaseInstance.….external.host: has the rule 169020 …'
    - 'crds.SupabaseInstance.….external.host: has the rule 7b1938 …'
    - 'crds.SupabaseInstance.….external: has the rule cdd932 …'
    - 'crds.SupabaseInstance.….external: has the rule 443d73 …'
    - 'crds.SupabaseInstance.….external: has the rule bf4ca9 …'

- reason: >-
    The API server takes a rule only if it can bound its cost, so what a rule reads has a largest size. Each is the limit
    that the field's pattern, Kubernetes or the cloud has already, or else is far beyond any use, such as 256 labels.
  findings:
    - 'crds.…Bind9….version: has the maxLength 128'
    - 'crds.…Bind9….configMapRefs.…: has the maxLength 253'
    - 'crds.…Bind9….secret.metadata.name: has the maxLength 253'
    - 'crds.…Bind9….secret.…ata: has the maxProperties 1000'
    - 'crds.…Bind9….rotateAfter: has the maxLength 63'
    - 'crds.…Bind9….volumes[].name: has the maxLength 63'
    - 'crds.Bind9Instance.….medium: has the maxLength 63'
    - 'crds.Bind9Instance.….persistentVolumeClaim.…Name: has the maxLength 253'
    - 'crds.ClusterBind9Provider.v1beta1.spec.namespace: has the maxLength 63'
    - 'crds.DNSZone.v1beta1.spec.dnssecPolicy: has the maxLength 63'
    - 'crds.SecretManagerConfig.…Interval: has the maxLength 63'
    - 'crds.SecretManagerConfig.….subscriptions[].…: has the maxLength 253'
    - 'crds.SecretManagerConfig.….parameterPath: has the maxLength 2048'
    - 'crds.SecretManagerConfig.v1beta1.spec.provider.…: has the maxLength …'
    - 'crds.SignalProcessing.….fingerprint: has the maxLength 64'
    - 'crds.SupabaseInstance.….external.…: has the maxLength 253'
    - 'crds.SupabaseInstance.….resources.…: has the maxProperties 100'
    - 'crds.SupabaseInstance.….placement.…: has the maxItems 1000'
    - 'crds.….labels.*: has the maxLength 63'
    - 'crds.….nodeSelector.*: has the maxLength 63'
    - 'crds.….labels: has the maxProperties 256'
    - 'crds.….annotations: has the maxProperties 256'
    - 'crds.….nodeSelector: has the maxProperties 256'
    - '….image: has the maxLength 1024'
    - '….env[].name: has the maxLength 1024'
    - '….providers[].name: has the maxLength 253'
    - '…Ref.key: has the maxLength 253'

- reason: The chart now refuses values of these settings with which the controller stopped at its start.
  findings:
    - 'values.….settings.CROSS_NAMESPACE_SOURCES: has the …'
    - 'values.….settings.SUPABASE_CHART_VERSION: has the …'
    - 'values.….settings.INGRESS_TLS: has the …'
    - 'values.….settings.DB_SSLMODE: has the …'

- reason: A misspelt field in the components' defaults either stopped the operator at its start, or had no effect.
  findings:
    - 'values.supabase-operator.settings.COMPONENT_DEFAULTS: has the …'

- reason: The setting takes one address as before, or one of each IP family. Only its parsed form is a list now.
  findings:
    - 'dns-zone-controller.settings.parsed.POD_IP…: no longer takes the type …'

- reason: These take all that the released rule took, and refuse only wrong uses of the fields that were added.
  findings:
    - 'crds.SupabaseInstance.….restoreFrom: has the rule 9e9979 …'
    - 'crds.SupabaseInstance.….restoreFrom: has the rule 6f428c …'
    - 'crds.SupabaseInstance.….restoreFrom: has the rule ab069d …'
    - 'crds.SecretManagerConfig.v1beta1.spec.provider: has the rule e88cac …'
    - 'crds.SecretManagerConfig.v1beta1.spec.secrets: has the rule 5c32f6 …'
