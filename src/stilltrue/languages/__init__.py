"""The languages that stilltrue reads, each in a folder that exports its spec.

`spec`, `outline`, `usage`, `semantics`, `imports` and `cases` say what a language must provide.
`parsing/` and `engine/` help it to do so. `registry` lists the languages, and `reading`, `support`
and `unsupported` choose among them by a file's path.
"""
