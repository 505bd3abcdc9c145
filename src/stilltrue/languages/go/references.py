"""How Go writes references."""

from stilltrue.languages.parsing.references import Access, ReferenceSyntax

SYNTAX = ReferenceSyntax(
    names=frozenset({"identifier", "type_identifier", "package_identifier"}),
    accesses={
        "selector_expression": Access("operand", "field"),
        "qualified_type": Access("package", "name"),
    },
    calls={"call_expression": "function", "composite_literal": "type"},
    labels={
        "function_declaration": "name",
        "type_spec": "name",
        "type_alias": "name",
        "const_spec": "name",
        "var_spec": "name",
        "parameter_declaration": "name",
        "variadic_parameter_declaration": "name",
        "type_parameter_declaration": "name",
    },
    skipped=frozenset({"import_declaration", "package_clause"}),
)
