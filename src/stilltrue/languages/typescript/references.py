"""How TypeScript and JavaScript write references."""

from stilltrue.languages.parsing.references import Access, ReferenceSyntax

SYNTAX = ReferenceSyntax(
    names=frozenset(
        {"identifier", "type_identifier", "shorthand_property_identifier", "this", "super"}
    ),
    accesses={
        "member_expression": Access("object", "property"),
        "nested_identifier": Access("object", "property"),
        "nested_type_identifier": Access("module", "name"),
    },
    calls={
        "call_expression": "function",
        "new_expression": "constructor",
        "jsx_opening_element": "name",
        "jsx_self_closing_element": "name",
    },
    labels={
        "function_declaration": "name",
        "generator_function_declaration": "name",
        "function_expression": "name",
        "function_signature": "name",
        "class": "name",
        "class_declaration": "name",
        "abstract_class_declaration": "name",
        "interface_declaration": "name",
        "enum_declaration": "name",
        "type_alias_declaration": "name",
        "type_parameter": "name",
        "internal_module": "name",
        "variable_declarator": "name",
        "required_parameter": "pattern",
        "optional_parameter": "pattern",
        "arrow_function": "parameter",
        "catch_clause": "parameter",
    },
    wrappers=frozenset({"parenthesized_expression", "non_null_expression"}),
    skipped=frozenset({"import_statement", "export_clause", "jsx_closing_element"}),
)
