"""Reading a file with whichever language it is written in."""

from contextlib import nullcontext
from typing import TYPE_CHECKING

from stilltrue.languages.outline import Definition, Outline
from stilltrue.languages.parsing.garbage import collecting_once
from stilltrue.languages.parsing.preprocessor import directives_around
from stilltrue.languages.plain import PlainOutline
from stilltrue.languages.registry import language_of

if TYPE_CHECKING:
    from stilltrue.languages.parsing.calls import Calls

_LARGE_FILE_CHARACTERS = 100_000


def outline_of(path: str, text: str) -> Outline:
    """Parse `text`. This is what loads tree-sitter."""
    if (language := language_of(path)) is None:
        return PlainOutline(path, text)
    with collecting_once() if len(text) > _LARGE_FILE_CHARACTERS else nullcontext():
        return language.outline(path, text)


def code_outline_of(path: str, text: str) -> Outline:
    """Parse `text` as `outline_of` does, and also the script inside a file such as a `.vue`."""
    language = language_of(path, embedded=True)
    return language.outline(path, text) if language else PlainOutline(path, text)


def calls_of(path: str, outline: Outline) -> "Calls | None":
    """Return the reader of a file's signatures and calls, or None if it was not parsed as code."""
    language = language_of(path, embedded=True)
    if language is None or language.calls is None or outline.syntax_tree is None:
        return None
    return language.calls(outline, path)


def declared_names(path: str, text: str) -> set[str]:
    """Guess, without parsing, the top-level names and `.method` names that a file defines."""
    if (language := language_of(path)) is None:
        return set()
    return set(language.declared_names(f"\n{text}"))


def conditions_of(path: str, definition: Definition) -> list[str]:
    """Return the tokens of the conditions under which a definition exists."""
    outline, language = definition.outline, language_of(path)
    tokens = outline.semantics.conditions(definition)
    if language and language.has_directives and definition.name:
        for first_line, _ in definition.spans:
            tokens += directives_around(outline.lines, first_line)
    return tokens


def behaviour_of(path: str, definition: Definition) -> list[str]:
    """Return a definition's tokens without its annotations, casts and visibility."""
    language = language_of(path)
    words = language.visibility_words if language else ()
    modifiers = sorted((word.split() for word in words), key=len, reverse=True)
    tokens = definition.outline.semantics.behaviour(definition)
    kept, position = [], 0
    while position < len(tokens):
        found = (each for each in modifiers if tokens[position : position + len(each)] == each)
        if modifier := next(found, None):
            position += len(modifier)
        else:
            kept.append(tokens[position])
            position += 1
    return kept
