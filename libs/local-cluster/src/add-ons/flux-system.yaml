# Stands in for the file server of Flux's source-controller. It serves `artifacts` in the node's state folder.
apiVersion: v1
kind: Namespace
metadata: { name: flux-system }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: source-controller, namespace: flux-system }
spec:
  selector: { matchLabels: { app: source-controller } }
  template:
    metadata: { labels: { app: source-controller } }
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: httpd
          image: busybox:1
          command: [httpd, -f, -p, '9090', -h, /artifacts]
          readinessProbe: { tcpSocket: { port: 9090 }, periodSeconds: 2 }
          volumeMounts: [{ name: artifacts, mountPath: /artifacts, readOnly: true }]
      volumes: [{ name: artifacts, hostPath: { path: /run/state/artifacts, type: DirectoryOrCreate } }]
---
apiVersion: v1
kind: Service
metadata: { name: source-controller, namespace: flux-system }
spec:
  selector: { app: source-controller }
  ports: [{ port: 80, targetPort: 9090 }]
---
# Flux's installation also lets teams manage the sources in their namespaces.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: flux-edit
  labels: { rbac.authorization.k8s.io/aggregate-to-edit: 'true' }
rules:
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [gitrepositories]
    verbs: [get, list, watch, create, update, patch, delete]
