# A tag such as v0.1.0 publishes the images and the chart to the registry in the repository's variable REGISTRY
# (host and path), with the secrets REGISTRY_USER and REGISTRY_PASSWORD.
name: Release
on:
  push:
    tags: ['v*']
permissions:
  contents: read

jobs:
  publish:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      REGISTRY: ${{ vars.REGISTRY }}
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: azure/setup-helm@v4
        with: { version: v4.2.0 }
      - name: Check that the tag is the chart's version
        run: |
          grep --line-regexp --fixed-strings "appVersion: ${GITHUB_REF_NAME#v}" charts/trimtab/Chart.yaml
      - name: Log in
        env:
          USER_NAME: ${{ secrets.REGISTRY_USER }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          for program in docker 'helm registry'; do
            printenv PASSWORD | $program login "${REGISTRY%%/*}" --username "$USER_NAME" --password-stdin
          done
      - name: Publish the images
        run: |
          for folder in charts/trimtab/charts/*/definitions charts/trimtab/charts/console/templates; do
            app=$(basename "$(dirname "$folder")")
            docker build --build-arg "APP=$app" --tag "$REGISTRY/trimtab/$app:${GITHUB_REF_NAME#v}" --push .
          done
      # Running databases name this tag, and Debian's packages move on, so a tag is published only once.
      - name: Publish the database's tools
        run: |
          image=$REGISTRY/trimtab/database-tools:1
          docker manifest inspect "$image" >/dev/null || docker build --build-arg APP=database-tools --tag "$image" --push .
      - name: Publish the chart, which then names those images
        run: |
          sed --in-place "s|registry: localhost,|registry: '$REGISTRY',|" charts/trimtab/values.yaml
          helm package charts/trimtab --destination dist
          helm push dist/trimtab-*.tgz "oci://$REGISTRY/charts"
