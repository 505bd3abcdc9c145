"""Names as a language's users write them. Inside stilltrue, their parts are joined by dots."""

import re
from collections.abc import Iterable, Sequence

from stilltrue.languages.registry import language_of
from stilltrue.languages.spec import Language
from stilltrue.symbols.index import SymbolIndex

_NO_PART_OF_A_NAME = re.compile(r"`|(?<!\boperator)\((?:\w++:)*+\)$")
"""The backticks around a keyword, and empty brackets or Swift's labels, as in `total(for:)`."""


class Spelling:
    """How names are written in one language, or in any of several."""

    def __init__(self, languages: Sequence[Language]) -> None:
        separators = {".", *(each for it in languages for each in it.member_separators)}
        self.receivers = {"super", *(word for it in languages for word in it.receivers)}
        self.keywords = {word for it in languages for word in (*it.keywords, *it.receivers)}
        self.prefixes = "".join(mark for it in languages for mark in it.name_prefixes)
        self.suffixes = "".join(mark for it in languages for mark in it.name_suffixes)
        # In `this.#retry`, the `#` starts a name and separates nothing.
        self._separator = re.compile(rf"(?!(?<![^.])#)(?:{_any_of(separators)})")
        part = rf"(?:{_any_of(self.prefixes)})?[^\W\d][\w$]*+"
        suffix = rf"(?:(?:{_any_of(self.suffixes)})(?![=~>]))?"  # not the start of `!=`
        self.pattern = rf"(?<![\w$]){part}(?:(?:{self._separator.pattern}){part})*+{suffix}"
        """A regular expression for one name with its owners, such as `Cart::total`."""

    @classmethod
    def around(cls, index: SymbolIndex, path: str) -> "Spelling":
        """Return the spelling of a file's language or, if it has none, of all in the tree."""
        language = language_of(path)
        return cls([language] if language else index.languages)

    def dotted(self, written: str) -> str:
        """Return `Cart.total` for `Cart::total`, `Cart#total` or `Cart::total()`."""
        dotted = self._separator.sub(".", _NO_PART_OF_A_NAME.sub("", written)).lstrip(".")
        return dotted if "#" in self.prefixes else dotted.lstrip("#")

    def without_marks(self, name: str) -> str:
        """Drop the marks around a dotted name's parts: `cart.save` for `$cart.save!`."""
        return ".".join(part.strip(self.prefixes + self.suffixes) for part in name.split("."))

    def is_keyword(self, name: str) -> bool:
        """Return whether a word can name no definition, in capitals too, as `NULL`."""
        return name in self.keywords or (name.isupper() and name.lower() in self.keywords)


def _any_of(marks: Iterable[str]) -> str:
    longest_first = sorted(set(marks), key=lambda mark: (-len(mark), mark))
    return "|".join(map(re.escape, longest_first))
