"""Reading a file with whichever language it is written in."""

from stilltrue.languages import language_of
from stilltrue.languages.outline import Outline


def outline_of(path: str, text: str) -> Outline:
    """Parse `text`. This is what loads tree-sitter."""
    if (language := language_of(path)) is None:
        return Outline(path, text)
    return language.outline(path, text)


def declared_names(path: str, text: str) -> set[str]:
    """A quick guess, without parsing, at the top-level names and `.method` names defined."""
    if (language := language_of(path)) is None:
        return set()
    return set(language.declared_names(f"\n{text}"))
