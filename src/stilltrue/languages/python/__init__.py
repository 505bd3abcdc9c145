"""Python."""

import keyword
from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.outline import Outline


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.python.outline import PythonOutline

    return PythonOutline(path, text)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.python.names import declared_names

    return declared_names(text)


def _import_support() -> "ImportSupport":
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.python import resolver, scanner, testing

    return ImportSupport(scanner.scan, resolver.PythonResolver, testing.is_test)


LANGUAGE = Language(
    name="python",
    family="python",
    extensions=("py", "pyi"),
    outline=_outline,
    declared_names=_declared_names,
    import_support=_import_support,
    keywords=(*keyword.kwlist, "super"),
    receivers=("self", "cls"),
    member_separators=(".", "::", "#"),
    root_markers=("pyproject.toml", "setup.py"),
    configuration_as_code=(r"setup\.py",),
)
