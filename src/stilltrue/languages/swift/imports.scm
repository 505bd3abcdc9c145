(import_declaration (identifier . (_) @text)) @fact.import
(source_file (class_declaration "extension" . (_) @text) @fact.extension)
((source_file (_ ["class" "struct" "enum" "actor" "protocol" "typealias" "func" "macro"] . _ @text)
  @fact.declared) (#not-match? @text "\\w\\.")) ; that would be `import struct Shop.Cart`
(source_file (property_declaration (pattern (simple_identifier) @text)) @fact.declared)
(class_declaration "extension" (inheritance_specifier) @fact.conformance)
(class_declaration "extension"
  body: (_ (_ ["class" "struct" "enum" "typealias" "func"] . _ @text) @fact.member))
(class_declaration "extension" body: (_ (_ (pattern (simple_identifier) @text)) @fact.member))
(class_declaration "extension" body: (_ [(init_declaration) (subscript_declaration)] @fact.unnamed))
((_ (modifiers (visibility_modifier) @_word)) @fact.private (#match? @_word "private$"))
(ERROR) @fact.error
