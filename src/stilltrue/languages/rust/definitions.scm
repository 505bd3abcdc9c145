(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name) @function

(struct_item name: (_) @name) @type
(enum_item name: (_) @name) @type
(union_item name: (_) @name) @type
(trait_item name: (_) @name) @type
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(impl_item type: (_) @name) @type
(mod_item name: (_) @name body: (_)) @namespace

(const_item name: (_) @name) @constant
(static_item name: (_) @name) @constant
(enum_variant name: (_) @name) @constant

(impl_item trait: (_) @mixin)
(trait_item bounds: (trait_bounds (_) @base))

(use_declaration) @import
(mod_item !body) @import
