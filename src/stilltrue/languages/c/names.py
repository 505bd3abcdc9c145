"""Patterns that find likely definitions without parsing."""

from collections.abc import Iterator

from stilltrue.languages.engine.names import CALLABLE, guess_names

_TOP_LEVEL = (
    r"\b(?:(?:enum )?(?:class|struct)|union|enum) (?:[A-Z\d_]++ (?=\w))?(\w++)\s*+[:{f]"
    r"|\n# *+define (\w+)|\busing (\w++) =|\} *+\*?(\w++);|\ntypedef [^;{\n]{0,200}\b(\w++);"
    r"|\ntypedef [^;{(\n]{0,200}+\( ?\* ?(\w++)\)"
    r"|(?:\benum \{ *+|\n[ \t]++)([A-Z][A-Z\d_]++) *+[=,\n]"  # an enumerator
    # Outside a class, a definition starts in the first column.
    r"|\n(?=\w)[^\n(=;{]{0,200}?\b(?:(\w++)(?:<[^\n<>]{0,99}+>)?::~?)?(\w++) ?[(=\[]"
)
_MEMBERS = CALLABLE + r"|::(\w++)\([^;{]{0,400}+\{"


def declared_names(text: str) -> Iterator[str]:
    return guess_names(text, top_level=_TOP_LEVEL, members=_MEMBERS)
