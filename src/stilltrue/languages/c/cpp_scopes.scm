; What C++ adds.
[(lambda_expression) (for_range_loop) (catch_clause)] @scope

(optional_parameter_declaration type: (_) @type declarator: (_) @declared)
(for_range_loop type: (_) @type declarator: (_) @declared right: (_) @each)
(reference_declarator (_) @value) @expression

(qualified_identifier scope: (_) @receiver name: (_) @member) @expression
(new_expression type: (_) @callee) @expression
(compound_literal_expression type: (_) @callee) @expression
(declaration type: (_) @callee declarator: [(identifier) (init_declarator declarator: (identifier))])
(template_type name: (_) @value) @expression
(template_function name: (_) @value) @expression
(template_method name: (_) @value) @expression
