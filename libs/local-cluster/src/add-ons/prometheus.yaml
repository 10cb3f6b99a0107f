# Scrapes the controllers with the labels that the chart's ServiceMonitor gives. The ConfigMap `alerts` holds the chart's.
apiVersion: v1
kind: Namespace
metadata: { name: prometheus }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: prometheus, namespace: prometheus }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: prometheus }
rules: [{ apiGroups: [''], resources: [pods], verbs: [list, watch] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: prometheus }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: prometheus }
subjects: [{ kind: ServiceAccount, name: prometheus, namespace: prometheus }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: settings, namespace: prometheus }
data:
  prometheus.yaml: |
    global: { scrape_interval: 5s, evaluation_interval: 5s }
    rule_files: [alerts.yaml]
    scrape_configs:
      - job_name: trimtab
        kubernetes_sd_configs: [{ role: pod, namespaces: { names: [trimtab-system] } }]
        relabel_configs:
          - { source_labels: [__meta_kubernetes_pod_container_port_name], regex: metrics, action: keep }
          - { source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_name], target_label: job }
          - { source_labels: [__meta_kubernetes_namespace], target_label: namespace }
          - { source_labels: [__meta_kubernetes_pod_name], target_label: pod }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: prometheus, namespace: prometheus }
spec:
  strategy: { type: Recreate }
  selector: { matchLabels: { app: prometheus } }
  template:
    metadata:
      labels: { app: prometheus }
      annotations: { trimtab.local/checksum: sha256-CHECKSUM }
    spec:
      serviceAccountName: prometheus
      terminationGracePeriodSeconds: 1
      containers:
        - name: prometheus
          image: prom/prometheus:v2.34.0
          args:
            - --config.file=/etc/prometheus/prometheus.yaml
            - --storage.tsdb.path=/data
            - --storage.tsdb.retention.time=2d
          readinessProbe: { httpGet: { path: /-/ready, port: 9090 }, periodSeconds: 2, timeoutSeconds: 5 }
          volumeMounts: [{ name: settings, mountPath: /etc/prometheus }, { name: data, mountPath: /data }]
      volumes:
        - name: settings
          projected: { sources: [{ configMap: { name: settings } }, { configMap: { name: alerts } }] }
        - { name: data, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata: { name: prometheus, namespace: prometheus }
spec:
  selector: { app: prometheus }
  ports: [{ port: 9090 }]
