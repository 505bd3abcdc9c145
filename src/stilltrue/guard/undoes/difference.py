"""What an edit did to some code, in terms that layout and comments do not affect."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple, Self

from stilltrue.languages.outline import END, Definition

Phrase = tuple[str, str, str]
"""Three tokens in a row. One alone, such as `<`, is found all over a function."""


class Difference(NamedTuple):
    """The phrases that some code gained, and those that it lost."""

    gained: Counter[Phrase]
    lost: Counter[Phrase]

    @classmethod
    def between(cls, olds: Sequence[Definition], news: Sequence[Definition]) -> Self:
        """Compare two versions. If they have the same statements, compare the order of those."""
        old, new = _phrases(olds), _phrases(news)
        if old == new:
            old, new = _neighbours(olds), _neighbours(news)
        return cls(new - old, old - new)

    @property
    def size(self) -> int:
        return self.gained.total() + self.lost.total()

    def reversed_by(self, later: "Difference") -> "Difference":
        """Return the part of this difference that a later one takes back."""
        return Difference(self.gained & later.lost, self.lost & later.gained)


class Repair(NamedTuple):
    """What a fix did to one file."""

    difference: Difference
    is_in_definitions: bool
    """Whether it edited functions or constants. The helpers and imports that it added for them
    are then left out, since one who removes a workaround often leaves those behind."""
    earlier_tokens: set[str]


def outermost(definitions: list[Definition]) -> list[Definition]:
    """Leave out those that are inside another, whose tokens would count twice."""
    names = {each.name for each in definitions}
    return [each for each in definitions if each.owner not in names]


def is_reordering(old: Definition, new: Definition) -> bool:
    """Return whether two versions that differ have the same statements."""
    return _phrases([old]) == _phrases([new])


def is_mostly_in(new: Definition, old: Definition) -> bool:
    """Return whether a new definition is an old one, less some code and under another name."""
    then, now = _phrases([old]), _phrases([new])
    return (then & now).total() >= max(0.75 * now.total(), 0.5 * then.total())


def _neighbours(definitions: Iterable[Definition]) -> Counter[Phrase]:
    """Make a phrase of each statement and the next, but not of a file's, whose order is style."""
    phrases: Counter[Phrase] = Counter()
    for definition in (each for each in definitions if each.kind != "file"):
        runs = groupby(definition.tokens, key=END.__eq__)
        statements: list[str] = []
        for statement in (" ".join(tokens) for is_end, tokens in runs if not is_end):
            # Every block ends alike, so its closing brace goes with its last statement.
            is_brace = statements and not any(map(str.isalnum, statement))
            statements.append(statements.pop() + statement if is_brace else statement)
        phrases.update((first, END, second) for first, second in pairwise(statements))
    return phrases


def _phrases(definitions: Iterable[Definition]) -> Counter[Phrase]:
    """No phrase spans two statements, so a change next to a fix does not hide the fix."""
    phrases: Counter[Phrase] = Counter()
    for definition in definitions:
        tokens = [END, *definition.tokens, END]
        triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
        phrases.update(each for each in triples if each[1] != END)
    return phrases
