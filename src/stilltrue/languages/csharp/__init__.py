"""C#."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.outline import Outline


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.csharp.outline import CSharpOutline

    return CSharpOutline(path, text)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.csharp.names import declared_names

    return declared_names(text)


LANGUAGE = Language(
    name="csharp",
    family="csharp",
    extensions=("cs",),
    outline=_outline,
    declared_names=_declared_names,
    keywords=("false", "new", "null", "this", "true", "var", "void"),
    receivers=("this",),
    visibility_words=("public", "protected", "private", "internal", "sealed"),
    has_directives=True,
    member_separators=(".", "::", "#"),
    shares_folder=True,
    open_types=True,
    extension_keywords=("partial",),
    package_files=(r".*\.csproj",),
)
