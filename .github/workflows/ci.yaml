name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        # The upgrade test builds the last release from history.
        with: { persist-credentials: false, fetch-depth: 0 }
      - uses: mamba-org/setup-micromamba@v2
      # The one-node cluster needs root.
      # Patroni and pgBackRest come from Debian, whose mirror an Ubuntu runner does not know.
      - run: sudo env "PATH=$PATH" "TRIMTAB_DEBIAN_MIRROR=$MIRROR" .ci/run
        env:
          MIRROR: ${{ vars.DEBIAN_MIRROR }}
