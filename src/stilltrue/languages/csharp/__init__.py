"""C#."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.outline import Outline
    from stilltrue.languages.parsing.calls import Calls


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.csharp.outline import CSharpOutline

    return CSharpOutline(path, text)


def _calls(outline: "Outline", path: str) -> "Calls":
    from stilltrue.languages.csharp.calls import CSharpCalls

    return CSharpCalls(outline, path)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.csharp.names import declared_names

    return declared_names(text)


def import_support() -> "ImportSupport":
    from stilltrue.languages.csharp import scanner
    from stilltrue.languages.csharp.resolver import CSharpResolver
    from stilltrue.languages.imports import ImportSupport

    return ImportSupport(scanner.scan, CSharpResolver, scanner.is_test, scanner.declarations)


def _case_support() -> "CaseSupport":
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.engine.cases import find_cases

    return CaseSupport(
        find_cases, r"ToString|Equals|GetHashCode|Dispose\w*|GetEnumerator|operator.*"
    )


LANGUAGE = Language(
    name="csharp",
    family="csharp",
    extensions=("cs",),
    outline=_outline,
    declared_names=_declared_names,
    calls=_calls,
    import_support=import_support,
    case_support=_case_support,
    resolves_bare_names=True,
    runner_takes_options=True,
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
