"""One sentence on how changed code disagrees with a finding, where that is nearly certain.

A wrong contradiction hides a true finding from agents, so each rule stays silent when in doubt.
"""

from stilltrue.checkout.text import one_line
from stilltrue.freshness.anchor import Verdict
from stilltrue.freshness.claims import additions, removals, values
from stilltrue.freshness.claims.comparison import Comparison, comparisons
from stilltrue.freshness.claims.edit import CodeEdit
from stilltrue.freshness.claims.statement import FindingText
from stilltrue.freshness.snapshot import KnownContradiction, Snapshot

_RULES = (
    values.replaced_value,
    additions.appeared,
    additions.longer_list,
    removals.vanished_name,
    removals.vanished_library,
    values.vanished_value,
    removals.vanished_expression,
)
"""Those that say the most come first."""
_MAX_REMEMBERED = 10_000


def contradiction(snapshot: Snapshot, text: str, verdict: Verdict) -> str:
    """Say how the code contradicts `text`, or return "" if nothing shows that it does."""
    stale = tuple((anchor, own) for anchor, own in verdict.parts if own.status == "stale")
    remembered = snapshot.code.contradictions
    key = repr((text, [(anchor.fingerprint, own.places) for anchor, own in stale]))
    if (known := remembered.get(key)) and snapshot.matches(known.digests):
        return known.sentence
    with snapshot.consulting() as digests:
        compared = comparisons(snapshot, verdict._replace(parts=stale))
        sentence = one_line(_first_found(snapshot, FindingText(text), compared))
    # Lost code may turn up in any file, and git may yet fetch source that it lacks.
    if all(each.now and each.then for each in compared):
        if len(remembered) >= _MAX_REMEMBERED:
            remembered.clear()
        remembered[key] = KnownContradiction(digests, sentence)
    return sentence


def _first_found(snapshot: Snapshot, statement: FindingText, compared: list[Comparison]) -> str:
    edits = [CodeEdit(snapshot, each, each.now) for each in compared if each.now]
    readable = [edit for edit in edits if edit.then and not edit.definition.outline.has_errors]
    for rule in _RULES:
        for edit in readable:
            if sentence := rule(statement, edit):
                return sentence
    for check in (removals.missing_path, removals.missing_definition, additions.denied_key):
        for comparison in compared:
            if sentence := check(snapshot, statement, comparison):
                return sentence
    return ""
