# Both run on every commit, because it is a change to the code that outdates a statement.
- id: stilltrue-lint
  name: stilltrue lint
  description: Fails if this commit outdates a statement in AGENTS.md, CLAUDE.md or the like.
  entry: stilltrue lint
  args: [--since, HEAD, --fail-on, stale]
  language: python
  pass_filenames: false
  always_run: true
- id: stilltrue-check
  name: stilltrue check
  description: Fails if this commit makes the code contradict a finding.
  entry: stilltrue check
  args: [--since, HEAD, --fail-on, contradicted]
  language: python
  pass_filenames: false
  always_run: true
