"""The remark `broken`: a use that is certain, and surely cannot fit after a change."""

from stilltrue.guard.broken.search import BrokenSearch

__all__ = ["BrokenSearch"]
