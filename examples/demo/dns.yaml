# A BIND server, and a signed zone that takes in the host names of every Supabase project.
apiVersion: v1
kind: Namespace
metadata: { name: dns-system }
---
apiVersion: bindy.firestoned.io/v1beta1
kind: Bind9Instance
metadata: { name: primary-dns-0, namespace: dns-system }
spec:
  role: primary
---
apiVersion: bindy.firestoned.io/v1beta1
kind: DNSZone
metadata: { name: supabase-test, namespace: dns-system }
spec:
  zoneName: supabase.test
  dnssecPolicy: default
  instances: [{ name: primary-dns-0, namespace: dns-system }]
  nameServers: [{ hostname: ns1.supabase.test., ipv4Address: 192.0.2.53 }]
  soaRecord:
    primaryNs: ns1.supabase.test.
    adminEmail: hostmaster.supabase.test.
    serial: 1
    refresh: 3600
    retry: 600
    expire: 604800
    negativeTtl: 5
  endpointsFrom: [{ kind: SupabaseInstance, selector: {} }]
  recordsFrom: [{ selector: { matchLabels: { zone: supabase.test } } }]
---
apiVersion: bindy.firestoned.io/v1beta1
kind: ARecord
metadata: { name: www, namespace: dns-system, labels: { zone: supabase.test } }
spec:
  name: www
  ipv4Addresses: [192.0.2.80]
