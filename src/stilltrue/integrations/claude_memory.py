"""Where Claude Code keeps its own notes on a project."""

import json
import os
import re
from pathlib import Path

from stilltrue.checkout.git import work_tree
from stilltrue.checkout.git_folder import common_folder


def memory_file(started_in: Path) -> Path | None:
    """Return the MEMORY.md that a session in a folder loads, or None if that is turned off."""
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))
    user, local = _read(home / "settings.json"), _read(started_in / ".claude/settings.local.json")
    settings = user | _read(started_in / ".claude/settings.json") | local
    is_off = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "").lower() in ("1", "true")
    if is_off or settings.get("autoMemoryEnabled") is False:
        return None
    # The project's shared settings have no say in what is read outside it.
    if folder := (user | local).get("autoMemoryDirectory"):
        return Path(os.path.expanduser(str(folder)), "MEMORY.md")
    top = work_tree(started_in)
    common = common_folder(top) if top else None  # all worktrees share one memory
    project = common.parent if common and common.name == ".git" else top or started_in
    return home / "projects" / re.sub("[^A-Za-z0-9]", "-", str(project)) / "memory/MEMORY.md"


def _read(file: Path) -> dict[str, object]:
    try:
        settings = json.loads(file.read_bytes())
    except (OSError, ValueError):
        return {}
    return settings if isinstance(settings, dict) else {}
