"""Every order in which statuses are ranked."""

from stilltrue.freshness.stored.anchor import Status

BEST_FIRST: tuple[Status, ...] = ("fresh", "suspect", "stale", "unverified")
"""By how well a finding is known to fit the code. Any verdict says more than none."""
MOST_TRUSTED_FIRST: tuple[Status, ...] = ("fresh", "unverified", "suspect", "stale")
"""By how safely a reader can rely on a finding."""
WORST_FIRST: tuple[Status, ...] = MOST_TRUSTED_FIRST[::-1]
"""By how urgently a finding needs to be looked at."""
