(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(compact_constructor_declaration name: (_) @name) @function
(annotation_type_element_declaration name: (_) @name) @function

(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type
(annotation_type_declaration name: (_) @name) @type

(field_declaration type: (_) @instance_of declarator: (_ name: (_) @name)) @constant
(constant_declaration type: (_) @instance_of declarator: (_ name: (_) @name)) @constant
(enum_constant name: (_) @name) @constant

(static_initializer) @initializer

(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))

(formal_parameter type: (_) @instance_of name: (_) @variable)
(local_variable_declaration type: (_) @instance_of declarator: (_ name: (_) @variable))
(local_variable_declaration
  declarator: (_ name: (_) @variable value: (object_creation_expression type: (_) @instance_of)))
(enhanced_for_statement type: (_) @instance_of name: (_) @variable)
(resource type: (_) @instance_of name: (_) @variable)
(catch_formal_parameter name: (_) @variable)
(lambda_expression parameters: (identifier) @variable)
(inferred_parameters (identifier) @variable)
(element_value_pair key: (_) @label)

(package_declaration) @import
(import_declaration) @import
