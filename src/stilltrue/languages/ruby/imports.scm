((call method: (identifier) @prefix arguments: (argument_list . (_) @text)) @fact.load
  (#any-of? @prefix "require" "require_relative" "require_dependency" "load"))
((call method: (identifier) @prefix arguments: (argument_list . (_) . (_) @text)) @fact.load
  (#eq? @prefix "autoload"))

[(class name: (_) @text) (module name: (_) @text)] @fact.type
(assignment left: [(constant) (scope_resolution)] @text) @fact.constant
(superclass [(constant) (scope_resolution)] @text) @fact.base
