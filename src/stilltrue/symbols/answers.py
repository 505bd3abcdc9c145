"""What following a name asks of one file. The answers are kept after its syntax tree is dropped.

They are far smaller than the tree, and a large project's names lead to more files than stay parsed.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar, TypeVarTuple

from stilltrue.languages.outline import Binding, Kind, Outline
from stilltrue.languages.usage import Trail, Usage

Answered = dict[Hashable, Any]
"""The answers for one version of a file, by question."""

_Answer = TypeVar("_Answer")
_Arguments = TypeVarTuple("_Arguments")


class FileAnswers:
    """Answers as a file's `Usage` and `Outline` do, and parses only for a new question."""

    def __init__(self, answered: Answered, parse: Callable[[], Outline]) -> None:
        self._answered = answered
        self._parse = parse
        self._outline: Outline | None = None

    @property
    def outline(self) -> Outline:
        self._outline = self._outline or self._parse()
        return self._outline

    def to(
        self, question: Callable[[Outline, *_Arguments], _Answer], *arguments: *_Arguments
    ) -> _Answer:
        """Return the answer to a question, which must read nothing but its arguments.

        A question is known by its code, so a lambda will do. The answer must hold no syntax tree.
        """
        key = question.__code__, *arguments
        if key not in self._answered:
            self._answered[key] = question(self.outline, *arguments)
        answer: _Answer = self._answered[key]
        return answer

    @property
    def language(self) -> type[Usage]:
        return self.to(lambda it: type(it.usage))

    @property
    def defined(self) -> dict[str, Kind]:
        """The kind of each definition. Unlike `kind`, it knows no fields."""
        return self.to(lambda it: {name: each.kind for name, each in it.definitions.items()})

    @property
    def wildcards(self) -> list[str]:
        return self.to(lambda it: it.wildcards)

    @property
    def namespaces(self) -> set[str]:
        return self.to(lambda it: it.namespaces)

    def imported(self, name: str) -> Sequence[Binding]:
        return self.to(lambda it, name: it.usage.imported(name), name)

    def kind(self, key: str) -> Kind | None:
        return self.to(lambda it, key: it.usage.kind(key), key)

    def value(self, key: str) -> Sequence[Trail]:
        return self.to(lambda it, key: it.usage.value(key), key)

    def result(self, key: str) -> Sequence[Trail]:
        return self.to(lambda it, key: it.usage.result(key), key)

    def bases(self, key: str) -> Sequence[Trail]:
        return self.to(lambda it, key: it.usage.bases(key), key)

    def required_members(self, key: str) -> Sequence[str] | None:
        return self.to(lambda it, key: it.usage.required_members(key), key)

    def is_only_assigned(self, key: str) -> bool:
        return self.to(lambda it, key: it.usage.is_only_assigned(key), key)
