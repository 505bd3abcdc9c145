"""The statuses that a verdict can have, in order."""

from stilltrue.freshness.anchor import Status

BEST_FIRST: tuple[Status, ...] = ("fresh", "suspect", "stale", "unverified")
"""By how well a finding is known to fit the code."""
