"""Swift."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.outline import Outline


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.swift.outline import SwiftOutline

    return SwiftOutline(path, text)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.swift.names import declared_names

    return declared_names(text)


LANGUAGE = Language(
    name="swift",
    family="swift",
    extensions=("swift",),
    outline=_outline,
    declared_names=_declared_names,
    keywords=("Self", "false", "func", "let", "nil", "self", "super", "true", "var"),
    receivers=("self", "Self"),
    visibility_words=("public", "private", "fileprivate", "internal", "final"),
    has_directives=True,
    member_separators=(".", "::", "#"),
    open_types=True,
    extension_keywords=("extension",),
)
