"""A call graph made from names alone. Each step has a cost, which grows with the doubt about it."""

import heapq
import math
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import cache
from itertools import count
from typing import NamedTuple

from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.import_graph.ranking.blocks import Block, FileBlocks
from stilltrue.languages.reading import declared_names

CALL = 1.0
_INHERITANCE = 0.5
_DISPATCH_BY_NAME = 2.0
# From code that uses a class, to one of its methods that the code does not name:
_CONSTRUCTOR = 0.2
_IMPLICIT_METHOD = 2.0
_OTHER_METHOD = 5.0
# Added to a call:
_NOT_CALLED = 1.0
_NOT_IMPORTED = 1.5
_NAMESAKE_IMPORTED = 4.0
_UNKNOWN_RECEIVER = 0.5
_NO_RECEIVER = 2.5

_Steps = Iterator[tuple[Block, float]]


class Route(NamedTuple):
    """The cheapest way from a block to a definition, and the first step on it."""

    cost: float
    callee: Block | None


NO_ROUTE = Route(12.0, None)
"""A route that costs this much says no more than having none."""


class _ImportedName(NamedTuple):
    """The name that a file gives to something that it takes from a module."""

    path: str
    module: str
    name: str


class CallGraph:
    """Which blocks of some files may run which."""

    def __init__(self, graph: FileGraph, files: Mapping[str, FileBlocks]) -> None:
        self._graph = graph
        self._files = files
        self._naming: dict[str, list[Block]] = defaultdict(list)
        self._named: dict[str, list[Block]] = defaultdict(list)
        self._subclasses: dict[str, list[str]] = defaultdict(list)
        self._aliases: dict[str, list[_ImportedName]] = defaultdict(list)
        self._callers: dict[Block, list[tuple[Block, float]]] = {}
        self._module_files = cache(self._find_module_files)
        self._declared_names = cache(self._find_declared_names)
        for path, file in files.items():
            for block in file.all():
                for name in block.names:
                    self._naming[name].append(block)
            for block in file.definitions.values():
                self._named[block.short_name].append(block)
                for base in block.bases:
                    self._subclasses[base].append(block.short_name)
            for alias, bindings in file.imports.items():
                for module, names in bindings:
                    if names and names[-1] != alias:
                        self._aliases[names[-1]].append(_ImportedName(path, module, alias))

    def routes_to(self, target: Block) -> dict[Block, Route]:
        """Return the cheapest route from each block that has one, cheapest first."""
        routes: dict[Block, Route] = {}
        order = count()
        pending: list[tuple[float, int, Block, Block | None]] = [(0.0, next(order), target, None)]
        lowest: dict[Block, float] = {}
        while pending:
            cost, _, block, callee = heapq.heappop(pending)
            if block in routes:
                continue
            routes[block] = Route(cost, callee)
            for caller, step in self._callers_of(block):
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

    def _callers_of(self, block: Block) -> list[tuple[Block, float]]:
        if block.kind in ("case", "file"):
            return []
        if block not in self._callers:
            find = self._callers_of_member if block.owner else self._callers_of_top_level
            self._callers[block] = [*find(block), *self._dispatchers_to(block)]
        return self._callers[block]

    def _callers_of_top_level(self, block: Block) -> _Steps:
        name, tests = block.short_name, self._graph.tests
        namesakes = {it.path for it in self._named[name] if it.path not in tests} - {block.path}
        ambiguity = math.log(len(namesakes) + 1)
        for caller in self._naming[name]:
            file = self._files[caller.path]
            cost = _INHERITANCE if name in caller.bases else CALL
            is_used = name in caller.called or name in caller.bases or block.kind == "constant"
            if not is_used and caller.kind != "case":  # a case names its fixtures without a call
                cost += _NOT_CALLED
            if caller.path == block.path:
                yield caller, cost
            elif name in file.definitions and name not in caller.members:
                continue
            elif self._imports_namesake(caller, block, namesakes):
                yield caller, cost + _NAMESAKE_IMPORTED
            elif name in file.imports:
                yield caller, cost
            elif name in caller.members or name in caller.called:
                yield caller, cost + ambiguity
            else:
                yield caller, cost + ambiguity + _NOT_IMPORTED
        yield from self._callers_by_alias(block, is_ambiguous=bool(namesakes))

    def _callers_by_alias(self, block: Block, is_ambiguous: bool) -> _Steps:
        """The code that imports a block under another name, or as its file's default export."""
        aliases = self._aliases[block.short_name]
        exported = [each.name for each in aliases if each.path == block.path and not each.module]
        for name in (block.short_name, *exported):
            for path, module, alias in self._aliases[name]:
                is_unique = name == block.short_name and not is_ambiguous
                if is_unique or block.path in self._module_files(path, module):
                    yield from ((it, CALL) for it in self._files[path].all() if alias in it.names)

    def _imports_namesake(self, caller: Block, block: Block, namesakes: set[str]) -> bool:
        """Whether the caller's file takes the block's name from another file that defines it."""
        name, importer = block.short_name, caller.path
        if name in caller.members or name not in self._files[importer].imports:
            imported = self._graph.dependencies(importer) if namesakes else []
            return block.path not in imported and not namesakes.isdisjoint(imported)
        return any(
            file != block.path and name in self._declared_names(file)
            for binding in self._files[importer].imports[name]
            for file in self._module_files(importer, binding.module)
        )

    def _find_module_files(self, importer: str, module: str) -> list[str]:
        resolver = self._graph.resolvers.of(importer)
        return resolver.module_files(importer, module) if resolver and module else []

    def _find_declared_names(self, path: str) -> Container[str]:
        if path in self._files:
            return self._files[path].definitions
        return declared_names(path, self._graph.project.read(path) or "")

    def _callers_of_member(self, block: Block) -> _Steps:
        name, file = block.short_name, self._files[block.path]
        owner, owner_name = self.owner_of(block), block.owner.rpartition(".")[2]
        if owner and name in (file.constructor, owner_name):
            yield owner, _CONSTRUCTOR
            return
        if owner:
            is_implicit = file.implicit_methods.fullmatch(name)
            yield owner, _IMPLICIT_METHOD if is_implicit else _OTHER_METHOD
        classes = self._with_subclasses(owner_name)
        ambiguity = math.log(len(self._named[name]) or 1)
        for caller in self._naming[name]:
            is_inside = caller.owner.rpartition(".")[2] in classes
            knows_class = is_inside or not classes.isdisjoint(caller.names)
            cost = CALL if knows_class else CALL + _UNKNOWN_RECEIVER + ambiguity
            if name in caller.members:
                yield caller, cost
            elif caller.short_name != name:  # or else it is only where a namesake is defined
                yield caller, cost if knows_class and name in caller.called else cost + _NO_RECEIVER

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
