# Installs the chart straight from a copy of this repository. Make the Secret trimtab-system/redis-password first:
# Argo CD renders without asking the cluster, so a generated password would change at every sync.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: trimtab, namespace: argocd }
spec:
  project: default
  destination: { server: https://kubernetes.default.svc, namespace: trimtab-system }
  source:
    repoURL: https://git.example.com/platform/trimtab.git
    targetRevision: v0.2.0
    path: charts/trimtab
    helm:
      releaseName: trimtab
      valuesObject:
        global:
          imageRegistry: registry.example.com
          redis: { existingSecret: redis-password }
  syncPolicy:
    automated: { prune: true, selfHeal: true }
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
