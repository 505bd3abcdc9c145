"""Anchors tie a finding to code, and a verdict says whether that code is as it was.

Nothing here knows a database. `anchoring` makes anchors, and `judging` judges them.
"""

from stilltrue.freshness.judging.verdicts import judge
from stilltrue.freshness.snapshot import Code, Snapshot
from stilltrue.freshness.stored.anchor import Anchor, AnchorSet, Place, Status, Verdict

__all__ = ["Anchor", "AnchorSet", "Code", "Place", "Snapshot", "Status", "Verdict", "judge"]
