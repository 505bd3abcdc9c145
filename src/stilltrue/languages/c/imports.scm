; What a file offers to the linker, and what it asks of it.
(function_definition (storage_class_specifier)? @prefix declarator: (_) @text) @fact.definition
(declaration (storage_class_specifier)? @prefix declarator: (_) @text) @fact.declaration
(struct_specifier name: (_) @text body: (_)) @fact.type
