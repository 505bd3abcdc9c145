"""The `broken` remark: a use that is certain, and surely cannot fit after a change."""

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from stilltrue import deadline
from stilltrue.guard.broken_calls import CallJudge, ChangedSignature, changed_signatures
from stilltrue.guard.broken_code import ChangedCode
from stilltrue.guard.broken_names import GoneName, GoneUses, gone_names
from stilltrue.guard.change import Change
from stilltrue.guard.remark import Remark, remark
from stilltrue.import_graph import ImportGraph

if TYPE_CHECKING:
    from collections.abc import Callable


class Breakage(NamedTuple):
    """What a change breaks, and how much else it may."""

    remarks: list[Remark]
    other_callers: dict[tuple[str, str], int]
    """By the path and name of each function with new parameters, the lines that use it and are
    not surely broken. Functions with none are left out."""


def find_broken(change: Change, graph: "Callable[[], ImportGraph] | None" = None) -> Breakage:
    """Find every broken use. If the deadline passes, give those so far and note what is left.

    Args:
        graph: Gives the current graph of `change.after`. It is called only if there is a need.
    """
    found: dict[tuple[str, int], Remark] = {}
    callers: dict[tuple[str, str], int] = {}
    with deadline.attempt("look at every use of what changed"):
        signatures = [each for file in change.files for each in changed_signatures(change, file)]
        gone: dict[str, list[GoneName]] = defaultdict(list)
        for name in (each for file in change.files for each in gone_names(change, file)):
            gone[name.word].append(name)
        if signatures or gone or any(file.old not in ("", file.new) for file in change.files):
            imports = graph() if graph else ImportGraph.from_tree(change.after)
            code = ChangedCode(change, imports.file_graph)
            code.uses.sources.expect([*gone, *(it.name.rpartition(".")[2] for it in signatures)])
            _search(code, signatures, gone, found, callers)
    return Breakage([found[place] for place in sorted(found)], callers)


def _search(
    code: ChangedCode,
    signatures: list[ChangedSignature],
    gone: dict[str, list[GoneName]],
    found: dict[tuple[str, int], Remark],
    callers: dict[tuple[str, str], int],
) -> None:
    """Add to `found` and `callers` while searching, so that nothing is lost at the deadline."""
    uses = GoneUses(code)
    for each in uses.imports():
        found.setdefault((each["path"], each["line"]), each)
    for word, names in gone.items():
        for each in uses.of(word, names):
            found.setdefault((each["path"], each["line"]), each)
    for changed in signatures:
        if (calls := code.after.calls(changed.path)) is None:
            continue
        judge, others = CallJudge(code, changed, calls), set()
        for use, mention in code.uses.of(changed.path, changed.name):
            deadline.check()
            place = use.path, use.line
            if fault := judge.fault(use, mention):
                if use.kind == "overridden":  # the line to mend is the override's
                    place = changed.path, _first_line(code, changed)
                found.setdefault(place, remark("broken", *place, fault))
            elif use.kind == "reference" and (use.path, use.symbol) != changed[:2]:
                others.add(place)
        if count := sum(place not in found for place in others):
            callers[changed.path, changed.name] = count


def _first_line(code: ChangedCode, changed: ChangedSignature) -> int:
    """Return the line that names a method."""
    usage = code.after.sources.usage(changed.path)
    members = (it for it in usage.mentions(changed.name.rpartition(".")[2]) if it.role == "member")
    owner = changed.name.rpartition(".")[0]
    return next((it.line for it in members if usage.holder(it) in (changed.name, owner)), 1)
