"""Learning a Codex session's folder from its tool calls.

Codex's desktop app may start a server in `/`, and no version offers MCP's roots. It does name the
folder in each call to a server that has this capability.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

CAPABILITY = "codex/sandbox-state-meta"


def session_folder(meta: Mapping[str, Any] | None) -> Path | None:
    """Return the folder that a call's `_meta` names, if it is one on this machine."""
    state = (meta or {}).get(CAPABILITY)
    if not isinstance(state, dict) or not isinstance(folder := state.get("sandboxCwd"), str):
        return None
    if folder.startswith("file:"):
        folder = url2pathname(urlsplit(folder).path)
    return Path(folder).resolve() if Path(folder).is_absolute() and Path(folder).is_dir() else None
