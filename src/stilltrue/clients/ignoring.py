"""Keeping a personal settings file out of git.

The rule goes in the clone's own `info/exclude`, so no file of the project changes.
"""

import os
import re
from pathlib import Path

from stilltrue.checkout.git import run_git


def ignore(root: Path, name: str) -> None:
    """Make git ignore a file below `root`, unless it does already or there is no repository."""
    exclude = run_git(root, "rev-parse", "--git-path", "info/exclude")
    if exclude is None or run_git(root, "check-ignore", "--no-index", "--", name):
        return
    folder = (run_git(root, "rev-parse", "--show-prefix") or "").removesuffix("\n")
    pattern = re.sub(r"[\\*?\[]", r"\\\g<0>", f"/{folder}{name}")
    file = root / exclude.removesuffix("\n")
    rules = file.read_bytes() if file.exists() else b""
    if os.fsencode(pattern) not in rules.splitlines():
        file.parent.mkdir(exist_ok=True)
        with file.open("ab") as stream:
            stream.write(b"\n" if rules and not rules.endswith(b"\n") else b"")
            stream.write(os.fsencode(f"{pattern}\n"))


def is_ignored(root: Path, name: str) -> bool:
    """Tell whether git leaves a file out. It does not if the file is committed already."""
    return bool(run_git(root, "check-ignore", "--", name))
