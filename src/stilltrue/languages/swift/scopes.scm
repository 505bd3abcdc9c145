[(function_declaration) (init_declaration) (subscript_declaration) (protocol_function_declaration)
 (lambda_literal) (statements) (for_statement) (if_statement) (switch_entry) (catch_block)] @scope
(import_declaration) @ignored

; Naming the node here would make the query ten times as slow to compile.
(_ "func" . (simple_identifier) @declared "->" . (_) @type)
(property_declaration (pattern (simple_identifier) @property) (computed_property))
(protocol_property_declaration (pattern (simple_identifier) @property) (type_annotation (_) @type))
(property_declaration (pattern (simple_identifier) @declared) . (type_annotation (_) @type))
(property_declaration (pattern (simple_identifier) @declared) value: (_) @value)
(for_statement item: (pattern (simple_identifier) @declared) collection: (_) @each)
(if_statement bound_identifier: (_) @declared . "=" . (_) @value)
(guard_statement bound_identifier: (_) @declared . "=" . (_) @value)
(pattern bound_identifier: (simple_identifier) @declared)
(parameter (simple_identifier) @declared . ":" . (_) @type)
(lambda_parameter (simple_identifier) @declared)

(navigation_expression target: (_) @receiver suffix: (_ suffix: (_) @member)) @expression
(call_expression . (_) @each (call_suffix (value_arguments "["))) @expression
(call_expression . (_) @callee) @expression
(as_expression (as_operator) . (_) @type) @expression
(postfix_expression target: (_) @value) @expression
(try_expression expr: (_) @value) @expression
(await_expression expr: (_) @value) @expression
(parameter external_name: (_) @label)
(value_argument_label (simple_identifier) @label)
