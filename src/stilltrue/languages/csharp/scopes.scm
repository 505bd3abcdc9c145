[(method_declaration) (constructor_declaration) (local_function_statement) (operator_declaration)
 (indexer_declaration) (lambda_expression) (block) (for_statement) (foreach_statement)
 (catch_clause) (using_statement) (class_declaration) (struct_declaration)
 (record_declaration)] @scope
(using_directive) @ignored
(namespace_declaration name: (_) @ignored)
(file_scoped_namespace_declaration name: (_) @ignored)

(method_declaration returns: (_) @type name: (_) @declared)
(local_function_statement type: (_) @type name: (_) @declared)
(property_declaration type: (_) @type name: (_) @property)
(record_declaration (parameter_list (parameter name: (_) @field)))
(parameter type: (_)? @type name: (_) @declared)
(variable_declaration type: (_) @type (variable_declarator name: (_) @declared))
(variable_declarator name: (_) @declared "=" (_) @value)
(foreach_statement type: (_) @type left: (identifier) @declared right: (_) @each)
(catch_declaration type: (_) @type name: (_) @declared)
(declaration_pattern type: (_) @type name: (_) @declared)
(declaration_expression type: (_) @type name: (_) @declared)
(implicit_parameter) @declared

(member_access_expression expression: _ @receiver name: (_) @member) @expression
(qualified_name qualifier: (_) @receiver name: (_) @member) @expression
(conditional_access_expression condition: (_) @receiver (member_binding_expression) @member) @expression
(conditional_access_expression
  condition: (_) @receiver (invocation_expression function: (member_binding_expression) @member))
(conditional_access_expression (invocation_expression) @value .) @expression
(member_binding_expression name: (_) @value) @expression
(invocation_expression function: (_) @callee) @expression
(object_creation_expression type: (_) @callee) @expression
(variable_declaration type: (_) @callee (variable_declarator (implicit_object_creation_expression)))
(cast_expression type: (_) @type) @expression
(as_expression right: (_) @type) @expression
(element_access_expression expression: (_) @each) @expression
(generic_name . (identifier) @value) @expression
(await_expression (_) @value) @expression
(postfix_unary_expression (_) @value "!") @expression
(parenthesized_expression (_) @value) @expression
(argument name: (_) @label)
