"""How Python writes references."""

from stilltrue.languages.parsing.references import Access, ReferenceSyntax

SYNTAX = ReferenceSyntax(
    names=frozenset({"identifier"}),
    accesses={"attribute": Access("object", "attribute")},
    calls={"call": "function"},
    labels={
        "function_definition": "name",
        "class_definition": "name",
        "keyword_argument": "name",
        "default_parameter": "name",
        "typed_default_parameter": "name",
    },
    skipped=frozenset({"import_statement", "import_from_statement", "future_import_statement"}),
)
