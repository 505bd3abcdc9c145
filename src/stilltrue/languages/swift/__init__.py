"""Swift."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.outline import Outline
    from stilltrue.languages.parsing.calls import Calls


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.swift.outline import SwiftOutline

    return SwiftOutline(path, text)


def _calls(outline: "Outline", path: str) -> "Calls":
    from stilltrue.languages.swift.calls import SwiftCalls

    return SwiftCalls(outline, path)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.swift.names import declared_names

    return declared_names(text)


def import_support() -> "ImportSupport":
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.swift import scanner
    from stilltrue.languages.swift.resolver import SwiftResolver

    return ImportSupport(scanner.scan, SwiftResolver, scanner.is_test, scanner.declarations)


def _case_support() -> "CaseSupport":
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.engine.cases import find_cases

    return CaseSupport(find_cases, r"description|hash|encode|deinit|subscript|\W+")


LANGUAGE = Language(
    name="swift",
    family="swift",
    extensions=("swift",),
    outline=_outline,
    declared_names=_declared_names,
    calls=_calls,
    import_support=import_support,
    case_support=_case_support,
    resolves_bare_names=True,
    runner_takes_options=True,
    package_markers=("Package.swift",),
    manifests=(r"Package(?:@swift-[\d.]+)?\.swift",),
    keywords=("Self", "false", "func", "let", "nil", "self", "super", "true", "var"),
    receivers=("self", "Self"),
    visibility_words=("public", "private", "fileprivate", "internal", "final"),
    has_directives=True,
    member_separators=(".", "::", "#"),
    open_types=True,
    extension_keywords=("extension",),
)
