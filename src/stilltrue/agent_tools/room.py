"""How much one reply of a hook may still say.

Claude Code, Codex, Copilot and Cursor cut or drop a text of over 10,000 characters or bytes. We
cut it first, so that we know what the agent has not seen.
"""

import re

_LIMIT = 9500  # in bytes, leaving some for the sentence that a host's module may add
_KEPT_FOR_NOTICES = 1000
_SEPARATOR = 2

# A line, with the quoted text and evidence under it.
_ENTRY = re.compile(r"[^\n]*(?:\n[>| ][^\n]*)*\n?")


class Room:
    def __init__(self) -> None:
        self._used = 0
        self.cuts = 0
        """How often something was left out."""

    @property
    def left(self) -> int:
        return _LIMIT - _KEPT_FOR_NOTICES - self._used

    def take(self, text: str) -> str:
        """Return the first entries of a text, as many as fit whole."""
        kept = ""
        for entry in _ENTRY.findall(text):
            if entry and size(kept + entry) > self.left:
                self.cuts += 1
                kept = kept.rstrip("\n")
                break
            kept += entry
        return self._use(kept)

    def take_notice(self, text: str) -> str:
        """Return a short notice, which fits even after other text has been cut."""
        return self._use(text) if self._used + size(text) <= _LIMIT else ""

    def _use(self, text: str) -> str:
        self._used += size(text) + _SEPARATOR if text else 0
        return text


def size(text: str) -> int:
    return len(text.encode("utf-8", "surrogatepass"))
