"""Which files belong to a project: those that git does not ignore, with or without git.

Its submodules belong to it. Other worktrees and clones inside it do not, and nor do the findings
that it shares under `.stilltrue/`.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from stilltrue.checkout.git import UNTRACKED, git_paths, work_tree
from stilltrue.checkout.git_folder import own_folder
from stilltrue.checkout.submodules import SUBMODULE_MODE, is_initialised, is_submodule

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_Rules = list[tuple[str, "GitIgnoreSpec"]]
"""Each .gitignore that applies, nearest first, with its folder."""

_NEVER_LISTED = {".git", ".hg", ".svn", "node_modules", "__pycache__", ".stilltrue"}
_VIRTUALENV_MARKER = "pyvenv.cfg"
_FOREIGN_FOLDERS = _NEVER_LISTED | {"vendor", "site-packages", "Pods", "_deps"}
_FOREIGN_MARKERS = {_VIRTUALENV_MARKER, "conda-meta", "CACHEDIR.TAG", ".git"}


def list_files(root: Path) -> list[str]:
    """Root-relative paths, sorted. Links are listed and never followed."""
    # git lists nothing inside a folder that an outer repository ignores.
    found = _ask_git(root) if work_tree(root) else None
    return sorted(
        (path for path in found if not is_shared_findings(path)) if found else _walk(root)
    )


def list_ignored(root: Path) -> list[str]:
    """Return the files that git ignores, apart from caches, installed packages and other clones."""
    options = ("--others", "--ignored", "--exclude-standard", "--directory")
    tops = git_paths(root, "ls-files", *options)
    tops = tops if tops is not None and tops != ["./"] else [""]
    files = [top for top in tops if top and not top.endswith("/")]
    for top in set(tops).difference(files):
        for place, folders, names in os.walk(root / top):
            folder = Path(place).relative_to(root)
            is_foreign = not _FOREIGN_MARKERS.isdisjoint([*folders, *names])
            if folder.name in _FOREIGN_FOLDERS or (is_foreign and folder.name):
                folders.clear()
            else:
                prefix = f"{folder.as_posix()}/" if folder.name else ""
                files += [prefix + name for name in names]
    return files


def is_shared_findings(path: str) -> bool:
    """Return whether a file is in a `.stilltrue` folder, where it quotes code but is none."""
    return "/.stilltrue/" in f"/{path}"


def _ask_git(root: Path) -> set[str]:
    listing = git_paths(root, "ls-files", "-t", "--stage", "--deleted", *UNTRACKED)
    files, absent, repositories, environments = set(), set(), set(), []
    for entry in listing or ():
        tag, path = entry[0], entry[2:]
        if tag != "?":  # tracked, so "MODE HASH STAGE<tab>" comes first
            path = path.partition("\t")[2]
        if tag == "R" or (tag == "S" and not (root / path).exists()):  # deleted, or sparse
            absent.add(path)
        elif path.endswith("/") or (tag != "?" and entry.startswith(SUBMODULE_MODE, 2)):
            repositories.add(path.rstrip("/"))
        else:
            files.add(path)
            if tag == "?" and path.endswith(f"/{_VIRTUALENV_MARKER}"):
                environments.append(path.removesuffix(_VIRTUALENV_MARKER))
    for folder in repositories - absent:
        if is_initialised(root / folder) and is_submodule(root / folder):
            files.update(f"{folder}/{path}" for path in list_files(root / folder))
    if environments:
        files = {path for path in files if not path.startswith(tuple(environments))}
    return files - absent


def _walk(root: Path) -> list[str]:
    files: list[str] = []
    pending: list[tuple[str, _Rules]] = [("", [])]
    while pending:
        prefix, rules = pending.pop()
        try:
            entries = list(os.scandir(f"{root}/{prefix}"))
            names = {entry.name for entry in entries}
            if ".gitignore" in names and _is_plain_file(root / prefix / ".gitignore"):
                rules = [(prefix, _read_rules(root / prefix / ".gitignore")), *rules]
        except OSError:
            continue
        if prefix and _VIRTUALENV_MARKER in names:
            continue
        if prefix and ".git" in names and _is_other_checkout(root / prefix, root):
            continue
        folders = {entry.name for entry in entries if entry.is_dir(follow_symlinks=False)}
        below = [f"{prefix}{name}/" for name in folders - _NEVER_LISTED]
        own = [prefix + name for name in sorted(names - folders - _NEVER_LISTED)]
        if rules:
            below = [folder for folder in below if not _is_ignored(folder, rules)]
            own = [file for file in own if not _is_ignored(file, rules)]
        # Nearly in order, so that the whole list is quick to sort.
        pending += [(folder, rules) for folder in sorted(below, reverse=True)]
        files += own
    return files


def _is_plain_file(file: Path) -> bool:
    return file.is_file() and not file.is_symlink()


def _is_other_checkout(folder: Path, root: Path) -> bool:
    """Return whether a repository under `root` is no part of the project.

    A plain folder may hold several clones side by side, and they are all its code. Their
    worktrees are not, and nor are clones inside them.
    """
    around = work_tree(folder.parent)
    if around and around.is_relative_to(root):
        return not is_submodule(folder)
    own = own_folder(folder)  # a worktree's is CLONE/.git/worktrees/NAME
    return own.match(".git/worktrees/*") and own.resolve().is_relative_to(root)


def _read_rules(file: Path) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(file.read_text("utf-8-sig", "replace").splitlines())


def _is_ignored(path: str, rules: _Rules) -> bool:
    for prefix, spec in rules:  # the nearest .gitignore that has an opinion decides
        if (ignored := spec.check_file(path.removeprefix(prefix)).include) is not None:
            return ignored
    return False
