apiVersion: v2
name: trimtab
description: Kubernetes controllers for Supabase projects, secrets from Git and authoritative DNS
version: 0.2.0
appVersion: 0.2.0
kubeVersion: '>=1.30.0-0'
# All of them lie in charts/, so there is nothing to fetch or build.
dependencies:
  - { name: library, version: 0.2.0 }
  - { name: redis, version: 0.2.0, condition: global.redis.bundled }
  - { name: supabase-operator, version: 0.2.0, condition: supabase-operator.enabled }
  - { name: secret-sync-controller, version: 0.2.0, condition: secret-sync-controller.enabled }
  - { name: dns-zone-controller, version: 0.2.0, condition: dns-zone-controller.enabled }
  - { name: signal-controller, version: 0.2.0, condition: signal-controller.enabled }
  - { name: console, version: 0.2.0, condition: console.enabled }
