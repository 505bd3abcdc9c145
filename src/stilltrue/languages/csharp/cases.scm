(class_declaration name: (_) @name) @suite
((method_declaration (attribute_list (attribute name: (_) @_mark)) name: (_) @name) @case
  (#match? @_mark "(Fact|Theory|Test|TestCase|TestCaseSource|TestMethod)(Attribute)?$"))
((method_declaration (attribute_list (attribute name: (_) @_mark))) @setup
  (#match? @_mark "(SetUp|Initialize)$"))
[(constructor_declaration) (field_declaration)] @setup
((method_declaration (attribute_list) @_mark) @skipped (#match? @_mark "\\b(Skip|Ignore|Explicit)\\b"))
