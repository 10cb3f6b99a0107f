# Vault in dev mode, in memory. Its root token is in the Secret `root-token`, which the caller makes.
apiVersion: v1
kind: Namespace
metadata: { name: vault }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: vault, namespace: vault }
spec:
  strategy: { type: Recreate }
  selector: { matchLabels: { app: vault } }
  template:
    metadata: { labels: { app: vault } }
    spec:
      enableServiceLinks: false
      containers:
        - name: vault
          image: hashicorp/vault:2.0.1
          args: [server, -dev, -dev-no-store-token, '-dev-listen-address=0.0.0.0:8200']
          env:
            - { name: VAULT_DEV_ROOT_TOKEN_ID, valueFrom: { secretKeyRef: { name: root-token, key: token } } }
          readinessProbe: { httpGet: { path: /v1/sys/health, port: 8200 }, periodSeconds: 2, timeoutSeconds: 5 }
---
apiVersion: v1
kind: Service
metadata: { name: vault, namespace: vault }
spec:
  selector: { app: vault }
  ports: [{ port: 8200 }]
