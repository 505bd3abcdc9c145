# Copy this to .github/workflows/. It reports what a pull request puts at risk.
name: stilltrue

on: pull_request

permissions:
  contents: read

jobs:
  stilltrue:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # both steps read history
          persist-credentials: false
      - id: guard
        uses: OWNER/stilltrue@COMMIT # fill in where stilltrue is on GitHub
        with:
          fail-on: broken,contradicts
      - name: Fail for a stale statement in AGENTS.md or the like
        if: ${{ !cancelled() && steps.guard.outputs.executable }}
        env:
          STILLTRUE: ${{ steps.guard.outputs.executable }}
        run: |
          "$STILLTRUE" lint --since "origin/$GITHUB_BASE_REF" --fail-on stale
