[(program) (function_definition) (method_declaration) (anonymous_function) (arrow_function)] @scope
[(namespace_use_declaration) (namespace_name)] @ignored

(function_definition name: (_) @declared return_type: (_) @type)
(method_declaration name: (_) @declared return_type: (_) @type)
(property_declaration type: (_) @type (property_element name: (_) @declared))
(property_promotion_parameter type: (_)? @type name: (_) @field @declared)
((assignment_expression
  left: (member_access_expression object: (_) @_this name: (name) @field) right: (_) @value)
  (#eq? @_this "$this"))
(simple_parameter type: (_)? @type name: (_) @declared)
(catch_clause type: (_) @type name: (_) @assigned)
(assignment_expression left: (variable_name) @assigned right: (_) @value)
(foreach_statement "as" (variable_name) @assigned)

(member_call_expression name: (_) @callee) @expression
(nullsafe_member_call_expression name: (_) @callee) @expression
(scoped_call_expression name: (_) @callee) @expression
(function_call_expression function: (_) @callee) @expression
(object_creation_expression . [(name) (qualified_name)] @callee) @expression
(member_call_expression object: (_) @receiver name: (_) @member)
(nullsafe_member_call_expression object: (_) @receiver name: (_) @member)
(scoped_call_expression scope: (_) @receiver name: (_) @member)
(member_access_expression object: (_) @receiver name: (_) @member) @expression
(nullsafe_member_access_expression object: (_) @receiver name: (_) @member) @expression
(scoped_property_access_expression scope: (_) @receiver name: (_) @member) @expression
(class_constant_access_expression . (_) @receiver (name) @member .) @expression
(qualified_name (name) @value .) @expression
(parenthesized_expression (_) @value) @expression
(argument name: (_) @label)
