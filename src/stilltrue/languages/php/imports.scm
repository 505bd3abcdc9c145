(namespace_definition name: (_)? @prefix) @fact.namespace
(namespace_use_declaration
  (namespace_use_clause . [(name) (qualified_name)] @text alias: (_)? @alias) @fact.use)
(namespace_use_declaration
  (namespace_name) @prefix
  body: (_ (namespace_use_clause . [(name) (qualified_name)] @text alias: (_)? @alias) @fact.use))
[(require_expression) (require_once_expression) (include_expression) (include_once_expression)]
  @fact.require

(class_declaration name: (_) @text) @fact.declared
(interface_declaration name: (_) @text) @fact.declared
(trait_declaration name: (_) @text) @fact.declared
(enum_declaration name: (_) @text) @fact.declared
(function_definition name: (_) @text) @fact.function
(program (const_declaration (const_element . (name) @fact.declared)))
(compound_statement (const_declaration (const_element . (name) @fact.declared)))
(ERROR) @fact.error
