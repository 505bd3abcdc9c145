"""Rust."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.outline import Outline
    from stilltrue.languages.parsing.calls import Calls


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.rust.outline import RustOutline

    return RustOutline(path, text)


def _calls(outline: "Outline", path: str) -> "Calls":
    from stilltrue.languages.rust.calls import RustCalls

    return RustCalls(outline, path)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.rust.names import declared_names

    return declared_names(text)


def _case_support() -> "CaseSupport":
    from stilltrue.languages.rust.cases import SUPPORT

    return SUPPORT


def _import_support() -> "ImportSupport":
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.rust import resolver, scanner, testing

    return ImportSupport(scanner.scan, resolver.RustResolver, testing.is_test, scanner.declarations)


LANGUAGE = Language(
    name="rust",
    family="rust",
    extensions=("rs",),
    outline=_outline,
    declared_names=_declared_names,
    calls=_calls,
    import_support=_import_support,
    case_support=_case_support,
    runner_takes_options=True,
    is_called_through_bindings=True,
    package_markers=("Cargo.toml",),
    keywords=("Self", "crate", "false", "fn", "impl", "let", "mut", "self", "super", "true"),
    receivers=("self", "Self"),
    visibility_words=("pub", "pub ( crate )", "pub ( super )"),
    member_separators=(".", "::", "#"),
    open_types=True,
    extension_keywords=("impl",),
    package_files=(r"Cargo\.toml",),
)
