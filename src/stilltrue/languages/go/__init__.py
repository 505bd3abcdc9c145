"""Go."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.outline import Outline
    from stilltrue.languages.parsing.calls import Calls


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.go.outline import GoOutline

    return GoOutline(path, text)


def _calls(outline: "Outline", path: str) -> "Calls":
    from stilltrue.languages.go.calls import GoCalls

    return GoCalls(outline, path)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.go.names import declared_names

    return declared_names(text)


def _case_support() -> "CaseSupport":
    from stilltrue.languages.go.cases import SUPPORT

    return SUPPORT


def _import_support() -> "ImportSupport":
    from stilltrue.languages.go import resolver, scanner, testing
    from stilltrue.languages.imports import ImportSupport

    return ImportSupport(scanner.scan, resolver.GoResolver, testing.is_test)


def _deciding_files(importer: str, name: str, file: str) -> Iterator[str]:
    folder = importer
    while folder:  # a `replace` or a `use` in any folder above may lead an import elsewhere
        folder = folder[: folder.rfind("/", 0, -1) + 1]
        yield from (f"{folder}go.mod", f"{folder}go.work")


LANGUAGE = Language(
    name="go",
    family="go",
    extensions=("go",),
    outline=_outline,
    declared_names=_declared_names,
    calls=_calls,
    import_support=_import_support,
    package_markers=("go.mod",),
    case_support=_case_support,
    keywords=("const", "false", "func", "new", "nil", "true", "var"),
    member_separators=(".", "::", "#"),
    shares_folder=True,
    deciding_files=_deciding_files,
    root_markers=("go.work", "go.mod"),
)
