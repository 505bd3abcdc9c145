"""A call graph made from names alone. Each step has a cost, which grows with the doubt about it."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import NamedTuple

from stilltrue.import_graph.ranking.blocks import Block, FileBlocks

W = dict(
    step=1.0,
    uncalled=1.0,
    unimported=1.5,
    amb=1.0,
    bare=2.5,
    stranger=0.5,
    implicit=2.0,
    dynamic=5.0,
    ctor=0.2,
    far=12.0,
    depth=0.0, prefix=99, suffix=99,
)


class Route(NamedTuple):
    """The cheapest way from a block to a definition."""

    cost: float
    next: Block | None


class CallGraph:
    """Which blocks of some files may run which."""

    def __init__(self, files: Mapping[str, FileBlocks], tests: set[str]) -> None:
        self._files = files
        self._tests = tests
        self._naming: dict[str, list[Block]] = defaultdict(list)
        self._named: dict[str, list[Block]] = defaultdict(list)
        self._subclasses: dict[str, list[str]] = defaultdict(list)
        self._callers: dict[Block, list[tuple[Block, float]]] = {}
        self._aliases: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for path, file in files.items():
            for block in (*file.definitions.values(), *file.cases):
                for name in block.names:
                    self._naming[name].append(block)
            for block in file.definitions.values():
                self._named[block.short_name].append(block)
                for base in block.bases:
                    self._subclasses[base].append(block.short_name)
            for name, alias in file.imported.items():
                if name != alias:
                    self._aliases[name].append((path, alias))

    def routes_to(self, targets: Iterable[Block]) -> dict[Block, Route]:
        """Return the cheapest route from each block that has one, cheapest first."""
        routes: dict[Block, Route] = {}
        order = count()
        pending: list[tuple[float, int, Block, Block | None]]
        pending = [(0.0, next(order), target, None) for target in targets]
        while pending:
            cost, _, block, callee = heapq.heappop(pending)
            if block in routes:
                continue
            routes[block] = Route(cost, callee)
            if block.kind in ("case", "file"):
                continue
            if block not in self._callers:
                self._callers[block] = [(c, s + W['depth']*(c.depths.get(block.short_name,0) if not c.case else 0)) for c, s in self._find_callers(block)]
            for caller, step in self._callers[block]:
                if caller not in routes and cost + step < W["far"]:
                    heapq.heappush(pending, (cost + step, next(order), caller, block))
        return routes

    def owner_of(self, block: Block) -> Block | None:
        """Return the type that a member belongs to, which another file may declare."""
        if not block.owner:
            return None
        namesakes = self._named.get(block.owner.rpartition(".")[2], ())
        elsewhere = next((each for each in namesakes if each.kind == "class"), None)
        return self._files[block.path].definitions.get(block.owner, elsewhere)

    def _find_callers(self, block: Block) -> Iterator[tuple[Block, float]]:
        if block.owner:
            return self._callers_of_member(block)
        return self._callers_of_top_level(block)

    def _callers_of_top_level(self, block: Block) -> Iterator[tuple[Block, float]]:
        name = block.short_name
        rivals = [each for each in self._named[name] if each.path not in self._tests]
        doubt = W["amb"] * math.log(max(1, len(rivals)))
        for caller in self._naming.get(name, ()):
            file = self._files[caller.path]
            cost = W["step"]
            if name in caller.bases:
                cost = W["step"] / 2
            elif block.kind != "constant" and name not in caller.called and not caller.case:
                cost += W["uncalled"]
            if caller.path == block.path:
                yield caller, cost
            elif name in file.definitions:
                continue
            elif name in file.imported or (caller.case and block.path in self._tests):
                yield caller, cost
            elif name in caller.members or name in caller.called:
                yield caller, cost + doubt
            else:
                yield caller, cost + doubt + W["unimported"]
        for path, alias in self._aliases.get(name, ()):
            yield from ((it, W["step"]) for it in self._naming.get(alias, ()) if it.path == path)

    def _callers_of_member(self, block: Block) -> Iterator[tuple[Block, float]]:
        name, file = block.short_name, self._files[block.path]
        owner_name = block.owner.rpartition(".")[2]
        is_constructor = name in (file.constructor, owner_name)
        is_implicit = re.fullmatch(file.implicit_methods, name)
        if owner := self.owner_of(block):
            yield (
                owner,
                W["ctor"] if is_constructor else W["implicit"] if is_implicit else W["dynamic"],
            )
        if is_constructor:
            return
        pre, _, suf = name.partition("_")
        if pre and suf and (pre + "_") in self._naming:
            for c in self._naming[pre + "_"]: yield c, W["prefix"]
            for c in self._named.get(suf, ()):
                if c.kind == "class": yield c, W["suffix"]
        kin = self._descendants(owner_name)
        doubt = W["stranger"] + W["amb"] * math.log(len(self._named[name]))
        for caller in self._naming.get(name, ()):
            is_kin = caller.owner.rpartition(".")[2] in kin or not kin.isdisjoint(caller.names)
            cost = W["step"] if is_kin else W["step"] + doubt
            if name in caller.members:
                yield caller, cost
            elif caller.short_name != name:
                yield caller, cost + (0 if is_kin and name in caller.called else W["bare"])

    def _descendants(self, name: str) -> set[str]:
        """The names of a class and of all that inherit from it."""
        found, pending = {name}, [name]
        while pending:
            new = set(self._subclasses.get(pending.pop(), ())) - found
            found |= new
            pending += new
        return found
