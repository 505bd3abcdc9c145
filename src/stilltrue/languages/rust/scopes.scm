[(function_item) (function_signature_item) (closure_expression) (block) (for_expression)
 (if_expression) (while_expression) (match_arm)] @scope
[(use_declaration) (extern_crate_declaration) (lifetime) (label) (visibility_modifier)] @ignored
[(crate) (super)] @label
(mod_item name: (_) @label body: (_)? @module)
(scoped_identifier path: (self) name: (_) @own)
(scoped_identifier path: (super) name: (_) @outer)
(scoped_type_identifier path: (super) name: (_) @outer)

(function_item name: (_) @declared return_type: (_) @type)
(function_signature_item name: (_) @declared return_type: (_) @type)
(const_item name: (_) @declared type: (_) @type)
(static_item name: (_) @declared type: (_) @type)
(field_declaration name: (_) @field @label type: (_) @type)
(parameter pattern: (identifier) @declared type: (_) @type)
(let_declaration pattern: (identifier) @declared type: (_)? @type value: (_)? @value)
(for_expression pattern: (identifier) @declared value: (_) @each)
((let_condition
  pattern: (tuple_struct_pattern type: (_) @_variant (identifier) @declared) value: (_) @each)
  (#any-of? @_variant "Some" "Ok"))
(closure_parameters (identifier) @declared)
(field_pattern name: (_) @label)
(field_pattern name: (shorthand_field_identifier) @declared)
; A capital letter in a pattern names a constant or a variant.
([(tuple_pattern (identifier) @declared)
  (tuple_struct_pattern "(" (identifier) @declared)
  (slice_pattern (identifier) @declared)
  (ref_pattern (identifier) @declared)
  (mut_pattern (identifier) @declared)
  (reference_pattern (identifier) @declared)
  (field_pattern pattern: (identifier) @declared)
  (match_pattern . (identifier) @declared)]
  (#match? @declared "^[a-z_]"))

(field_expression value: (_) @receiver field: (_) @member @label) @expression
(scoped_identifier path: (_) @receiver name: (_) @member) @expression
(scoped_type_identifier path: (_) @receiver name: (_) @member) @expression
(scoped_identifier path: [(identifier) @qualifier (scoped_identifier name: (_) @qualifier)])
(scoped_type_identifier path: [(identifier) @qualifier (scoped_identifier name: (_) @qualifier)])
(call_expression function: (_) @callee) @expression
(macro_invocation macro: (_) @callee)
(struct_expression name: (_) @type) @expression
(type_cast_expression type: (_) @type) @expression
(try_expression (_) @each) @expression
(index_expression . (_) @each) @expression
(generic_function function: (_) @value) @expression
(generic_type type: (_) @value) @expression
(reference_expression value: (_) @value) @expression
(unary_expression "*" (_) @value) @expression
(await_expression (_) @value) @expression
(parenthesized_expression (_) @value) @expression
(field_initializer field: (_) @label)
