"""The code to select from: the anchors, what they use, and the rest of their files."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from stilltrue.freshness.claims.callees import Callee, callees, named_in_reason
from stilltrue.freshness.claims.comparison import Comparison
from stilltrue.freshness.claims.selection.lines import CodeLine, lines_of, merged
from stilltrue.freshness.claims.selection.terms import Terms
from stilltrue.freshness.reading.history import definition_then, version_key
from stilltrue.freshness.reading.source import may_be_quoted
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor
from stilltrue.languages.outline import Definition, Outline
from stilltrue.prose.patterns import WORD_OR_VERSION
from stilltrue.symbols.redacted import redacted_source

NEARBY = 0.6
"""The weight of code that is not anchored, and is not why the finding was flagged."""
_UNCHANGED = 0.8
"""The weight of anchored code that is as it was."""
_MAX_CALLEES = 6
_MAX_CAUSES = 2
_LONG_FUNCTION_LINES = 80
"""A longer function that changed is its own evidence, and finding all that it uses is slow."""


class Passage(NamedTuple):
    lines: list[CodeLine]
    weight: float
    """1 for anchored code that changed, and less for code that is further from the finding."""
    own_name: str = ""
    """The name of an anchored definition, which tells nothing within its own code."""
    is_cause: bool = False
    """Whether the finding was flagged for a change in this code."""


def passages_of(
    snapshot: Snapshot, terms: Terms, status: str, compared: list[Comparison], definitions: int
) -> list[Passage]:
    """List a finding's code, and that many other definitions from each of its files."""
    shown = [
        each
        for each in compared
        if each.anchor.kind not in ("folder", "path", "unreadable")
        if may_be_quoted(snapshot, each.path)
    ]
    passages = [passage for each in shown for passage in _anchored(snapshot, status, each)]
    for path in dict.fromkeys(each.path for each in shown):
        outline = snapshot.outline(path)
        if outline and not any(it.path == path and it.now is outline.whole for it in shown):
            passages += passages_in(snapshot, terms, path, passages, definitions)
    return passages


def passages_in(
    snapshot: Snapshot, terms: Terms, path: str, known: list[Passage], count: int
) -> list[Passage]:
    """List the parts of a file that share most with the text, apart from those already known."""
    if (outline := snapshot.outline(path)) is None:
        return []
    lines = (line for passage in known for line in passage.lines)
    taken = {line.number for line in lines if line.path == path and line.change != "removed"}
    parts = snapshot.remembering(_parts)(outline)
    found = {rows: terms.in_words(words) for rows, words in parts.items() if rows[0] not in taken}
    counts = Counter(term for each in found.values() for term in each)

    def relevance(rows: range) -> float:
        shared = math.fsum(terms.worth[term] / math.sqrt(counts[term]) for term in found[rows])
        return shared / math.log(20 + len(rows))

    best = sorted(filter(found.get, found), key=relevance, reverse=True)[:count]
    return [Passage(lines_of(path, outline, rows), NEARBY) for rows in best]


def definition_passage(path: str, now: Definition | None, then: str | None = None) -> Passage:
    """Return a definition's lines. If its earlier source is None, none is marked as changed."""
    lines = lines_of(path, now.outline, _numbers(now.spans)) if now else []
    return Passage(lines if then is None else merged(path, lines, then), NEARBY)


def _anchored(snapshot: Snapshot, status: str, comparison: Comparison) -> Iterator[Passage]:
    anchor, path, now = comparison.anchor, comparison.path, comparison.now
    is_same = now is not None and now.fingerprint == anchor.fingerprint
    if is_same:
        then = None
    elif comparison.then and not anchor.is_excerpt:
        then = comparison.then
    else:
        then = _source_in_git(snapshot, anchor)
    is_flagged = comparison.verdict.status == status
    weight = _UNCHANGED if comparison.verdict.status == "fresh" else 1
    lines = snapshot.remembering(definition_passage)(path, now, then).lines
    name = anchor.symbol.rpartition(".")[2] if now else ""
    yield Passage(lines, weight, name, is_flagged and not is_same and anchor.kind != "file")
    for named in named_in_reason(snapshot, comparison)[:_MAX_CAUSES]:
        yield definition_passage(path, named)._replace(weight=1, is_cause=True)
    if now is None:
        if outline := snapshot.outline(path):  # what it did may now be done elsewhere in its file
            file_then = _source_in_git(snapshot, anchor, whole_file=True)
            lines = snapshot.remembering(definition_passage)(path, outline.whole, file_then).lines
            yield Passage([line for line in lines if line.change != "removed"], 1)
        return
    if now.kind == "function":
        yield Passage(lines_of(path, now.outline, _openings_around(now)), weight)
    if then and now.kind == "function" and len(now.lines) > _LONG_FUNCTION_LINES:
        return
    if now.kind != "file" or then is None:
        yield from _used(snapshot, comparison, is_cause=is_flagged and is_same)


def _used(snapshot: Snapshot, comparison: Comparison, *, is_cause: bool) -> Iterator[Passage]:
    used = [each for each in callees(snapshot, comparison) if may_be_quoted(snapshot, each.path)]
    changed = [(each, each.changed_from) for each in used if each.changed_from]
    for number, (callee, earlier) in enumerate(changed[:_MAX_CALLEES]):
        passage = _callee_passage(callee, _source_in_git(snapshot, earlier))
        yield passage._replace(is_cause=is_cause and number < _MAX_CAUSES)
    others = [it for it in used if not it.changed_from and (it.is_newly_used or it.is_constant)]
    for callee in others[:_MAX_CALLEES]:
        yield _callee_passage(callee, None)


def _callee_passage(callee: Callee, then: str | None) -> Passage:
    """Return the lines of something that is used. Many findings may be flagged for the same one."""
    key = "passage", callee.path, callee.symbol, then
    return callee.snapshot.once(key, lambda: definition_passage(callee.path, callee.now, then))


def _source_in_git(snapshot: Snapshot, anchor: Anchor, *, whole_file: bool = False) -> str | None:
    def read() -> str | None:
        then = definition_then(snapshot, anchor) if may_be_quoted(snapshot, anchor.path) else None
        return redacted_source(then.outline.whole if whole_file else then) if then else None

    return snapshot.once(("source", version_key(anchor), whole_file), read)


def _parts(outline: Outline) -> dict[range, set[str]]:
    """Cut a file where a definition starts, and return the words of each part's lines."""
    starts = {first for each in outline.definitions.values() for first, _ in each.spans}
    cuts = sorted({1, *starts, len(outline.lines) + 1})
    return {
        range(first, end): set(
            WORD_OR_VERSION.findall("\n".join(outline.lines[first - 1 : end - 1]))
        )
        for first, end in pairwise(cuts)
    }


def _openings_around(definition: Definition) -> Iterator[int]:
    """Yield the lines that open the blocks around a definition, such as an `if` on the version."""
    outline, first = definition.outline, definition.extent[0]
    owner = outline.definitions.get(definition.owner)
    top = owner.extent[0] if owner and owner.extent[0] < first else 0
    depth = _indentation(outline.lines[first - 1])
    for number in range(first - 1, top, -1):
        line = outline.lines[number - 1]
        if line.rstrip().endswith(("{", ":")) and _indentation(line) < depth:
            depth = _indentation(line)
            yield number


def _numbers(spans: Iterable[tuple[int, int]]) -> Iterator[int]:
    return (number for first, last in spans for number in range(first, last + 1))


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
