"""Kotlin."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.jvm import accessor_names, case_support, import_support
from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.outline import Outline
    from stilltrue.languages.parsing.calls import Calls


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.kotlin.outline import KotlinOutline

    return KotlinOutline(path, text)


def _calls(outline: "Outline", path: str) -> "Calls":
    from stilltrue.languages.kotlin.calls import KotlinCalls

    return KotlinCalls(outline, path)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.kotlin.names import declared_names

    return declared_names(text)


LANGUAGE = Language(
    name="kotlin",
    family="jvm",
    extensions=("kt", "kts"),
    outline=_outline,
    declared_names=_declared_names,
    calls=_calls,
    import_support=import_support,
    case_support=case_support,
    accessor_names=accessor_names,
    runner_takes_options=True,
    is_called_through_bindings=True,
    keywords=("false", "fun", "null", "super", "this", "true", "val", "var"),
    receivers=("this",),
    visibility_words=("public", "protected", "private", "internal"),
    member_separators=(".", "::", "#"),
    manifests=(r".*\.gradle\.kts",),
)
