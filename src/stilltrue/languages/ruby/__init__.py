"""Ruby."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.outline import Outline


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.ruby.outline import RubyOutline

    return RubyOutline(path, text)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.ruby.names import declared_names

    return declared_names(text)


LANGUAGE = Language(
    name="ruby",
    family="ruby",
    extensions=("rb", "rake", "gemspec"),
    outline=_outline,
    declared_names=_declared_names,
    keywords=("false", "new", "nil", "self", "super", "true"),
    receivers=("self",),
    visibility_words=("public", "protected", "private"),
    member_separators=(".", "::", "#"),
    name_suffixes=("?", "!", "="),
    open_types=True,
    extension_keywords=("class", "module"),
)
