; What C++ adds.
(class_specifier name: (_) @name body: (_)) @type
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type
(namespace_definition name: (_) @name) @namespace

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
