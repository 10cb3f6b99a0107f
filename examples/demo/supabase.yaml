# A Supabase project, and a config that copies its keys into Vault as shop-anon-key, shop-service-role-key and so on.
apiVersion: supacontrol.qubitquilt.com/v1alpha1
kind: SupabaseInstance
metadata: { name: shop }
spec:
  projectName: shop
  exportCredentialsTo: [team-shop]
---
apiVersion: secret-management.octopilot.io/v1beta1
kind: SecretManagerConfig
metadata: { name: shop-keys, namespace: team-shop }
spec:
  sourceRef: { kind: SupabaseInstance, name: shop }
  secrets: { environment: dev, prefix: shop }
  provider:
    vault:
      address: http://vault.vault.svc:8200
      mount: secret
      auth: { tokenSecretRef: { name: vault-token, key: token } }
