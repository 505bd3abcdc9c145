"""The remarks `touches` and `contradicts`: findings whose code a change has edited."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

from stilltrue import deadline
from stilltrue.checkout.text import one_line
from stilltrue.freshness import Anchor, Place
from stilltrue.guard.change import Change
from stilltrue.guard.quoting import quote
from stilltrue.guard.reach import Reach
from stilltrue.guard.remark import Remark, RemarkKind, remark
from stilltrue.languages.outline import Definition

if TYPE_CHECKING:
    from stilltrue.codebase_memory.effects import Effect, Effects
    from stilltrue.codebase_memory.survey import Survey

_MOST_OTHERS_NAMED = 4


def touched_findings(change: Change, survey: "Survey", follows_calls: bool) -> Iterator[Remark]:
    """Yield a remark for each finding, those whose own code changed before those whose callee did.

    A finding that is fresh after the change has been settled, and gets none.
    """
    effects, remarks = survey.effects(change.index_before, change.paths), []
    records = survey.around(change.paths, also=effects.added)
    reach = Reach(change, follows_calls)
    for done, record in enumerate(records):
        try:
            deadline.check()
            is_near = record.id in effects.added or reach.may_reach(record)
            if is_near and (effect := effects.on(record)):
                remarks.append((effect.verdict.status != "stale", _remark(effect, effects)))
        except deadline.OutOfTime:
            left = f"{len(records) - done:,} of {len(records):,} findings"
            deadline.note_unreached(f"check {left} (`stilltrue guard` does)")
            break
    yield from (each for _, each in sorted(remarks, key=lambda pair: pair[0]))


def _remark(effect: "Effect", effects: "Effects") -> Remark:
    finding, verdict = effect.finding, effect.verdict
    flagged = [(anchor, own) for anchor, own in verdict.parts if own.status == verdict.status]
    if flagged and verdict.status != "fresh":
        anchor, own = flagged[0]
        path, line = _changed_line(effects, anchor, own.places[0])
    else:
        path, line = finding["file_path"] or finding["anchors"][0]["path"], finding["line"] or 1
    if effect.contradiction:
        who = "This change adds a finding that the code" if effect.is_added else "This change"
        said = f"{who} contradicts{'' if effect.is_added else ' a finding'}: {effect.contradiction}"
    else:
        was = " that the code already contradicted" if finding["contradiction"] else ""
        said = f"A finding{was} rests on this code: {verdict.reason}"
    others = [own.places[0] for _, own in verdict.parts if own.status == "fresh" and own.places]
    message = f"{one_line(said.rstrip('.') + _also_resting_on(others))}. {quote(finding)}"
    kind: RemarkKind = "contradicts" if effect.contradiction else "touches"
    return remark(kind, path, line, message, finding=finding["id"])


def _also_resting_on(places: list[Place]) -> str:
    names = [
        f"`{each['symbol']}` ({each['path']}:{each['line']})" if each["line"] else each["path"]
        for each in places
    ]
    if rest := len(names[_MOST_OTHERS_NAMED:]):
        names[_MOST_OTHERS_NAMED:] = [f"and {rest} more"]
    return f". It also rests on {', '.join(names)}, which this change left alone" if names else ""


def _changed_line(effects: "Effects", anchor: Anchor, place: Place) -> tuple[str, int]:
    """Find the change in the anchored code, or else in something that this code uses."""
    old = effects.then.counterpart(anchor, anchor.path)
    new = effects.now.counterpart(anchor._replace(symbol=place["symbol"]), place["path"])
    if old and new and old.fingerprint == new.fingerprint:
        for use in sorted(anchor.recorded_uses.values(), key=lambda use: use.is_guessed):
            used = effects.then.definition(*use.location) if use.path else None
            now = effects.now.definition(*use.location) if used else None
            if used and (now is None or now.fingerprint != used.fingerprint):
                return use.path, _first_difference(used, now)
        return place["path"], place["line"] or 1
    return place["path"], _first_difference(old, new)


def _first_difference(old: Definition | None, new: Definition | None) -> int:
    """Return the first line of `new` that differs, or else where `old` was."""
    if not (old and new and old.spans and new.spans):
        return next((each.extent[0] for each in (new, old) if each and each.spans), 1)
    numbers = [line for first, last in new.spans for line in range(first, last + 1)]
    for number, then, now in zip_longest(numbers, old.lines, new.lines):
        if then is None or now is None or then.split() != now.split():
            return number or numbers[-1]
    return numbers[0]
