# Runs a project on upstream's own images, which the tests cannot pull. This workflow has never been run.
name: Verify on kind
on:
  workflow_dispatch:
  schedule:
    - cron: '17 4 * * 1'
permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: mamba-org/setup-micromamba@v2
      - uses: helm/kind-action@v1
        with: { cluster_name: trimtab }
      - run: npm start -- --context kind-trimtab --full
      - name: Start a project
        run: |
          kubectl apply --filename - <<END
          apiVersion: supacontrol.qubitquilt.com/v1alpha1
          kind: SupabaseInstance
          metadata: {name: shop}
          spec: {projectName: shop, ingress: {enabled: false}}
          END
          kubectl wait supabaseinstance/shop --for=condition=Ready --timeout=20m
      - run: npm run -s cluster -- verify shop --context kind-trimtab
      - if: failure()
        run: npm run -s cluster -- status --context kind-trimtab
