"""Definitions, references and what they resolve to, in any `Tree`.

A `SymbolCache` lasts as long as its process. Each call makes a `SymbolIndex` from it to look
definitions up, and gives that to a `dependencies.DependencySearch` to learn what one uses.
`uses.UseSearch` finds the users of one. Both follow names with `values.Evaluator`.
"""
