# `npm run generate` writes values.schema.json and docs/reference/values.md from this file and the apps' settings.
global:
  # The registry that every image of this chart is pulled from. It replaces each image's own `registry`.
  imageRegistry: ''
  # The `imagePullSecrets` of every pod of this chart.
  imagePullSecrets: []
  # Whether the chart installs and upgrades the CRDs. If not, apply them yourself from the repository's crds/ folder.
  installCrds: true
  # Set this on OpenShift. Pods then name no user or group id, and the controllers get the RBAC permissions that
  # OpenShift's admission asks for.
  openshift: false
  networkPolicies:
    # Whether to create a NetworkPolicy for each controller and for Redis.
    enabled: true
    # The NetworkPolicy peers that may read /metrics and the probes. If the list is empty, anyone may.
    metricsFrom: []
  # Environment variables for every controller, such as OTEL_EXPORTER_OTLP_ENDPOINT or HTTPS_PROXY, in the form of a
  # container's `env`.
  env: []
  redis:
    # Whether to run Redis in this release. With no Redis at all, controllers notice each other's changes within a
    # minute instead of at once.
    bundled: true
    # The address of a Redis of your own: redis://HOST:PORT or, for TLS, rediss://USER@HOST:PORT. The password goes in
    # `existingSecret`.
    url: ''
    # The name of a Secret with the key `password`. Without one, the bundled Redis gets a random password, which
    # upgrades keep.
    existingSecret: ''
    # The name of a Secret with the key `ca.crt`, if a private certificate authority signed the server's certificate.
    caSecret: ''
    sentinel:
      # The name under which Sentinel monitors the primary. With it, `url` has the address of a Sentinel, such as
      # redis://redis-sentinel:26379.
      master: ''
      # More Sentinels, as HOST:PORT, to ask when the one in `url` is away.
      addresses: []
      # The ACL user for the Sentinels. If it is empty, their default user logs in.
      username: ''
      # The name of a Secret with the key `password`, if the Sentinels' password differs from that of Redis.
      existingSecret: ''

monitoring:
  dashboards:
    # Whether to create ConfigMaps for Grafana's sidecar to load: an overview, and a dashboard for each enabled controller.
    enabled: true
    # The namespace of those ConfigMaps. If it is empty, they go in the release's namespace.
    namespace: ''
    # The labels by which the sidecar finds them.
    labels: { grafana_dashboard: '1' }
    # Their annotations, such as the one that names a folder in Grafana.
    annotations: {}
  serviceMonitor:
    # Whether to create a ServiceMonitor. It needs the Prometheus Operator's CRDs.
    enabled: false
    # The labels by which your Prometheus selects ServiceMonitors.
    labels: {}
    # The time between scrapes.
    interval: 30s
  prometheusRule:
    # Whether to create a PrometheusRule with the alerts. It needs the Prometheus Operator's CRDs.
    enabled: false
    # The labels by which your Prometheus selects PrometheusRules.
    labels: {}
    # The URL at which your team reads the runbook. Each alert links to its section there.
    runbookUrl: docs/runbook.md
    # The names of alerts to leave out.
    without: []

# Every controller takes the values of this first block.
secret-sync-controller:
  <<: &controller # Whether to install the controller, with its RBAC permissions and its CRDs.
    enabled: true
    # The number of pods. It has no effect while `autoscaling` is on.
    replicas: 1
    # With `leader`, one replica works and the others stand by. With `shard`, all replicas share the work.
    scaling: leader
    # The lowest level that is logged: `trace`, `debug`, `info`, `warn`, `error`, `fatal` or `silent`.
    logLevel: info
    # The controller's own settings, by the names on its page. A list is joined with commas, and a map becomes JSON.
    settings: {}
    # More entries for the container's `env`. Use it for settings that come from Secrets.
    env: []
    # The container's `envFrom`.
    envFrom: []
    # More `volumes` for the pod, to hold files that a setting names.
    volumes: []
    # More `volumeMounts` for the container.
    volumeMounts: []
    # The controller's image. The tag defaults to the chart's version. The registry defaults to `localhost`, so that a
    # forgotten value cannot pull a stranger's image.
    image: { registry: localhost, repository: '', tag: '', digest: '', pullPolicy: IfNotPresent }
    resources:
      # The container's resource requests.
      requests: { cpu: 50m, memory: 192Mi }
      # The container's resource limits. Memory use grows with the number of objects that a replica caches.
      limits: { memory: 1Gi }
    # Annotations for the controller's ServiceAccount, such as those that give it a cloud's workload identity.
    serviceAccount: { annotations: {} }
    # More labels for its pods.
    podLabels: {}
    # Annotations for its pods. Changing them restarts the pods.
    podAnnotations: {}
    # The pods' `nodeSelector`.
    nodeSelector: {}
    # The pods' `tolerations`.
    tolerations: []
    # The pods' `affinity`.
    affinity: {}
    # The pods' `topologySpreadConstraints`. If the list is empty, they spread over nodes where they can.
    topologySpreadConstraints: []
    # The pods' `priorityClassName`.
    priorityClassName: ''
    # A PodDisruptionBudget, which limits how many of its pods a drain may evict at a time.
    disruptionBudget: { enabled: true, maxUnavailable: 1 }
    autoscaling:
      # `hpa` scales by CPU use, and `keda` by the depth of the work queues. Both need `scaling: shard`.
      kind: none
      # The autoscaler keeps at least this many pods.
      minReplicas: 1
      # The autoscaler runs at most this many pods.
      maxReplicas: 4
      # The average CPU use per pod that `hpa` aims for.
      cpuPerReplica: 500m
      # The number of waiting objects per pod that `keda` aims for.
      queueDepthPerReplica: 50
      # The URL of the Prometheus that KEDA asks for that number.
      prometheusUrl: ''
  # The size of the in-memory volume for Kustomize builds and Git checkouts. What they use counts toward the memory limit.
  scratchSize: 512Mi
  # The namespaces whose configs may log in to a store as one of their ServiceAccounts, or ['*'] for all. The controller
  # can act as any ServiceAccount in them.
  tokenNamespaces: []
  kubernetesStore:
    # The namespaces whose configs may keep Kubernetes Secrets, or ['*'] for all. The controller can write any Secret in them.
    namespaces: []
    # Whether it may also restart their workloads. The controller can then change any workload in them.
    restartWorkloads: false
  # Whether Kubernetes' roles `view`, `edit` and `admin` cover SecretManagerConfigs. Whoever then names a source in another
  # namespace must be allowed to get that source.
  aggregateRoles: false
  flux:
    # Whether to add a NetworkPolicy that lets the controller fetch Flux's artifacts and post events. Flux's own
    # policies shut other namespaces out of its artifacts.
    networkPolicy: false
    # The namespace in which Flux runs.
    namespace: flux-system

supabase-operator:
  <<: *controller
  # Whether each replica caches only the objects of the projects in its share. It needs `scaling: shard`, and labels each object.
  shardCache: false
  restApi:
    # Whether to serve the REST API, on port 8091.
    enabled: true
    # The NetworkPolicy peers that may call it. If the list is empty, anyone may.
    from: []
  flux:
    # Whether to add a NetworkPolicy that lets the operator fetch migrations from Flux, whose own policies shut it out.
    networkPolicy: false
    # The namespace in which Flux runs.
    namespace: flux-system

dns-zone-controller:
  <<: *controller
  # The default is a leader and a standby, because new BIND pods can get their zones only while there is a leader.
  replicas: 2
  primaryService:
    # Annotations of the Service at which the controller takes zone transfers and dynamic updates.
    annotations: {}
    # More of that Service's spec. With `type: LoadBalancer`, servers outside the cluster reach it, also on port 53.
    spec: {}

signal-controller:
  <<: *controller
  # This controller is optional. Build and push its image before you enable it.
  enabled: false
  # The name of a ConfigMap whose .rego files are the policy. Until it exists, the default policy applies.
  policyConfigMap: signalprocessing-policy
  webhook:
    # The name of a Secret with the key `token`. Without one, the webhook gets a random token, which upgrades keep.
    existingSecret: ''
    # The NetworkPolicy peers that may call the webhook and the audit query. If the list is empty, anyone may.
    from: []
  # More kinds that it may read as a signal's target or owner, each as {apiGroups: [...], resources: [...]}.
  alsoReads: []

console:
  # Whether to run the web console. It has no RBAC permissions: each user signs in, and acts with their own.
  enabled: false
  # Where browsers reach it, such as https://console.example.com. OpenID Connect and the Ingress need it.
  url: ''
  oidc:
    # The URL of an OpenID Connect provider that the API server trusts. Without it, users paste a token.
    issuer: ''
    # The console's client id at that provider. The API server must take it as an audience.
    clientId: ''
    # The name of a Secret with the key `client-secret`. Without one, the console is a public client.
    existingSecret: ''
    # The scopes to ask for. Add `groups` if your provider needs that to send them.
    scopes: [openid, email, profile, offline_access]
    # More parameters of the login, as in a URL. Some providers give a refresh token only with `prompt=consent`, and
    # Google also needs `access_type=offline`.
    parameters: ''
    # How the client's secret is sent: `basic` in a header, or `post` in the body.
    clientAuth: basic
  # Whether users may sign in with a token that they paste.
  tokenLogin: true
  # Namespaces to offer to users who may not list them. Each user is shown only those in which they have rights.
  namespaces: []
  ingress:
    # Whether to create an Ingress for the host of `url`.
    enabled: false
    # Its `ingressClassName`.
    className: ''
    # The name of the Secret with its certificate. Without one, the ingress controller's default certificate is used.
    tlsSecret: ''
    # Its annotations, such as the one that has cert-manager issue the certificate.
    annotations: {}
  # The NetworkPolicy peers that may reach it, such as your ingress controller. If the list is empty, anyone may.
  from: []
  # The lowest level that is logged.
  logLevel: info
  # More entries for the container's `env`, such as NODE_EXTRA_CA_CERTS for a provider with a private certificate.
  env: []
  # More `volumes` for the pod.
  volumes: []
  # More `volumeMounts` for the container.
  volumeMounts: []
  # The console's image, as for a controller.
  image: { registry: localhost, repository: '', tag: '', digest: '', pullPolicy: IfNotPresent }
  resources:
    # The container's resource requests.
    requests: { cpu: 20m, memory: 128Mi }
    # The container's resource limits.
    limits: { memory: 1Gi }
  # More labels for its pod.
  podLabels: {}
  # Annotations for its pod.
  podAnnotations: {}
  # The pod's `nodeSelector`.
  nodeSelector: {}
  # The pod's `tolerations`.
  tolerations: []
  # The pod's `affinity`.
  affinity: {}
  # The pod's `priorityClassName`.
  priorityClassName: ''

redis:
  # The image of the bundled Redis. The tag defaults to the version that Trimtab is tested with.
  image: { registry: docker.io, repository: library/redis, tag: '', digest: '', pullPolicy: IfNotPresent }
  # Redis refuses new events once it uses this much memory. Keep it under the container's memory limit.
  maxMemory: 192mb
  resources:
    # The container's resource requests.
    requests: { cpu: 10m, memory: 32Mi }
    # The container's resource limits.
    limits: { memory: 256Mi }
  # More labels for its pod.
  podLabels: {}
  # Annotations for its pod.
  podAnnotations: {}
  # The pod's `nodeSelector`.
  nodeSelector: {}
  # The pod's `tolerations`.
  tolerations: []
  # The pod's `affinity`.
  affinity: {}
  # The pod's `priorityClassName`.
  priorityClassName: ''
