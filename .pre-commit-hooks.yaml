# Each runs once on every commit, because a change to any file can outdate a statement about it.
# `-P` keeps a project's own modules from standing in for those that stilltrue imports.
- id: stilltrue-guard
  name: stilltrue guard
  description: Says what this commit puts at risk. Fails if it breaks a use or contradicts a finding.
  entry: python -P -m stilltrue.cli.pre_commit guard
  args: [--fail-on, "broken,contradicts"]
  verbose: true # or the remarks that fail nothing would not be shown
  language: python
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
  pass_filenames: false
  always_run: true
- id: stilltrue-lint
  name: stilltrue lint
  description: Fails if this commit outdates a statement in AGENTS.md, CLAUDE.md or the like.
  entry: python -P -m stilltrue.cli.pre_commit lint
  args: [--fail-on, stale]
  language: python
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
  pass_filenames: false
  always_run: true
- id: stilltrue-check
  name: stilltrue check
  description: Fails if this commit makes the code contradict a finding.
  entry: python -P -m stilltrue.cli.pre_commit check
  args: [--fail-on, contradicted]
  language: python
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
  pass_filenames: false
  always_run: true
