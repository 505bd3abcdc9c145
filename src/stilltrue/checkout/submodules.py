"""Telling a project's submodules from other repositories that happen to lie inside it."""

import os
import re
from pathlib import Path

from stilltrue.checkout.git import work_tree
from stilltrue.checkout.paths import normalise

SUBMODULE_MODE = "160000"
"""The mode that git records for a repository inside another."""

_DECLARED_PATH = re.compile(r'^\s*path\s*=\s*(?:"(.*)"|([^#;\n]*))', re.MULTILINE | re.IGNORECASE)


def is_submodule(folder: Path) -> bool:
    """Return whether the repository around `folder` declares it in `.gitmodules`.

    The index cannot tell: `git add --all` records any worktree or clone as it does a submodule.
    """
    top = work_tree(folder.parent)
    if top is None or not (top / ".gitmodules").is_file():
        return False
    try:
        text = (top / ".gitmodules").read_text("utf-8-sig", "surrogateescape")
    except OSError:
        return False
    return folder.relative_to(top).as_posix() in declared_paths(text)


def is_initialised(submodule: Path) -> bool:
    """Return whether a submodule's folder holds a repository."""
    return os.path.exists(submodule / ".git")


def declared_paths(gitmodules: str) -> set[str]:
    """Return the folders that the text of a `.gitmodules` names."""
    return {
        normalise(quoted or bare.strip()) for quoted, bare in _DECLARED_PATH.findall(gitmodules)
    }
