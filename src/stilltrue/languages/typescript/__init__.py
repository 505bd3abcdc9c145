"""TypeScript and JavaScript."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.outline import Outline


def _outline(path: str, text: str) -> "Outline":
    from stilltrue.languages.typescript.outline import TypeScriptOutline

    return TypeScriptOutline(path, text)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.typescript.names import declared_names

    return declared_names(text)


def _import_support() -> "ImportSupport":
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.typescript import resolver, scanner, testing

    return ImportSupport(scanner.scan, resolver.TypeScriptResolver, testing.is_test)


LANGUAGE = Language(
    name="typescript",
    family="typescript",
    extensions=("ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"),
    outline=_outline,
    declared_names=_declared_names,
    import_support=_import_support,
    embedded_in=("vue", "svelte", "astro"),
    keywords=("const", "false", "function", "let", "new", "null", "super", "true", "var"),
    receivers=("this",),
    member_separators=(".", "::", "#"),
    name_prefixes=("#",),
    export_keywords=("export",),
    root_markers=("package.json",),
    manifests=(r"package\.json", r"[jt]sconfig.*\.json"),
    configuration_as_code=(r".*\.conf(ig)?\.[cm]?[jt]s", r"\.\w+rc\.[cm]?[jt]s"),
)
