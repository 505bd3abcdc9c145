"""Routes from tests to a definition. A resolved call costs least, and a matching name more."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.import_graph.ranking.blocks import Block, FileBlocks
from stilltrue.import_graph.users import NearbyUses

CALL = 1.0
_INHERITANCE = 0.5
_DISPATCH_BY_NAME = 2.0
# From code that uses a class, to one of its methods that the code does not name:
_CONSTRUCTOR = 0.2
_IMPLICIT_METHOD = 2.0
_OTHER_METHOD = 5.0
# Added to a call:
_NOT_CALLED = 1.0
_RESOLVED_ELSEWHERE = 4.0
_UNKNOWN_RECEIVER = 0.5
_NO_RECEIVER = 2.5

_Steps = Iterator[tuple[Block, float]]


class Route(NamedTuple):
    """The cheapest way from a block to a definition, and the first step on it."""

    cost: float
    callee: Block | None


NO_ROUTE = Route(12.0, None)
"""A route that costs this much says no more than having none."""


class CallGraph:
    """Which blocks of some files may run which."""

    def __init__(self, graph: FileGraph, files: Mapping[str, FileBlocks], uses: NearbyUses) -> None:
        self._graph = graph
        self._files = files
        self._naming: dict[str, list[Block]] = defaultdict(list)
        self._named: dict[str, list[Block]] = defaultdict(list)
        self._subclasses: dict[str, list[str]] = defaultdict(list)
        self._callers: dict[tuple[Block, bool], list[tuple[Block, float]]] = {}
        self._uses = uses
        for file in files.values():
            for block in file.all():
                for name in block.names:
                    self._naming[name].append(block)
            for block in file.definitions.values():
                self._named[block.short_name].append(block)
                for base in block.bases:
                    self._subclasses[base].append(block.short_name)

    def routes_to(self, target: Block, searches: int) -> dict[Block, Route]:
        """Return the cheapest route from each block that has one, cheapest first.

        Resolving takes time, so it is done for the callers of only the nearest `searches` blocks.
        """
        routes: dict[Block, Route] = {}
        order = count()
        pending: list[tuple[float, int, Block, Block | None]] = [(0.0, next(order), target, None)]
        lowest: dict[Block, float] = {}
        while pending:
            cost, _, block, callee = heapq.heappop(pending)
            if block in routes:
                continue
            routes[block] = Route(cost, callee)
            if block.kind in ("case", "file"):
                continue
            searches -= 1
            for caller, step in self._callers_of(block, resolve=searches >= 0):
                if cost + step < lowest.get(caller, NO_ROUTE.cost):
                    lowest[caller] = cost + step
                    heapq.heappush(pending, (cost + step, next(order), caller, block))
        return routes

    def owner_of(self, block: Block) -> Block | None:
        """Return the type that a member belongs to, which another file may declare."""
        if not block.owner or block.kind == "case":
            return None
        namesakes = self._named[block.owner.rpartition(".")[2]]
        elsewhere = next((each for each in namesakes if each.kind == "class"), None)
        return self._files[block.path].definitions.get(block.owner, elsewhere)

    def _callers_of(self, block: Block, *, resolve: bool) -> list[tuple[Block, float]]:
        if (block, resolve) not in self._callers:
            named = self._naming_member(block) if block.owner else self._naming_top_level(block)
            self._callers[block, resolve] = [
                *(self._resolved(block, dict(named)) if resolve else named),
                *self._owner_step(block),
                *self._dispatchers_to(block),
            ]
        return self._callers[block, resolve]

    def _resolved(self, block: Block, by_name: dict[Block, float]) -> _Steps:
        """Yield a block's users. Code that only shares its name is kept, at a higher cost."""
        for use in self._uses.of(block.path, block.name):
            if use.kind in ("reference", "subclass") and use.path in self._files:
                for caller in self._files[use.path].at(use.line):
                    if use.certain:
                        yield caller, _cost_of_use(caller, block)
                    else:
                        yield caller, by_name.get(caller, CALL + _UNKNOWN_RECEIVER)
        yield from ((caller, cost + _RESOLVED_ELSEWHERE) for caller, cost in by_name.items())

    def _naming_top_level(self, block: Block) -> _Steps:
        name, tests = block.short_name, self._graph.tests
        namesakes = {it.path for it in self._named[name] if it.path not in tests} - {block.path}
        ambiguity = math.log(len(namesakes) + 1)
        for caller in self._naming[name]:
            cost = _cost_of_use(caller, block)
            if caller.path == block.path:
                yield caller, cost
            elif name in caller.members or name not in self._files[caller.path].definitions:
                yield caller, cost + ambiguity

    def _naming_member(self, block: Block) -> _Steps:
        if self._is_constructor(block):
            return
        name = block.short_name
        classes = self._with_subclasses(block.owner.rpartition(".")[2])
        ambiguity = math.log(len(self._named[name]) or 1)
        for caller in self._naming[name]:
            is_inside = caller.owner.rpartition(".")[2] in classes
            knows_class = is_inside or not classes.isdisjoint(caller.names)
            cost = CALL if knows_class else CALL + _UNKNOWN_RECEIVER + ambiguity
            if name in caller.members:
                yield caller, cost
            elif caller.short_name != name:  # or else it is only where a namesake is defined
                yield caller, cost if knows_class and name in caller.called else cost + _NO_RECEIVER

    def _owner_step(self, member: Block) -> _Steps:
        """Code that uses a class may run a method that it does not name."""
        if owner := self.owner_of(member):
            if self._is_constructor(member):
                yield owner, _CONSTRUCTOR
            else:
                is_implicit = self._files[member.path].implicit_methods.fullmatch(member.short_name)
                yield owner, _IMPLICIT_METHOD if is_implicit else _OTHER_METHOD

    def _is_constructor(self, member: Block) -> bool:
        names = self._files[member.path].constructor, member.owner.rpartition(".")[2]
        return member.short_name in names

    def _dispatchers_to(self, block: Block) -> _Steps:
        """For `visit_Call`, the code that spells `visit_` to complete it, and the class `Call`."""
        prefix, _, rest = block.short_name.partition("_")
        if prefix and rest and (dispatchers := self._naming[f"{prefix}_"]):
            yield from ((dispatcher, _DISPATCH_BY_NAME) for dispatcher in dispatchers)
            yield from ((each, CALL) for each in self._named[rest] if each.kind == "class")

    def _with_subclasses(self, name: str) -> set[str]:
        found, pending = {name}, [name]
        while pending:
            new = set(self._subclasses[pending.pop()]) - found
            found |= new
            pending += new
        return found


def _cost_of_use(caller: Block, used: Block) -> float:
    name = used.short_name
    if name in caller.bases:
        return _INHERITANCE
    # A case names its fixtures without a call, and so does any code a property or a constant.
    is_run = used.owner or used.kind == "constant" or caller.kind == "case"
    is_only_named = name in caller.names and name not in caller.called
    return CALL + _NOT_CALLED if is_only_named and not is_run else CALL
