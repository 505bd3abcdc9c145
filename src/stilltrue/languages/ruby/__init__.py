"""Ruby."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.outline import Outline
    from stilltrue.languages.parsing.calls import Calls


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.ruby.outline import RubyOutline

    return RubyOutline(path, text)


def _calls(outline: "Outline", path: str) -> "Calls":
    from stilltrue.languages.ruby.calls import RubyCalls

    return RubyCalls(outline, path)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.ruby.names import declared_names

    return declared_names(text)


def import_support() -> "ImportSupport":
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.ruby import requires, resolver, testing

    return ImportSupport(
        requires.scan, resolver.RubyResolver, testing.is_test, requires.declarations
    )


def _case_support() -> "CaseSupport":
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.engine.cases import find_cases

    return CaseSupport(
        find_cases,
        r"\W.*|to_\w+|each|call|hash|eql\?|inspect|method_missing",
        comments=r"(?<!\S)#(?!\{).*+",
    )


LANGUAGE = Language(
    name="ruby",
    family="ruby",
    extensions=("rb", "rake", "gemspec"),
    outline=_outline,
    declared_names=_declared_names,
    calls=_calls,
    import_support=import_support,
    case_support=_case_support,
    resolves_bare_names=True,
    package_markers=("Gemfile",),
    configuration_as_code=(r".+\.gemspec",),
    keywords=("false", "new", "nil", "self", "super", "true"),
    receivers=("self",),
    visibility_words=("public", "protected", "private"),
    member_separators=(".", "::", "#"),
    name_suffixes=("?", "!", "="),
    open_types=True,
    extension_keywords=("class", "module"),
)
