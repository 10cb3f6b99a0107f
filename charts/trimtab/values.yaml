# `npm run generate` writes values.schema.json and docs/reference/values.md from this file and the apps' settings.
global:
  # Replaces the registry of every image in this chart.
  imageRegistry: ''
  # As in a pod, for every pod of this chart.
  imagePullSecrets: []
  # False leaves the CRDs to you: they are in the repository's crds/ folder.
  installCrds: true
  networkPolicies:
    # A NetworkPolicy for each controller, and for Redis.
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

monitoring:
  dashboards:
    # A ConfigMap for the overview and for each enabled controller, which Grafana's sidecar loads.
    enabled: true
    # Empty: the release's.
    namespace: ''
    # What the sidecar looks for.
    labels: { grafana_dashboard: '1' }
    # Such as the one that names a folder in Grafana.
    annotations: {}
  serviceMonitor:
    # It needs the Prometheus Operator's CRDs.
    enabled: false
    # What your Prometheus selects ServiceMonitors by.
    labels: {}
    # The time between scrapes.
    interval: 30s
  prometheusRule:
    # The alerts. It needs the Prometheus Operator's CRDs.
    enabled: false
    # What your Prometheus selects PrometheusRules by.
    labels: {}
    # Where people can read the runbook. Each alert links to its section there.
    runbookUrl: docs/runbook.md
    # The names of alerts to leave out.
    without: []

# Every controller takes the values of this first block.
secret-sync-controller:
  <<: &controller # Installs the controller, its rights and its CRDs.
    enabled: true
    # How many pods, unless `autoscaling` decides.
    replicas: 1
    # `leader`: one replica works and the others stand by. `shard`: all share the work.
    scaling: leader
    # `trace`, `debug`, `info`, `warn`, `error`, `fatal` or `silent`.
    logLevel: info
    # The controller's own settings by name. A list is joined with commas, and a map becomes JSON.
    settings: {}
    # As in a container, for settings that come from Secrets.
    env: []
    # As in a container.
    envFrom: []
    # As in a pod, for files that a setting names.
    volumes: []
    # As in a container.
    volumeMounts: []
    # The tag defaults to the chart's version. `localhost` never resolves to a stranger's image.
    image: { registry: localhost, repository: '', tag: '', digest: '', pullPolicy: IfNotPresent }
    resources:
      # What the scheduler sets aside.
      requests: { cpu: 50m, memory: 192Mi }
      # Memory grows with the number of objects, which every replica caches.
      limits: { memory: 1Gi }
    # For workload identity.
    serviceAccount: { annotations: {} }
    # Added to its pods.
    podLabels: {}
    # Added to its pods. A change restarts them.
    podAnnotations: {}
    # As in a pod.
    nodeSelector: {}
    # As in a pod.
    tolerations: []
    # As in a pod.
    affinity: {}
    # Empty: spread over nodes where possible.
    topologySpreadConstraints: []
    # As in a pod.
    priorityClassName: ''
    # How many of its pods a drain may take at a time.
    disruptionBudget: { enabled: true, maxUnavailable: 1 }
    autoscaling:
      # `hpa` follows CPU use, and `keda` the depth of the work queues. Both need `scaling: shard`.
      kind: none
      # The fewest pods.
      minReplicas: 1
      # The most pods.
      maxReplicas: 4
      # For `hpa`: the average use to aim for.
      cpuPerReplica: 500m
      # For `keda`: how many objects may wait for each pod.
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
    # Where Flux runs.
    namespace: flux-system

supabase-operator:
  <<: *controller
  restApi:
    # Serves instances over HTTP, on port 8091.
    enabled: true
    # NetworkPolicy peers that may call it. Empty: any.
    from: []

dns-zone-controller:
  <<: *controller
  # A leader and a standby, since new BIND pods need a leader to get their zones.
  replicas: 2

signal-controller:
  <<: *controller
  # It is optional, and needs an image of its own.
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
  # The tag defaults to the version that the tests use.
  image: { registry: docker.io, repository: library/redis, tag: '', digest: '', pullPolicy: IfNotPresent }
  # Past it, Redis refuses events. Keep it under the memory limit.
  maxMemory: 192mb
  resources:
    # What the scheduler sets aside.
    requests: { cpu: 10m, memory: 32Mi }
    # As in a container.
    limits: { memory: 256Mi }
  # Added to its pod.
  podLabels: {}
  # Added to its pod.
  podAnnotations: {}
  # As in a pod.
  nodeSelector: {}
  # As in a pod.
  tolerations: []
  # As in a pod.
  affinity: {}
  # As in a pod.
  priorityClassName: ''
