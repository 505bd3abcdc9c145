"""C and C++, which are one language here because they share their headers."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.outline import Outline


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.c.outline import COutline

    return COutline(path, text)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.c.names import declared_names

    return declared_names(text)


LANGUAGE = Language(
    name="c",
    family="c",
    extensions=(
        "c",
        "h",
        "cc",
        "cpp",
        "cxx",
        "c++",
        "hh",
        "hpp",
        "hxx",
        "h++",
        "inl",
        "ipp",
        "tpp",
    ),
    outline=_outline,
    declared_names=_declared_names,
    keywords=("NULL", "const", "false", "new", "nullptr", "this", "true", "void"),
    receivers=("this",),
    has_directives=True,
    has_headers=True,
    member_separators=(".", "::", "#", "->"),
    name_prefixes=("~",),
    open_types=True,
)
