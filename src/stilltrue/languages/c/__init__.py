"""C and C++, which are one language here because they share their headers."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.outline import Outline
    from stilltrue.languages.parsing.calls import Calls


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.c.outline import COutline

    return COutline(path, text)


def _calls(outline: "Outline", path: str) -> "Calls":
    from stilltrue.languages.c.calls import CCalls

    return CCalls(outline, path)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.c.names import declared_names

    return declared_names(text)


def _import_support() -> "ImportSupport":
    from stilltrue.languages.c import includes, resolver, testing
    from stilltrue.languages.imports import ImportSupport

    return ImportSupport(includes.scan, resolver.CResolver, testing.is_test, includes.declarations)


def _case_support() -> "CaseSupport":
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.engine.cases import find_cases

    return CaseSupport(find_cases, r"operator\W.*|~\w+")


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
    calls=_calls,
    import_support=_import_support,
    case_support=_case_support,
    resolves_bare_names=True,
    is_called_through_bindings=True,
    keywords=("NULL", "const", "false", "new", "nullptr", "this", "true", "void"),
    receivers=("this",),
    has_directives=True,
    has_headers=True,
    member_separators=(".", "::", "#", "->"),
    name_prefixes=("~",),
    open_types=True,
)
