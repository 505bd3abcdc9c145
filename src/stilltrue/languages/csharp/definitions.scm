(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(local_function_statement name: (_) @name) @function
(property_declaration name: (_) @name) @function
(event_declaration name: (_) @name) @function
((destructor_declaration name: (_) @name) @function (#set! name "~"))
((operator_declaration operator: _ @name) @function (#set! name "operator"))
((conversion_operator_declaration) @function (#set! name "operator"))
((indexer_declaration) @function (#set! name "this[]"))

(class_declaration name: (_) @name) @type
(struct_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type
(delegate_declaration name: (_) @name) @type
(namespace_declaration name: (_) @name) @namespace
(file_scoped_namespace_declaration name: (_) @name) @namespace

(field_declaration
  (variable_declaration (variable_declarator name: (_) @name))) @constant
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @constant
(enum_member_declaration name: (_) @name) @constant

(base_list (_) @base)
