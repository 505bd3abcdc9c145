"""Findings about the keys of JSON, YAML, TOML and go.mod files.

`formats` parses a file, `outline` makes each key a definition, `naming` tells which of them a
finding means, and `judging` what became of those.
"""
