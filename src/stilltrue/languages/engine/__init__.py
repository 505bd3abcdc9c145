"""The engine that reads a language from a tree-sitter query and a table. See CONTRIBUTING.md."""
