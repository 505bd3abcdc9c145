"""Keeping a personal settings file out of git.

The rule goes in the clone's own `info/exclude`, so no file of the project changes.
"""

import os
import re
from pathlib import Path

from stilltrue.checkout.git import ignoring_rule, refusal, work_tree
from stilltrue.checkout.git_folder import common_folder


def ignore(root: Path, name: str) -> None:
    """Make git ignore a file below `root`, unless it does already or there is no repository."""
    top = work_tree(root)
    common = common_folder(top) if top and refusal(top) is None else None
    if top is None or common is None or ignoring_rule(root, name, even_if_tracked=True):
        return
    pattern = re.sub(r"[\\*?\[]", r"\\\g<0>", f"/{(root / name).relative_to(top).as_posix()}")
    file = common / "info/exclude"
    rules = file.read_bytes() if file.exists() else b""
    if os.fsencode(pattern) not in rules.splitlines():
        file.parent.mkdir(exist_ok=True)
        with file.open("ab") as stream:
            stream.write(b"\n" if rules and not rules.endswith(b"\n") else b"")
            stream.write(os.fsencode(f"{pattern}\n"))


def is_ignored(root: Path, name: str) -> bool:
    """Tell whether git leaves a file out. It does not if the file is committed already."""
    return bool(ignoring_rule(root, name))
