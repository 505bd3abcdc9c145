"""Python."""

import keyword
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.outline import Outline
    from stilltrue.languages.parsing.calls import Calls


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.python.outline import PythonOutline

    return PythonOutline(path, text)


def _calls(outline: "Outline", path: str) -> "Calls":
    from stilltrue.languages.python.calls import PythonCalls

    return PythonCalls(outline, path)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.python.names import declared_names

    return declared_names(text)


def _case_support() -> "CaseSupport":
    from stilltrue.languages.python.cases import SUPPORT

    return SUPPORT


def _import_support() -> "ImportSupport":
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.python import resolver, scanner, testing

    return ImportSupport(scanner.scan, resolver.PythonResolver, testing.is_test)


def _deciding_files(importer: str, name: str, file: str) -> Iterator[str]:
    if file:  # a package comes before a module of the same name
        yield f"{file.rpartition('.')[0]}/__init__.py"
    if top := name.partition(".")[0]:
        yield from (f"{top}.py", f"{importer[: importer.rfind('/') + 1]}{top}.py")


LANGUAGE = Language(
    name="python",
    family="python",
    extensions=("py", "pyi"),
    outline=_outline,
    declared_names=_declared_names,
    calls=_calls,
    import_support=_import_support,
    package_markers=("pyproject.toml", "setup.py", "setup.cfg", "manage.py"),
    case_support=_case_support,
    keywords=(*keyword.kwlist, "super"),
    receivers=("self", "cls"),
    member_separators=(".", "::", "#"),
    deciding_files=_deciding_files,
    index_files=("__init__",),
    root_markers=("pyproject.toml", "setup.py"),
    configuration_as_code=(r"setup\.py",),
)
