; What C and C++ share. A captured declarator is reduced to its name in outline.py.
(function_definition declarator: (_) @name) @function
(preproc_function_def name: (_) @name) @function

(struct_specifier name: (_) @name body: (_)) @type
(union_specifier name: (_) @name body: (_)) @type
(enum_specifier name: (_) @name body: (_)) @type
(type_definition declarator: (_) @name) @type

(declaration declarator: (_) @name) @constant
(field_declaration declarator: (_) @name) @constant
(enumerator name: (_) @name) @constant
(preproc_def name: (_) @name value: (_)) @constant
