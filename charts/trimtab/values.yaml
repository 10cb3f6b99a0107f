# `npm run generate` writes values.schema.json from this file and from the apps' settings.
global:
  # Replaces the registry of every image in this chart.
  imageRegistry: ''
  imagePullSecrets: []
  # False leaves the CRDs to you: they are in the repository's crds/ folder.
  installCrds: true
  networkPolicies:
    enabled: true
    # NetworkPolicy peers that may read /metrics and the probes. Empty: any.
    metricsFrom: []
  # Variables for every controller, such as OTEL_EXPORTER_OTLP_ENDPOINT, as in a container's `env`.
  env: []
  redis:
    # With false and no `url`, controllers hear of each other's changes within a minute instead of at once.
    bundled: true
    # A Redis of your own: redis://HOST:PORT or, for TLS, rediss://USER@HOST:PORT. The password does not go here.
    url: ''
    # A Secret with the key `password`. Without one, the bundled Redis gets a random password that upgrades keep.
    existingSecret: ''
    # A Secret with the key `ca.crt`, if a private authority signed the server's certificate.
    caSecret: ''

# Every controller takes the values of this first block.
secret-sync-controller:
  <<: &controller
    enabled: true
    replicas: 1
    # `leader`: one replica works and the others stand by. `shard`: all share the work.
    scaling: leader
    logLevel: info
    # The controller's own settings by name. A list is joined with commas, and a map becomes JSON.
    settings: {}
    # As in a container, for settings that come from Secrets.
    env: []
    envFrom: []
    volumes: []
    volumeMounts: []
    # The tag defaults to the chart's version. `localhost` never resolves to a stranger's image.
    image: { registry: localhost, repository: '', tag: '', digest: '', pullPolicy: IfNotPresent }
    resources:
      requests: { cpu: 50m, memory: 192Mi }
      limits: { memory: 1Gi }
    # For workload identity.
    serviceAccount: { annotations: {} }
    podLabels: {}
    podAnnotations: {}
    nodeSelector: {}
    tolerations: []
    affinity: {}
    # Empty: spread over nodes where possible.
    topologySpreadConstraints: []
    priorityClassName: ''
    disruptionBudget: { enabled: true, maxUnavailable: 1 }
    autoscaling:
      # `hpa` follows CPU use, and `keda` the depth of the work queues. Both need `scaling: shard`.
      kind: none
      minReplicas: 1
      maxReplicas: 4
      cpuPerReplica: 500m
      queueDepthPerReplica: 50
      # Where KEDA asks for that depth.
      prometheusUrl: ''
  # Kustomize builds and Git checkouts are made in memory, which counts toward the memory limit.
  scratchSize: 512Mi
  # Namespaces whose configs may log in to a store as one of their service accounts, or ['*'] for all.
  # The controller can act as any service account there.
  tokenNamespaces: []
  flux:
    # Flux's own policies shut other namespaces out. This lets the controller fetch artifacts and post events.
    networkPolicy: false
    namespace: flux-system

supabase-operator:
  <<: *controller
  restApi:
    enabled: true
    # NetworkPolicy peers that may call it. Empty: any.
    from: []

dns-zone-controller:
  <<: *controller
  replicas: 2

signal-controller:
  <<: *controller
  enabled: false
  # Its .rego files are the policy. Until it exists, the default policy applies.
  policyConfigMap: signalprocessing-policy
  webhook:
    # A Secret with the key `token`. Without one, the webhook gets a random token that upgrades keep.
    existingSecret: ''
    # NetworkPolicy peers that may call it, and the audit query. Empty: any.
    from: []
  # More kinds that may be targets or owners, each as {apiGroups: [...], resources: [...]}.
  alsoReads: []

redis:
  image: { registry: docker.io, repository: library/redis, tag: '', digest: '', pullPolicy: IfNotPresent }
  maxMemory: 192mb
  resources:
    requests: { cpu: 10m, memory: 32Mi }
    limits: { memory: 256Mi }
  podLabels: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ''
