"""The remark `undoes`: a change takes back an earlier fix."""

from stilltrue.guard.undoes.search import undone_fixes

__all__ = ["undone_fixes"]
