[(function_declaration) (secondary_constructor) (anonymous_function) (lambda_literal) (block)
 (for_statement) (catch_block) (when_expression) (setter)] @scope
[(import) (package_header)] @ignored

(function_declaration name: (_) @declared (function_value_parameters) . [(user_type) (nullable_type)] @type)
(function_declaration name: (_) @declared (function_body "=" (_) @value))
(property_declaration (variable_declaration . (identifier) @property) (getter))
(property_declaration (variable_declaration . (identifier) @declared) "=" (_) @value)
(for_statement (variable_declaration . (identifier) @declared) . (_) @each)
(variable_declaration . (identifier) @declared (_)? @type)
(class_parameter (identifier) @declared . [(user_type) (nullable_type)] @type)
(parameter . (identifier) @declared . (_) @type)
(catch_block (identifier) @declared . (user_type) @type)

(navigation_expression . (_) @receiver (identifier) @member .) @expression
(call_expression . (_) @callee) @expression
(constructor_invocation . (user_type (identifier) @callee))
(as_expression right: (_) @type) @expression
(index_expression . (_) @each) @expression
(unary_expression argument: (_) @value "!!") @expression
(parenthesized_expression (_) @value) @expression
(value_argument . (identifier) @label . "=")
