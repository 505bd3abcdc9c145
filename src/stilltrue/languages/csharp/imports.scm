(namespace_declaration name: (_) @text) @fact.namespace
(file_scoped_namespace_declaration name: (_) @text) @fact.namespace
(using_directive name: (_) @alias "=" (_) @text) @fact.alias
(using_directive "static" (_) @text) @fact.static
(using_directive "using" . (_) @text . ";") @fact.using
(using_directive "global") @fact.global

(class_declaration name: (_) @text) @fact.type
(struct_declaration name: (_) @text) @fact.type
(interface_declaration name: (_) @text) @fact.type
(enum_declaration name: (_) @text) @fact.type
(record_declaration name: (_) @text) @fact.type
(delegate_declaration name: (_) @text) @fact.type
((method_declaration name: (_) @text parameters: (_ . (parameter (modifier) @_this))) @fact.extension
  (#eq? @_this "this"))
(global_statement) @fact.program
(ERROR) @fact.error
