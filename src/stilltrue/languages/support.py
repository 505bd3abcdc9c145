"""Finding the import support for a file, and loading it when it is first needed."""

from collections.abc import Callable
from functools import cache

from stilltrue.languages.imports import ImportSupport
from stilltrue.languages.registry import language_of


def support_of(path: str) -> ImportSupport | None:
    """Return the import support for a file's language, or None if there is none."""
    language = language_of(path, embedded=True)
    if language is None or language.import_support is None:
        return None
    return _loaded(language.import_support)


def is_found_by_declarations(path: str) -> bool:
    """Return whether others import a file by what it declares, and not by its path."""
    support = support_of(path)
    return support is not None and support.declarations is not None


@cache
def _loaded(load: Callable[[], ImportSupport]) -> ImportSupport:
    return load()
