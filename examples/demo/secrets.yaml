# Syncs storefront/deployment-configuration/profiles/dev into Vault, as storefront-PAYMENT_TOKEN and so on.
# `npm start` adds the Secrets `vault-token` and `sops-private-key`. The latter is demo.agekey, which everyone has:
# never encrypt anything real to it.
apiVersion: secret-management.octopilot.io/v1beta1
kind: SecretManagerConfig
metadata: { name: storefront, namespace: team-shop }
spec:
  sourceRef: { kind: GitRepository, name: examples, namespace: flux-system }
  secrets: { environment: dev, basePath: demo }
  provider:
    vault:
      address: http://vault.vault.svc:8200
      mount: secret
      auth: { tokenSecretRef: { name: vault-token, key: token } }
