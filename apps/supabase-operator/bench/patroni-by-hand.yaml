# The baseline: two members of plain Patroni, with the same programs, timings and kind of Service, and no agent or operator.
apiVersion: v1
kind: Namespace
metadata: { name: by-hand }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: patroni, namespace: by-hand }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: patroni, namespace: by-hand }
rules:
  - { apiGroups: [''], resources: [pods, configmaps], verbs: [get, list, watch, create, patch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: patroni, namespace: by-hand }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: patroni }
subjects: [{ kind: ServiceAccount, name: patroni, namespace: by-hand }]
---
apiVersion: v1
kind: Service
metadata: { name: db, namespace: by-hand }
spec:
  selector: { cluster-name: db, role: primary }
  ports: [{ port: 5432 }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: settings, namespace: by-hand }
data:
  patroni.yaml: |
    scope: db
    kubernetes: {namespace: by-hand, labels: {}}
    restapi: {listen: '0.0.0.0:8008'}
    bootstrap:
      dcs: {ttl: 20, loop_wait: 2, retry_timeout: 7, failsafe_mode: true, synchronous_mode: true, postgresql: {use_pg_rewind: true}}
    postgresql:
      listen: 0.0.0.0:5432
      data_dir: /tmp/data
      pgpass: /tmp/pgpass
      pg_hba: [host all all all scram-sha-256, host replication all all scram-sha-256]
      authentication:
        superuser: {username: postgres, password: only-for-this}
        replication: {username: standby, password: only-for-this}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db, namespace: by-hand }
spec:
  replicas: 2
  serviceName: db
  selector: { matchLabels: { cluster-name: db } }
  template:
    metadata: { labels: { cluster-name: db } }
    spec:
      serviceAccountName: patroni
      securityContext: { runAsUser: 105, runAsGroup: 106 }
      initContainers:
        - name: tools
          image: localhost/trimtab/database-tools:1
          command: [cp, -R, /opt/database-tools/., /tools]
          volumeMounts: [{ name: tools, mountPath: /tools }]
      containers:
        - name: database
          image: supabase/postgres:17.6.1.136
          # The shell is the first process, and reaps Postgres.
          command: [sh, -c, '/tools/bin/patroni /etc/patroni/patroni.yaml & wait']
          env:
            - { name: POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
            - { name: PATRONI_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: PATRONI_RESTAPI_CONNECT_ADDRESS, value: '$(POD_IP):8008' }
            - { name: PATRONI_POSTGRESQL_CONNECT_ADDRESS, value: '$(POD_IP):5432' }
          readinessProbe: { httpGet: { port: 8008, path: /health }, periodSeconds: 2, timeoutSeconds: 3 }
          volumeMounts:
            - { name: tools, mountPath: /tools }
            - { name: data, mountPath: /tmp }
            - { name: settings, mountPath: /etc/patroni }
      volumes:
        - { name: tools, emptyDir: {} }
        - { name: data, emptyDir: {} }
        - { name: settings, configMap: { name: settings } }
