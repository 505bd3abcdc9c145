"""PHP."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.outline import Outline
    from stilltrue.languages.parsing.calls import Calls


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.php.outline import PhpOutline

    return PhpOutline(path, text)


def _calls(outline: "Outline", path: str) -> "Calls":
    from stilltrue.languages.php.calls import PhpCalls

    return PhpCalls(outline, path)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.php.names import declared_names

    return declared_names(text)


def import_support() -> "ImportSupport":
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.php import scanner
    from stilltrue.languages.php.resolver import PhpResolver

    return ImportSupport(scanner.scan, PhpResolver, scanner.is_test, scanner.declarations)


def _case_support() -> "CaseSupport":
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.engine.cases import find_cases

    return CaseSupport(find_cases, r"__\w+|jsonSerialize|getIterator|count|offset\w+")


LANGUAGE = Language(
    name="php",
    family="php",
    extensions=("php",),
    outline=_outline,
    declared_names=_declared_names,
    calls=_calls,
    import_support=import_support,
    case_support=_case_support,
    resolves_bare_names=True,
    package_markers=("composer.json",),
    keywords=("false", "function", "new", "null", "self", "this", "true"),
    receivers=("$this", "this", "self", "static"),
    visibility_words=("public", "protected", "private", "final"),
    member_separators=(".", "::", "#", "->", "\\"),
    name_prefixes=("$",),
    package_files=(r"composer\.json",),
)
