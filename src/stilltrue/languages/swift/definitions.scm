(function_declaration "func" . _ @name) @function
(protocol_function_declaration "func" . _ @name) @prototype
(macro_declaration "macro" . (simple_identifier) @name) @function
((init_declaration) @function (#set! name "init"))
((deinit_declaration) @function (#set! name "deinit"))
((subscript_declaration) @function (#set! name "subscript"))
(property_declaration (pattern (simple_identifier) @name) (computed_property)) @function
(protocol_property_declaration (pattern (simple_identifier) @name)) @prototype

(class_declaration name: (_) @name) @type
(protocol_declaration name: (_) @name) @type
(typealias_declaration "typealias" . (type_identifier) @name) @type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @type

(property_declaration (pattern (simple_identifier) @name)) @constant
(enum_entry name: (simple_identifier) @name) @constant

(class_declaration
  declaration_kind: ["class" "struct" "enum" "actor"] (inheritance_specifier) @base)
(class_declaration declaration_kind: "extension" (inheritance_specifier) @mixin)
(protocol_declaration (inheritance_specifier) @base)

; The modifiers and `where` clause of an extension apply to each member in it.
(class_declaration (modifiers) @context declaration_kind: "extension" body: (_) @governed)
(class_declaration declaration_kind: "extension" (type_constraints) @context body: (_) @governed)
