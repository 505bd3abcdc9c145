"""What a change puts at risk: a `change.Change` goes in, and remarks come out."""

from stilltrue.guard.engine import guard
from stilltrue.guard.remark import Remark

__all__ = ["Remark", "guard"]
