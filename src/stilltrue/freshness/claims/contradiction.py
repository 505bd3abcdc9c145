"""One sentence on how changed code disagrees with a finding, where that is nearly certain.

A wrong contradiction fails CI and hides a true finding, so each rule stays silent when in doubt.
"""

from stilltrue.checkout.text import one_line
from stilltrue.freshness.claims.comparison import comparisons
from stilltrue.freshness.claims.denials import denied_call
from stilltrue.freshness.claims.edit import edits
from stilltrue.freshness.claims.removals import missing_subject
from stilltrue.freshness.claims.statement import FindingText
from stilltrue.freshness.claims.values import replaced_value
from stilltrue.freshness.snapshot import KnownContradiction, Snapshot
from stilltrue.freshness.stored.anchor import Verdict

_MAX_REMEMBERED = 10_000


def contradiction(snapshot: Snapshot, text: str, verdict: Verdict) -> str:
    """Say how the code contradicts `text`, or return "" if nothing shows that it does."""
    statement = FindingText(text)
    if verdict.status != "stale" and not statement.may_give_a_value:
        return ""
    remembered = snapshot.code.contradictions
    key = repr((text, [(it.fingerprint, it.digests, own.places) for it, own in verdict.parts]))
    if (known := remembered.get(key)) and snapshot.matches(known.digests):
        return known.sentence
    with snapshot.consulting() as digests:
        compared = comparisons(snapshot, verdict)
        changed = list(edits(snapshot, compared, with_constants=statement.may_give_a_value))
        sentence = one_line(
            replaced_value(snapshot, statement, changed, compared)
            or denied_call(statement, changed)
            or missing_subject(snapshot, statement, compared)
        )
    # Lost code may turn up in any file, and git may yet fetch source that it lacks.
    if all(each.now for each in compared) and all(edit.then for edit in changed):
        if len(remembered) >= _MAX_REMEMBERED:
            remembered.clear()
        remembered[key] = KnownContradiction(digests, sentence)
    return sentence
