; What C++ adds.
(class_specifier name: (_) @text body: (_)) @fact.type
(namespace_definition !name) @fact.private
