"""Commits as knowledge: why the code is as it is, and whether each change still stands.

`History` answers from an index. `OriginFinder`, `messages.is_fix` and `messages.reason` need
none, and suit a hook.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stilltrue.history.answers import Commit, History

__all__ = ["Commit", "History"]


def __getattr__(name: str) -> Any:
    """Load `History` on first use, since a hook may need only the plain functions."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from stilltrue.history import answers

    return getattr(answers, name)
