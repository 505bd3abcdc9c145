"""The languages that stilltrue reads. Each has a folder here, loaded only when it is needed."""

from collections.abc import Iterable
from typing import NamedTuple


class Language(NamedTuple):
    name: str
    """The name of its folder."""
    extensions: tuple[str, ...]
    embedded_in: tuple[str, ...] = ()
    """The extensions of files that hold its code among other text. Only their imports are read."""
    fingerprint_version: int = 1
    """The number in its anchors' scheme. CONTRIBUTING.md says when it may change."""


LANGUAGES = (
    Language("python", ("py", "pyi")),
    Language(
        "typescript",
        ("ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"),
        embedded_in=("vue", "svelte", "astro"),
    ),
    Language("go", ("go",)),
)

_BY_EXTENSION = {
    extension: language
    for language in LANGUAGES
    for extension in language.extensions + language.embedded_in
}
_ENDINGS = tuple(f".{extension}" for extension in _BY_EXTENSION)


def language_of(path: str, *, embedded: bool = False) -> Language | None:
    """The language that a file is written in or, with `embedded`, holds some code in."""
    _, dot, extension = path.rpartition(".")
    language = _BY_EXTENSION.get(extension) if dot else None
    return language if language and (embedded or extension in language.extensions) else None


def source_files(paths: Iterable[str]) -> list[str]:
    """Those of `paths` that can hold imports."""
    return [path for path in paths if path.endswith(_ENDINGS)]
