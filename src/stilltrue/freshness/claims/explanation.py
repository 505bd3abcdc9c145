"""A flagged finding's evidence and commit, remembered while its code and HEAD stay as they are."""

from stilltrue.checkout.git import work_tree
from stilltrue.checkout.git_folder import head_stamp
from stilltrue.freshness.snapshot import Explanation, Snapshot
from stilltrue.freshness.stored.anchor import Verdict
from stilltrue.symbols.digests import digest_of

_MAX_REMEMBERED = 10_000


class Explainer:
    """Explains the findings of one call."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._heads: dict[str, str] = {}

    def explain(self, text: str, verdict: Verdict) -> Explanation:
        snapshot, remembered = self._snapshot, self._snapshot.code.explanations
        anchors = [(anchor.fingerprint, anchor.digests) for anchor, _ in verdict.parts]
        heads = [self._head(place["path"]) for place in verdict.places]
        key = digest_of(ascii((text, verdict.reason, verdict.places, anchors, heads)))
        if (known := remembered.get(key)) and snapshot.matches(known.digests):
            return known
        if len(remembered) >= _MAX_REMEMBERED:
            remembered.clear()
        explanation = remembered[key] = self._work_out(text, verdict)
        return explanation

    def _work_out(self, text: str, verdict: Verdict) -> Explanation:
        # These load the parsers.
        from stilltrue.checkout.objects import objects_around
        from stilltrue.freshness.claims.changed_by import changed_by
        from stilltrue.freshness.claims.comparison import comparisons
        from stilltrue.freshness.claims.selection import EVIDENCE_CHARACTERS, select_code

        with self._snapshot.consulting() as digests, objects_around(self._snapshot.tree.root):
            compared = comparisons(self._snapshot, verdict)
            code = select_code(self._snapshot, text, verdict.status, compared, EVIDENCE_CHARACTERS)
            commit = changed_by(self._snapshot, text, verdict.status, compared)
        return Explanation(code.text, commit, digests)

    def _head(self, path: str) -> str:
        folder = path.rpartition("/")[0]
        if folder not in self._heads:
            top = work_tree(self._snapshot.tree.root / folder)
            self._heads[folder] = head_stamp(top) if top else ""
        return self._heads[folder]
