# Installs the chart straight from a copy of this repository.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: { name: trimtab, namespace: flux-system }
spec:
  url: https://git.example.com/platform/trimtab.git
  ref: { tag: v0.2.0 }
  interval: 1h
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: trimtab, namespace: flux-system }
spec:
  releaseName: trimtab
  targetNamespace: trimtab-system
  interval: 10m
  chart:
    spec:
      chart: charts/trimtab
      sourceRef: { kind: GitRepository, name: trimtab }
  install: { createNamespace: true }
  test: { enable: true }
  values:
    global:
      imageRegistry: registry.example.com
    secret-sync-controller:
      flux: { networkPolicy: true }
