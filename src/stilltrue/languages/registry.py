"""The list of languages that stilltrue reads, and which of them a file is written in."""

from collections.abc import Iterable

from stilltrue.languages import (
    c,
    csharp,
    go,
    java,
    kotlin,
    php,
    python,
    ruby,
    rust,
    swift,
    typescript,
)
from stilltrue.languages.spec import Language

LANGUAGES: tuple[Language, ...] = (
    python.LANGUAGE,
    typescript.LANGUAGE,
    go.LANGUAGE,
    rust.LANGUAGE,
    java.LANGUAGE,
    kotlin.LANGUAGE,
    csharp.LANGUAGE,
    ruby.LANGUAGE,
    php.LANGUAGE,
    c.LANGUAGE,
    swift.LANGUAGE,
)

ROOT_MARKERS = tuple(name for language in LANGUAGES for name in language.root_markers)

_BY_EXTENSION = {
    extension: language
    for language in LANGUAGES
    for extension in language.extensions + language.embedded_in
}
_SCANNED_ENDINGS = tuple(
    f".{extension}" for extension, language in _BY_EXTENSION.items() if language.import_support
)


def language_of(path: str, *, embedded: bool = False) -> Language | None:
    """Return the language that a file is written in or, with `embedded`, holds some code in."""
    _, dot, extension = path.rpartition(".")
    language = _BY_EXTENSION.get(extension) if dot else None
    return language if language and (embedded or extension in language.extensions) else None


def family_of(path: str) -> str | None:
    """Return the family of the language that a file is written in or holds some code in."""
    language = language_of(path, embedded=True)
    return language.family if language else None


def one_of_each_extension(paths: Iterable[str]) -> list[str]:
    """Return enough of `paths` to stand for all their languages."""
    return [*{path.rpartition(".")[2]: path for path in paths}.values()]


def source_files(paths: Iterable[str]) -> list[str]:
    """Return those of `paths` whose imports can be read."""
    return [path for path in paths if path.endswith(_SCANNED_ENDINGS)]
