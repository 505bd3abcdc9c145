"""Remembering which findings a reader could not settle, so that nobody pays for them again.

It is kept with the caches: losing it costs another question, and nothing else.
"""

from typing import NamedTuple

from stilltrue.checkout import Tree
from stilltrue.settling.cases import USUAL_CHARACTERS, WIDER_CHARACTERS

_BUDGETS = (USUAL_CHARACTERS, WIDER_CHARACTERS)


class _Tried(NamedTuple):
    token: str
    unsure: int = 0
    refused: int = 0


class Tries:
    """The tries so far in one checkout. Those on a finding lapse when it or its code changes."""

    def __init__(self, tree: Tree, *, dry_run: bool = False) -> None:
        self._cache = tree.cache("settling-tries-1")
        self._by_id = {id: _Tried(*each) for id, each in (self._cache.load() or {}).items()}
        self._dry_run = dry_run

    def __contains__(self, id: str) -> bool:
        return id in self._by_id

    def are_over(self, id: str, token: str) -> bool:
        return self._of(id, token).unsure >= len(_BUDGETS)

    def budgets(self, id: str, token: str) -> tuple[int, ...]:
        """Give the sizes of the cases so far. The last is that of the one to show now."""
        return _BUDGETS[: self._of(id, token).unsure + 1]

    def refusals(self, id: str) -> int:
        return self._by_id[id].refused if id in self._by_id else 0

    def note_unsure(self, id: str, token: str) -> None:
        tried = self._of(id, token)
        self._keep(id, tried._replace(unsure=tried.unsure + 1))

    def note_refusal(self, id: str, token: str) -> None:
        tried = self._of(id, token)
        self._keep(id, tried._replace(refused=tried.refused + 1))

    def _of(self, id: str, token: str) -> _Tried:
        tried = self._by_id.get(id)
        return tried if tried and tried.token == token else _Tried(token)

    def _keep(self, id: str, tried: _Tried) -> None:
        self._by_id[id] = tried
        if not self._dry_run:
            self._cache.save({id: tuple(each) for id, each in self._by_id.items()})
