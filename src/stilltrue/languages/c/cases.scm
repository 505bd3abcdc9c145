; GoogleTest's `TEST(Cart, Adds) {...}`, which the grammars take for a function.
((function_definition
  declarator: (function_declarator
    declarator: (identifier) @_macro
    parameters: (parameter_list . (_) @name . (_) @name))) @case
  (#match? @_macro "^(TYPED_)?TEST(_[FP])?$"))

; Catch2's and doctest's `TEST_CASE("adds") {...}`, which they take for a call and a block.
((expression_statement
  (call_expression function: (identifier) @_macro arguments: (argument_list . (_) @name))) @case
  . (compound_statement) @body
  (#match? @_macro "^(TEMPLATE_)?(TEST_CASE|SCENARIO)$"))
((expression_statement
  (call_expression function: (identifier) @_macro arguments: (argument_list . (_) . (_) @name))) @case
  . (compound_statement) @body
  (#any-of? @_macro "TEST_CASE_METHOD" "TEST_CASE_FIXTURE" "SCENARIO_METHOD"))

((function_definition declarator: (function_declarator declarator: (identifier) @name)) @case
  (#match? @name "^test|_test$"))
((function_definition declarator: (function_declarator declarator: (_) @_name)) @setup
  (#match? @_name "^([sS]et[uU]p|[tT]ear[dD]own)$"))
