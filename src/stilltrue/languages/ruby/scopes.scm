[(method) (singleton_method) (block) (do_block) (lambda)] @scope

; Naming a method calls it, so it stands for its last expression.
(method name: (_) @property body: (body_statement (_) @value .))
(singleton_method name: (_) @property body: (body_statement (_) @value .))
(assignment left: (constant) @declared right: (_) @value)
(assignment left: (instance_variable) @field right: (_) @value)
(operator_assignment left: (instance_variable) @field right: (_) @value)
(assignment left: (identifier) @assigned right: (_) @value)
(operator_assignment left: (identifier) @assigned right: (_) @value)
(left_assignment_list (identifier) @assigned)
(exception_variable (identifier) @assigned)
(method_parameters (identifier) @declared)
(block_parameters (identifier) @declared)
(lambda_parameters (identifier) @declared)
(destructured_parameter (identifier) @declared)
(optional_parameter name: (_) @declared)
(keyword_parameter name: (_) @declared)
(splat_parameter name: (_) @declared)
(hash_splat_parameter name: (_) @declared)
(block_parameter name: (_) @declared)

((call receiver: (_) @callee method: (identifier) @_new) @expression (#eq? @_new "new"))
((call receiver: (self) @value method: (identifier) @_class) @expression (#eq? @_class "class"))
(call receiver: (_) @receiver method: (_) @member) @expression
(call !receiver method: (_) @value) @expression
(call method: (_) @callee)
(scope_resolution scope: (_) @receiver name: (_) @member) @expression
(scope_resolution !scope name: (_) @value) @expression
(operator_assignment right: (_) @value) @expression
(parenthesized_statements (_) @value .) @expression
(assignment left: (call method: (_) @setter))
(operator_assignment left: (call method: (_) @setter))
(super) @inherited
(block_argument (simple_symbol) @sent)
((call method: (identifier) @_sender arguments: (argument_list . (simple_symbol) @sent))
 (#match? @_sender "^(send|__send__|public_send|try|method)$"))
