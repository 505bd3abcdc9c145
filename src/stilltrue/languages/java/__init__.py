"""Java."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.jvm import accessor_names, case_support, import_support
from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.outline import Outline
    from stilltrue.languages.parsing.calls import Calls


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.java.outline import JavaOutline

    return JavaOutline(path, text)


def _calls(outline: "Outline", path: str) -> "Calls":
    from stilltrue.languages.java.calls import JavaCalls

    return JavaCalls(outline, path)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.java.names import declared_names

    return declared_names(text)


LANGUAGE = Language(
    name="java",
    family="jvm",
    extensions=("java",),
    outline=_outline,
    declared_names=_declared_names,
    calls=_calls,
    import_support=import_support,
    case_support=case_support,
    accessor_names=accessor_names,
    runner_takes_options=True,
    is_called_through_bindings=True,
    package_markers=("pom.xml", "build.gradle", "build.gradle.kts"),
    keywords=("false", "new", "null", "super", "this", "true", "void"),
    receivers=("this",),
    visibility_words=("public", "protected", "private", "final"),
    member_separators=(".", "::", "#"),
    configuration_as_code=(r"(?:module|package)-info\.java",),
    package_files=(r"pom\.xml",),
)
