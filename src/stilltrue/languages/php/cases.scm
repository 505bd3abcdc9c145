(class_declaration name: (_) @name) @suite
((method_declaration name: (_) @name) @case (#match? @name "^test"))
((method_declaration attributes: (_) @_mark name: (_) @name) @case (#match? @_mark "\\bTest\\b"))
(((comment) @_mark . (method_declaration name: (_) @name) @case) (#match? @_mark "@test\\b"))
((method_declaration name: (_) @_name) @setup (#match? @_name "^setUp"))

; Pest
((function_call_expression function: (name) @_call arguments: (_ . (argument) @name)) @case
  (#match? @_call "^(it|test)$") (#match? @name "^['\"]"))
((function_call_expression function: (name) @_call arguments: (_ . (argument) @name)) @suite
  (#eq? @_call "describe"))
((function_call_expression function: (name) @_call) @setup (#match? @_call "^before(Each|All)$"))
