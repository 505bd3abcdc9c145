"""The few lines of today's code that let a reader judge a finding without opening the file.

`12: x` is a line as it was, `12+ x` is new or changed, and `- x` was removed. A path on a line of
its own heads the lines of another file.
"""

from collections.abc import Iterator
from itertools import islice

from stilltrue.checkout.text import one_line
from stilltrue.freshness.claims.callees import callees, named_in_reason
from stilltrue.freshness.claims.comparison import Comparison
from stilltrue.freshness.claims.evidence_lines import EvidenceLine, lines_around, lines_of
from stilltrue.freshness.claims.evidence_ranking import Passage, best_first
from stilltrue.freshness.reading.history import definition_then, version_key
from stilltrue.freshness.reading.source import may_hold_secrets
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor
from stilltrue.symbols.redacted import redacted_source

MAX_CHARACTERS = 500
_USUAL_CHARACTERS = 360
"""Only the first lines chosen may take the evidence past this."""
_FIRST_LINES = 4
_MAX_LINES_TRIED = 14
_MAX_LINE_CHARACTERS = 120
_MAX_CALLEES = 6
_MAX_CAUSES = 2
_LONG_FUNCTION_LINES = 80
"""A longer function that changed is its own evidence, and finding all that it uses is slow."""
_UNCHANGED = 0.7
"""The weight of anchored code that is as it was."""
_NEARBY = 0.5
"""The weight of code that is not anchored, and is not why the finding was flagged."""


def evidence(snapshot: Snapshot, text: str, status: str, compared: list[Comparison]) -> str:
    """Choose the lines that bear most on a finding's text, from all the code that it rests on."""
    shown = [each for each in compared if not may_hold_secrets(each.path)]
    passages = [passage for each in shown for passage in _passages(snapshot, status, each)]
    own_path = compared[0].path if compared else ""
    chosen: list[EvidenceLine] = []
    for line in islice(best_first(text, passages), _MAX_LINES_TRIED):
        limit = MAX_CHARACTERS if len(chosen) < _FIRST_LINES else _USUAL_CHARACTERS
        is_repeat = any(line.text == each.text and line.change == each.change for each in chosen)
        if not is_repeat and len(_printed([*chosen, line], own_path)) <= limit:
            chosen.append(line)
    if not chosen and passages:  # nothing matches and no change is known, so show how it starts
        chosen = passages[0].lines[:2]
    return _printed(chosen, own_path)[:MAX_CHARACTERS]


def _passages(snapshot: Snapshot, status: str, comparison: Comparison) -> Iterator[Passage]:
    anchor, path, now = comparison.anchor, comparison.path, comparison.now
    if anchor.kind in ("folder", "path", "unreadable"):
        return
    if now and now.fingerprint == anchor.fingerprint:
        then = None
    elif comparison.then and not anchor.is_excerpt:
        then = comparison.then
    else:
        then = _source_in_git(snapshot, anchor)
    weight = _UNCHANGED if comparison.verdict.status == "fresh" else 1
    own_name = anchor.symbol.rpartition(".")[2]
    yield Passage(lines_of(snapshot, path, now, then), weight if now else _NEARBY, own_name)
    if (outline := snapshot.outline(path)) is None:
        return
    for named in named_in_reason(snapshot, comparison)[:_MAX_CAUSES]:
        yield Passage(lines_of(snapshot, path, named, None)[:3], 1, is_cause=True)
    if now is None:  # what it did may now be done elsewhere in its file
        file_then = _source_in_git(snapshot, anchor, whole_file=True)
        lines = lines_of(snapshot, path, outline.whole, file_then)
        yield Passage([line for line in lines if line.change != "removed"], 1, own_name)
        return
    if now.kind == "function":
        yield Passage(lines_around(snapshot, path, now), weight)
    if then and now.kind == "function" and len(now.lines) > _LONG_FUNCTION_LINES:
        return
    if now.kind != "file" or then is None:
        is_cause = comparison.verdict.status == status and now.fingerprint == anchor.fingerprint
        yield from _callee_passages(snapshot, comparison, is_cause=is_cause)


def _callee_passages(
    snapshot: Snapshot, comparison: Comparison, *, is_cause: bool
) -> Iterator[Passage]:
    used = [each for each in callees(snapshot, comparison) if not may_hold_secrets(each.path)]
    changed = [each for each in used if each.changed_from]
    for number, callee in enumerate(changed[:_MAX_CALLEES]):
        assert callee.changed_from
        then = _source_in_git(snapshot, callee.changed_from)
        lines = lines_of(snapshot, callee.path, callee.now, then)
        yield Passage(lines, _NEARBY, is_cause=is_cause and number < _MAX_CAUSES)
    others = [
        each for each in used if not each.changed_from and (each.is_newly_used or each.is_constant)
    ]
    for callee in others[:_MAX_CALLEES]:
        yield Passage(lines_of(snapshot, callee.path, callee.now, None), _NEARBY)


def _source_in_git(snapshot: Snapshot, anchor: Anchor, *, whole_file: bool = False) -> str | None:
    def read() -> str | None:
        then = None if may_hold_secrets(anchor.path) else definition_then(snapshot, anchor)
        return redacted_source(then.outline.whole if whole_file else then) if then else None

    return snapshot.once(("source", version_key(anchor), whole_file), read)


def _printed(lines: list[EvidenceLine], own_path: str) -> str:
    def position(line: EvidenceLine) -> tuple[bool, str, int, bool]:
        return line.path != own_path, line.path, line.number, line.change != "removed"

    rows, path = [], own_path
    for line in sorted(lines, key=position):
        if line.path != path:
            path = line.path
            rows.append(one_line(path))
        margin = {"kept": f"{line.number}:", "added": f"{line.number}+", "removed": "-"}
        code = one_line(line.text)
        if len(code) > _MAX_LINE_CHARACTERS:
            code = f"{code[: _MAX_LINE_CHARACTERS - 3]}..."
        rows.append(f"{margin[line.change]} {code}")
    return "\n".join(rows)
