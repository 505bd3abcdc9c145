"""PHP."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.outline import Outline


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.php.outline import PhpOutline

    return PhpOutline(path, text)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.php.names import declared_names

    return declared_names(text)


LANGUAGE = Language(
    name="php",
    family="php",
    extensions=("php",),
    outline=_outline,
    declared_names=_declared_names,
    keywords=("false", "function", "new", "null", "self", "this", "true"),
    receivers=("$this", "this", "self", "static"),
    visibility_words=("public", "protected", "private", "final"),
    member_separators=(".", "::", "#", "->", "\\"),
    name_prefixes=("$",),
    package_files=(r"composer\.json",),
)
