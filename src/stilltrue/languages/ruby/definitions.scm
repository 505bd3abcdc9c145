; `private def total` is all one definition.
(call
  arguments: (argument_list . [(method name: (_) @name) (singleton_method name: (_) @name)])) @function
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(alias name: (_) @name) @function
((call
  !receiver
  method: (identifier) @_macro
  arguments: (argument_list . (simple_symbol) @name)) @function
  (#any-of? @_macro "define_method" "alias_method" "scope"))

(class name: (_) @name) @type
(module name: (_) @name) @module
((assignment left: (constant) @name right: (call receiver: (constant) @_maker block: (_))) @type
  (#any-of? @_maker "Struct" "Class" "Data" "Module"))

(assignment left: (constant) @name) @constant
(operator_assignment left: (constant) @name) @constant
((call !receiver method: (identifier) @_macro arguments: (argument_list (simple_symbol) @name)) @constant
  (#any-of? @_macro "attr_reader" "attr_writer" "attr_accessor"))

(superclass (_) @base)
((call !receiver method: (identifier) @_macro arguments: (argument_list (_) @mixin))
  (#any-of? @_macro "include" "extend" "prepend"))

(heredoc_beginning) @heredoc.start
(heredoc_body) @heredoc.body
