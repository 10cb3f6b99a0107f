# For .github/workflows, with preview.sh in .github. The secret KUBECONFIG is of an account with `edit` in the team's namespace.
name: Preview
on:
  pull_request:
    types: [opened, reopened, synchronize, closed]
concurrency: preview-${{ github.event.number }}
permissions:
  contents: read
jobs:
  preview:
    # A preview has the project's rows, so a fork's code must not run in one.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - env:
          ACTION: ${{ github.event.action == 'closed' && 'down' || 'up' }}
          NUMBER: ${{ github.event.number }}
          CONFIG: ${{ secrets.KUBECONFIG }}
          KUBECONFIG: ${{ runner.temp }}/kubeconfig
        run: |
          printf '%s' "$CONFIG" >"$KUBECONFIG"
          .github/preview.sh "$ACTION" shop "$NUMBER" >>"$GITHUB_STEP_SUMMARY"
