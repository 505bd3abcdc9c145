[(method_declaration) (constructor_declaration) (lambda_expression) (block) (for_statement)
 (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (record_declaration)] @scope
[(import_declaration) (package_declaration)] @ignored

(method_declaration type: (_) @type name: (_) @declared)
(field_declaration type: (_) @type declarator: (_ name: (_) @declared))
(constant_declaration type: (_) @type declarator: (_ name: (_) @declared))
(record_declaration parameters: (_ (formal_parameter name: (_) @field)))
(formal_parameter type: (_) @type name: (_) @declared)
(local_variable_declaration type: (_) @type declarator: (_ name: (_) @declared))
(variable_declarator name: (_) @declared value: (_)? @value)
(enhanced_for_statement type: (_) @type name: (_) @declared value: (_) @each)
(resource type: (_) @type name: (_) @declared value: (_) @value)
(instanceof_expression right: (_) @type name: (_) @declared)
(catch_formal_parameter (catch_type) @type name: (_) @declared)
(lambda_expression parameters: (identifier) @declared)
(inferred_parameters (identifier) @declared)

(method_invocation name: (_) @callee) @expression
(method_invocation object: (_) @receiver name: (_) @member)
(field_access object: (_) @receiver field: (_) @member) @expression
(method_reference . (_) @receiver (identifier) @member .)
(method_reference . (_) @callee "new")
(scoped_type_identifier . (_) @receiver (type_identifier) @member .) @expression
(object_creation_expression type: (_) @callee) @expression
(cast_expression type: (_) @type) @expression
(array_access array: (_) @each) @expression
(generic_type . (_) @value) @expression
(parenthesized_expression (_) @value) @expression
(element_value_pair key: (_) @label)
