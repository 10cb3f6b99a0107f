# A server in the shape that bindy leaves behind: the wider selector, the sidecar's port and the key.
# INSTANCE_UID stands for the uid of the Bind9Instance `legacy`.
apiVersion: v1
kind: ConfigMap
metadata:
  name: legacy-config
  ownerReferences:
    [
      {
        apiVersion: bindy.firestoned.io/v1beta1,
        kind: Bind9Instance,
        name: legacy,
        uid: INSTANCE_UID,
        controller: true,
      },
    ]
data:
  named.conf: |
    controls { };
    options { directory "/tmp"; pid-file none; listen-on port 5353 { any; }; listen-on-v6 port 5353 { any; };
      recursion no; dnssec-validation no; notify no; };
    zone "legacy.test" { type primary; file "/etc/bind/zone"; };
  zone: |
    @ 60 SOA ns.example.net. a.example.net. 1 60 60 600 60
    @ 60 NS ns.example.net.
    www 60 A 192.0.2.1
---
apiVersion: v1
kind: Secret
metadata:
  name: legacy-rndc-key
  ownerReferences:
    [
      {
        apiVersion: bindy.firestoned.io/v1beta1,
        kind: Bind9Instance,
        name: legacy,
        uid: INSTANCE_UID,
        controller: true,
      },
    ]
stringData: { algorithm: hmac-sha256, secret: YSBrZXkgdGhhdCBiaW5keSBtYWRl }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: legacy
  ownerReferences:
    [
      {
        apiVersion: bindy.firestoned.io/v1beta1,
        kind: Bind9Instance,
        name: legacy,
        uid: INSTANCE_UID,
        controller: true,
      },
    ]
spec:
  selector:
    matchLabels: &labels
      app: bind9
      instance: legacy
      app.kubernetes.io/name: bind9
      app.kubernetes.io/instance: legacy
      app.kubernetes.io/component: dns-server
      app.kubernetes.io/part-of: bindy
  template:
    metadata: { labels: *labels }
    spec:
      containers:
        - name: bind9
          image: internetsystemsconsortium/bind9:9.18
          command: [/usr/sbin/named, -g, -c, /etc/bind/named.conf]
          readinessProbe: { tcpSocket: { port: 5353 }, periodSeconds: 1 }
          lifecycle: { preStop: { exec: { command: [/bin/sh, -c, sleep 30] } } }
          volumeMounts:
            - { name: config, mountPath: /etc/bind/named.conf, subPath: named.conf }
            - { name: config, mountPath: /etc/bind/zone, subPath: zone }
      volumes: [{ name: config, configMap: { name: legacy-config } }]
---
apiVersion: v1
kind: Service
metadata:
  name: legacy
  ownerReferences:
    [
      {
        apiVersion: bindy.firestoned.io/v1beta1,
        kind: Bind9Instance,
        name: legacy,
        uid: INSTANCE_UID,
        controller: true,
      },
    ]
spec:
  selector: { app: bind9, instance: legacy, app.kubernetes.io/name: bind9 }
  ports:
    - { name: dns-tcp, port: 53, targetPort: 5353, protocol: TCP }
    - { name: dns-udp, port: 53, targetPort: 5353, protocol: UDP }
    - { name: http, port: 80, targetPort: 8080 }
