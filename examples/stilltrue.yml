# Copy this to .github/workflows/. It annotates what a pull request outdates.
name: stilltrue

on: pull_request

permissions:
  contents: read

env:
  # The git URL of stilltrue, ending in @ and a commit.
  STILLTRUE_SOURCE: git+https://HOST/PATH/stilltrue.git@COMMIT

jobs:
  stilltrue:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # both commands read history
      - run: pipx install "$STILLTRUE_SOURCE"
      - name: Instructions
        run: stilltrue lint --since "origin/$GITHUB_BASE_REF" --fail-on stale --format github
      - name: Shared findings
        if: ${{ !cancelled() }}
        run: stilltrue check --since "origin/$GITHUB_BASE_REF" --fail-on contradicted --format github
