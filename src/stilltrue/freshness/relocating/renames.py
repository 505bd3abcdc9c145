"""Which of a file's definitions are an anchored one under another name, or in another class.

An anchor keeps only a hash of its tokens. So a candidate is tested by putting the old name back
into it, and hashing the result.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from stilltrue.freshness.stored.anchor import Anchor
from stilltrue.languages.outline import Definition, Outline, fingerprint

_ANY_NAME = ""
"""Stands for a definition's name among its tokens. No real token is empty."""
_SHORTEST_TELLING = 7
"""A shorter word may be a keyword with another spelling, as `unless` and `array` are."""


def identical_siblings(anchor: Anchor, definition: Definition) -> list[str]:
    """Name the definitions beside a newly anchored one that would later pass for its rename."""
    if not anchor.symbol:
        return []
    word = max(telling_words(definition), key=len, default="")
    return [
        each.name
        for each in definition.outline.definitions.values()
        if _is_candidate(anchor, each)
        and any(word in line for line in each.lines)  # which spares making most of their tokens
        and len(each.tokens) == len(definition.tokens)
        and definition.tokens in _with_old_names(anchor, each)
    ]


def telling_words(definition: Definition) -> list[str]:
    """List the long names that any copy of a definition must spell too."""
    own, text = definition.name.split("."), "\n".join(definition.lines)
    words = (it for it in dict.fromkeys(definition.tokens) if len(it) >= _SHORTEST_TELLING)
    return [it for it in words if it.isidentifier() and it not in own and it in text]


def is_rename(anchor: Anchor, definition: Definition) -> bool:
    """Return whether a definition is the anchored one, with no change but to its name."""
    return anchor.fingerprint in map(fingerprint, _with_old_names(anchor, definition))


class RenameIndex:
    """One file's definitions, arranged so that finding a rename need not hash each of them."""

    def __init__(self, outline: Outline) -> None:
        self._definitions = list(outline.definitions.values())
        self._position = {each: position for position, each in enumerate(self._definitions)}
        self._by_shape: dict[tuple[str, ...], list[Definition]] = defaultdict(list)
        self._by_token: dict[str, list[Definition]] = defaultdict(list)
        self._shift = 0
        """How many lines below its anchor the last rename was found."""
        for each in self._definitions:
            for shape in _replaced(each.tokens, each.short_name, _ANY_NAME):
                self._by_shape[tuple(shape)].append(each)
            for token in set(each.tokens):
                self._by_token[token].append(each)
        self._by_line = sorted(self._definitions, key=_first_line)

    def renames_of(self, anchor: Anchor) -> list[Definition]:
        """Return every definition that may be the anchored one renamed, in the file's order."""
        tokens = self._anchored_tokens(anchor) if anchor.symbol else None
        if tokens is None:
            return []
        # A rename has the anchored shape, unless the old name is still somewhere in it.
        old_name = anchor.symbol.rpartition(".")[2]
        shape = tuple(_ANY_NAME if token == old_name else token for token in tokens)
        likely = {*self._by_shape.get(shape, ()), *self._by_token.get(old_name, ())}
        return [
            each
            for each in sorted(likely, key=self._position.__getitem__)
            if _is_candidate(anchor, each) and tokens in _with_old_names(anchor, each)
        ]

    def _anchored_tokens(self, anchor: Anchor) -> list[str] | None:
        """Recover the anchored tokens from any one rename. It is most likely near its old line."""
        old_line = anchor.lines[0] if anchor.lines else 0
        for each in self._nearest_first(old_line + self._shift):
            if not _is_candidate(anchor, each):
                continue
            for tokens in _with_old_names(anchor, each):
                if fingerprint(tokens) == anchor.fingerprint:
                    self._shift = _first_line(each) - old_line
                    return tokens
        return None

    def _nearest_first(self, line: int) -> Iterator[Definition]:
        count = len(self._by_line)
        start = bisect_left(self._by_line, line, key=_first_line)
        for distance in range(max(start, count - start)):
            for position in (start + distance, start - distance - 1):
                if 0 <= position < count:
                    yield self._by_line[position]


def _first_line(definition: Definition) -> int:
    return definition.extent[0]


def _is_candidate(anchor: Anchor, definition: Definition) -> bool:
    return definition.kind == anchor.kind and definition.name != anchor.symbol


def _with_old_names(anchor: Anchor, definition: Definition) -> Iterator[list[str]]:
    """Yield what a definition's tokens were before, for each way of renaming it."""
    old_owner, _, old_name = anchor.symbol.rpartition(".")
    tokens = definition.tokens
    yield from _replaced(tokens, definition.short_name, old_name)
    if definition.short_name == old_name and old_name in tokens:
        yield [old_owner if token == definition.owner else token for token in tokens]


def _replaced(tokens: Sequence[str], name: str, replacement: str) -> Iterable[list[str]]:
    """Yield the tokens with `name` replaced where it is declared, and then everywhere."""
    if name not in tokens:
        return
    once = list(tokens)
    once[once.index(name)] = replacement
    yield once
    if name in once:
        yield [replacement if token == name else token for token in tokens]
