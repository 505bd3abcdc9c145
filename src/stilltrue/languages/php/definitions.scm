(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @function

(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(trait_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(namespace_definition name: (_) @name) @namespace

(const_declaration (const_element . (name) @name)) @constant
(property_declaration (property_element name: (_) @name)) @constant
(enum_case name: (_) @name) @constant
((function_call_expression
  function: [(name) (qualified_name)] @_define
  arguments: (arguments . (argument [(string) (encapsed_string)] @name))) @constant @global
  (#any-of? @_define "define" "\\define"))

(base_clause (_) @base)
(class_interface_clause (_) @base)
(use_declaration [(name) (qualified_name)] @mixin)

(if_statement condition: (_) @context) @governed
(else_if_clause condition: (_) @context) @governed
(else_clause "else" @context) @governed
