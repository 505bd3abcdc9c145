"""Going through the uses of what a change gave new parameters or removed."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from stilltrue import deadline
from stilltrue.guard.broken.gone import GoneName, gone_names, supplied_names
from stilltrue.guard.broken.signatures import ChangedSignature, changed_signatures
from stilltrue.guard.change import Change
from stilltrue.guard.remark import Remark, remark

# These are slow to import, and most edits change no signature and remove no name.
if TYPE_CHECKING:
    from stilltrue.guard.broken.code import ChangedCode
    from stilltrue.import_graph import ImportGraph


class BrokenSearch:
    """Finds every use that a change breaks, and counts the others that it may concern.

    Args:
        graph: Gives the current graph of `change.after`. It is called only if there is a need.
    """

    def __init__(self, change: Change, graph: "Callable[[], ImportGraph] | None" = None) -> None:
        self._change, self._graph = change, graph
        self._broken: set[tuple[str, int]] = set()
        self.other_callers: dict[tuple[str, str], int] = {}
        """By the path and name of each function with new parameters, how many lines call it and
        are not surely broken. `remarks` fills it in, and leaves out functions with none."""

    def remarks(self) -> Iterator[Remark]:
        """Yield one remark for each broken line as it is found, or raise `OutOfTime`."""
        for each in self._search():
            if (place := (each["path"], each["line"])) not in self._broken:
                self._broken.add(place)
                yield each

    @cached_property
    def _code(self) -> "ChangedCode":
        from stilltrue.guard.broken.code import ChangedCode
        from stilltrue.import_graph import ImportGraph

        graph = self._graph() if self._graph else ImportGraph.from_tree(self._change.after)
        return ChangedCode(self._change, graph.file_graph)

    def _search(self) -> Iterator[Remark]:
        change, supplied = self._change, supplied_names(self._change)
        signatures = [each for file in change.files for each in changed_signatures(change, file)]
        gone: dict[str, list[GoneName]] = defaultdict(list)
        for name in (each for file in change.files for each in gone_names(change, file, supplied)):
            gone[name.word].append(name)
        if not signatures and not gone and all(it.old in ("", it.new) for it in change.files):
            return
        from stilltrue.guard.broken.names import GoneUses

        self._code.uses.sources.expect([*gone, *(it.name.rpartition(".")[2] for it in signatures)])
        uses = GoneUses(self._code)
        yield from uses.imports(supplied)
        for changed in signatures:
            yield from self._misfits(changed)
        for word, names in gone.items():
            yield from uses.of(word, names)

    def _misfits(self, changed: ChangedSignature) -> Iterator[Remark]:
        from stilltrue.guard.broken.calls import CallJudge

        if (calls := self._code.after.calls(changed.path)) is None:
            return
        judge, others = CallJudge(self._code, changed, calls), set()
        for use, mention in self._code.uses.of(changed.path, changed.name):
            deadline.check()
            fault = judge.fault(use, mention)
            if fault and use.kind == "overridden":  # the line to mend is the override's
                yield remark("broken", changed.path, self._line_of(changed), fault)
            elif fault:
                yield remark("broken", use.path, use.line, fault)
            elif use.kind == "reference" and (use.path, use.symbol) != changed[:2]:
                others.add((use.path, use.line))
        if count := len(others - self._broken):
            self.other_callers[changed.path, changed.name] = count

    def _line_of(self, method: ChangedSignature) -> int:
        usage = self._code.after.sources.usage(method.path)
        owner, _, name = method.name.rpartition(".")
        members = (each for each in usage.mentions(name) if each.role == "member")
        return next((it.line for it in members if usage.holder(it) in (method.name, owner)), 1)
