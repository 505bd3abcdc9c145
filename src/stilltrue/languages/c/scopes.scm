; What C and C++ share.
[(function_definition) (compound_statement) (for_statement) (preproc_function_def)] @scope
(preproc_include) @ignored

(function_definition type: (_)? @type declarator: (_) @declared)
(declaration type: (_) @type declarator: (_) @declared)
(field_declaration type: (_) @type declarator: (_) @declared)
(parameter_declaration type: (_) @type declarator: (_) @declared)
(init_declarator declarator: (_) @declared value: (_) @value)
(preproc_params (identifier) @declared)

(init_declarator declarator: (_) @value) @expression
(pointer_declarator declarator: (_) @value) @expression
(array_declarator declarator: (_) @value) @expression
(function_declarator declarator: (_) @value) @expression
(parenthesized_declarator (_) @value) @expression

(field_expression argument: (_) @receiver field: (_) @member) @expression
(call_expression function: (_) @callee) @expression
(cast_expression type: (_) @type) @expression
(pointer_expression argument: (_) @value) @expression
(parenthesized_expression (_) @value) @expression
