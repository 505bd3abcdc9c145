(function_declaration [(user_type) (nullable_type)] @owner . name: (_) @name) @function
(function_declaration name: (_) @name) @function
([(primary_constructor) (secondary_constructor)] @function (#set! name "constructor"))
((anonymous_initializer) @function (#set! name "init"))

(class_declaration name: (_) @name) @type
(object_declaration name: (_) @name) @type
(type_alias type: (_) @name) @type

(property_declaration
  [(user_type) (nullable_type)] @owner . (variable_declaration . (identifier) @name)) @function
(property_declaration (variable_declaration . (identifier) @name) (getter)) @function
(property_declaration (variable_declaration . (identifier) @name)) @constant
(enum_entry (identifier) @name) @constant
(class_parameter ["val" "var"] (identifier) @name . (_)) @constant

(delegation_specifier (_) @base)

(package_header) @import
(import) @import
