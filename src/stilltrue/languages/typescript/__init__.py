"""TypeScript and JavaScript."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from stilltrue.languages.spec import Language

if TYPE_CHECKING:
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.outline import Outline
    from stilltrue.languages.parsing.calls import Calls

_ALIAS_FILES = ("tsconfig.json", "tsconfig.base.json", "jsconfig.json", "package.json")


def _outline(path: str, text: str) -> "Outline":
    if path.rpartition(".")[2] in LANGUAGE.embedded_in:
        from stilltrue.languages.typescript.component import ComponentOutline

        return ComponentOutline(path, text)
    from stilltrue.languages.typescript.outline import TypeScriptOutline

    return TypeScriptOutline(path, text)


def _calls(outline: "Outline", path: str) -> "Calls":
    from stilltrue.languages.typescript.calls import TypeScriptCalls

    return TypeScriptCalls(outline, path)


def _declared_names(text: str) -> Iterable[str]:
    from stilltrue.languages.typescript.names import declared_names

    return declared_names(text)


def _case_support() -> "CaseSupport":
    from stilltrue.languages.typescript.cases import SUPPORT

    return SUPPORT


def _import_support() -> "ImportSupport":
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.typescript import resolver, scanner, testing

    return ImportSupport(
        scanner.scan,
        resolver.TypeScriptResolver,
        testing.is_test,
        configured_tests=lambda project: resolver.TypeScriptResolver(project).configured_tests(),
    )


def _deciding_files(importer: str, name: str, file: str) -> Iterator[str]:
    if not file:
        return
    stem = file.rpartition(".")[0].removesuffix("/index")
    rivals = [f"{stem}.{extension}" for extension in ("ts", "tsx", "js")]
    yield from rivals[: rivals.index(file)] if file in rivals else rivals
    folder = importer
    while folder and not name.startswith("."):  # an alias, which any folder above may define
        folder = folder[: folder.rfind("/", 0, -1) + 1]
        yield from (folder + manifest for manifest in _ALIAS_FILES)


LANGUAGE = Language(
    name="typescript",
    family="typescript",
    extensions=("ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"),
    outline=_outline,
    declared_names=_declared_names,
    calls=_calls,
    import_support=_import_support,
    package_markers=("package.json",),
    case_support=_case_support,
    embedded_in=("vue", "svelte", "astro"),
    keywords=("const", "false", "function", "let", "new", "null", "super", "true", "var"),
    receivers=("this",),
    member_separators=(".", "::", "#"),
    name_prefixes=("#", "$"),
    export_keywords=("export",),
    deciding_files=_deciding_files,
    index_files=("index", "mod", "public-api", "public_api"),
    root_markers=("package.json",),
    manifests=(r"package\.json", r"[jt]sconfig.*\.json"),
    configuration_as_code=(r".*\.conf(ig)?\.[cm]?[jt]s", r"\.\w+rc\.[cm]?[jt]s"),
)
