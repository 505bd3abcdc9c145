"""Which codebase a checkout belongs to, wherever it is moved or cloned."""

import os
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from stilltrue.checkout.git import run_git, work_tree
from stilltrue.checkout.git_folder import common_folder, first_line
from stilltrue.checkout.remotes import remote_name, remote_names
from stilltrue.errors import warn

_MARKER = "stilltrue-codebase"
_IN_EVERY_REPOSITORY = "core.repositoryformatversion"
_SETTINGS = rf"^(remote\..*\.url|url\..*\.insteadof|{_IN_EVERY_REPOSITORY})$"


class Identity(NamedTuple):
    name: str
    """Fixed on first use, so that adding or changing a remote hides nothing."""
    remotes: tuple[str, ...] = ()
    """The names of today's remote, with the one that all its spellings share first."""
    folder: Path | None = None
    """The root, unless git filled it with a project that may not be the one there before."""


def identify(root: Path) -> Identity:
    """Name the codebase at `root`. Git's refusal of another user's folder changes nothing."""
    top = work_tree(root)
    common = common_folder(top) if top else None
    if top is None or common is None:
        return Identity(named_by_place(root), folder=root)

    settings = _settings(top)
    is_refused = _IN_EVERY_REPOSITORY not in dict(settings)
    if is_refused:  # reading a named file runs nothing that its owner configured
        settings += _settings(top, "--includes", "--file", str(common / "config"))
    url = _remote_url(settings)
    remotes = remote_names(url, top, _rewrites(settings)) if url else []
    as_written = remote_name(url, top) if url else None

    name = _marked(common / _MARKER, as_written or f"{top.name}-{os.urandom(6).hex()}")
    name = name or as_written or named_by_place(common)
    # Format 1 kept the findings of a refused worktree as it did those of a folder without git.
    is_same_folder = not _was_cloned(common) if (top / ".git").is_dir() else is_refused
    # Paths in findings are relative to the root, so a subfolder is a codebase of its own.
    below = "" if root == top else f":{root.relative_to(top).as_posix()}"
    return Identity(
        name=name + below,
        remotes=tuple(remote + below for remote in remotes),
        folder=root if is_same_folder else None,
    )


def named_by_place(folder: Path) -> str:
    """Return the name that a folder has while it is in no repository."""
    return f"{folder.name}-{sha256(os.fsencode(folder)).hexdigest()[:12]}"


def _was_cloned(common: Path) -> bool:
    first_event = first_line(common / "logs" / "HEAD").partition("\t")[2]
    if first_event.startswith("commit (initial)"):
        return False
    # The log of a clone's first event expires, but its record of the default branch does not.
    return first_event.startswith("clone:") or os.path.exists(common / "refs/remotes/origin/HEAD")


def _settings(top: Path, *source: str) -> list[tuple[str, str]]:
    """Return the keys and values of git's configuration that bear on the remote, in order."""
    output = run_git(top, "config", *source, "--null", "--get-regexp", _SETTINGS) or ""
    entries = (entry.partition("\n") for entry in output.split("\0"))
    return [(key, value) for key, _, value in entries]


def _remote_url(settings: list[tuple[str, str]]) -> str | None:
    urls = {key: value for key, value in settings if key.startswith("remote.")}
    return urls.get("remote.origin.url") or next(iter(urls.values()), None)


def _rewrites(settings: list[tuple[str, str]]) -> dict[str, str]:
    """Return what git puts in place of each prefix of a URL."""
    return {
        prefix: key.removeprefix("url.").removesuffix(".insteadof")
        for key, prefix in reversed(settings)  # of two rules for one prefix, git takes the first
        if key.startswith("url.")
    }


def _marked(marker: Path, proposal: str) -> str | None:
    """Return the name in the marker, where the first of several processes puts its proposal."""
    try:
        if not marker.exists() or not marker.stat().st_size:
            # The first line wins: appending is atomic, where replacing the file would be a race.
            with marker.open("a", encoding="utf-8") as file:
                file.write(f"{proposal}\n")
        name = marker.read_text("utf-8-sig", errors="replace").partition("\n")[0]
    except OSError:
        return None
    if "\0" in name or "\N{REPLACEMENT CHARACTER}" in name:
        warn(f"{marker} is not UTF-8 text, so it is ignored. Save it as UTF-8, or delete it.")
        return None
    return name.strip() or None
