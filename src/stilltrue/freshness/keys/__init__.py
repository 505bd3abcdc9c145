"""The keys of JSON, YAML, TOML and go.mod files.

`formats` parses a file, and `outline` makes each key a definition. `reading.named_keys` tells which
of them a finding means, and `judging.keys` what became of those.
"""
