(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(compact_constructor_declaration name: (_) @name) @function
(annotation_type_element_declaration name: (_) @name) @function

(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type
(annotation_type_declaration name: (_) @name) @type

(field_declaration declarator: (_ name: (_) @name)) @constant
(constant_declaration declarator: (_ name: (_) @name)) @constant
(enum_constant name: (_) @name) @constant

(static_initializer) @initializer

(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))

(package_declaration) @import
(import_declaration) @import
