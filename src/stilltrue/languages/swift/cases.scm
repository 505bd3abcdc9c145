(class_declaration name: (_) @name) @suite
((class_body (_ "func" . (simple_identifier) @name . "(" . ")") @case) (#match? @name "^test"))
((_ (modifiers) @_mark "func" . (simple_identifier) @name) @case (#match? @_mark "@Test\\b"))
((_ (modifiers) @_mark) @skipped (#match? @_mark "\\.disabled\\b"))
((_ "func" . (simple_identifier) @_name) @setup (#match? @_name "^setUp"))
(class_body [(init_declaration) (property_declaration)] @setup)
