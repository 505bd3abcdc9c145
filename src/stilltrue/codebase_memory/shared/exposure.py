"""Shared anchors that give away source or values, as those of earlier releases may."""

import json
from collections.abc import Iterator
from pathlib import Path

from stilltrue.codebase_memory.disk import inside, reporting, write_whole
from stilltrue.codebase_memory.shared import ANCHORS, EXPORT
from stilltrue.codebase_memory.shared.edits import name_hash
from stilltrue.errors import warn
from stilltrue.freshness.sharing.screening import Screen
from stilltrue.freshness.stored.anchor import AnchorSet, is_set

_FILES_NAMED = 5


def write_anchors(root: Path, id: str, stored: AnchorSet, screen: Screen) -> None:
    """Add a file with what git may be given of one set of a finding's anchors."""
    text = json.dumps(screen.for_git(stored), separators=(",", ":")) + "\n"
    name = f"{ANCHORS}/{id}.{name_hash(text)}.json"
    write_whole(inside(root, name), [text])


def exposed_files(root: Path, screen: Screen) -> list[str]:
    """List the files of which the shared folder gives away source or values."""
    return sorted({path for _, stored in _shared_sets(root) for path in screen.exposed(stored)})


def exposing_ids(root: Path, screen: Screen) -> list[str]:
    """List the findings whose anchors `replace_exposing` would replace."""
    return [id for id, stored in _shared_sets(root) if screen.exposed(stored)]


def replace_exposing(root: Path, screen: Screen) -> None:
    """Replace the anchors that give something away.

    The old file is emptied and a new one added, so that branches which both do it still merge.
    """
    paths = set[str]()
    for file, stored in _anchor_files(root):
        if exposed := screen.exposed(stored):
            write_anchors(root, file.name.partition(".")[0], stored, screen)
            write_whole(inside(root, f"{ANCHORS}/{file.name}"), [])
            paths |= exposed
    lines = _export_lines(root)
    in_export = set[str]()
    for number, line in enumerate(lines):
        if exposed := {path for stored in _sets_in(line) for path in screen.exposed(stored)}:
            fields = json.loads(line)
            fields["anchors"] = [screen.for_git(stored) for stored in _sets_in(line)]
            lines[number] = json.dumps(fields, ensure_ascii=False) + "\n"
            in_export |= exposed
    if in_export:
        write_whole(inside(root, EXPORT), lines)
    if paths := paths | in_export:
        warn(
            f"Replaced anchors that held source or hashes of {some_of(sorted(paths))}. "
            "Git's history keeps the old ones, so rotate any secret that those files held."
        )


def warn_of_withheld(screen: Screen) -> None:
    """Say which findings' code a clone cannot check until git is given it."""
    if screen.waiting:
        warn(
            f"Git has not been given {some_of(sorted(screen.waiting))}, so findings about that "
            "code are unverified in other clones. To mend that, `git add` it and share again."
        )


def some_of(paths: list[str]) -> str:
    """Name the first few paths, and count the rest."""
    rest = len(paths) - _FILES_NAMED
    return ", ".join(paths[:_FILES_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


def _shared_sets(root: Path) -> Iterator[tuple[str, AnchorSet]]:
    """Yield every set of anchors in the folder and its export, with its finding's id."""
    for file, stored in _anchor_files(root):
        yield file.name.partition(".")[0], stored
    for line in _export_lines(root):
        if sets := _sets_in(line):
            id = str(json.loads(line).get("id"))
            yield from ((id, stored) for stored in sets)


def _anchor_files(root: Path) -> Iterator[tuple[Path, AnchorSet]]:
    for file in sorted((root / ANCHORS).glob("*.json")):
        if file.is_file() and not file.is_symlink() and is_set(stored := _json(file.read_bytes())):
            yield file, stored


def _export_lines(root: Path) -> list[str]:
    file = root / EXPORT
    if not file.is_file() or file.is_symlink():
        return []
    with reporting(file, "read"), file.open(encoding="utf-8-sig", errors="replace") as lines:
        return list(lines)


def _sets_in(line: str) -> list[AnchorSet]:
    fields = _json(line)
    sets = fields.get("anchors") if isinstance(fields, dict) else None
    return list(filter(is_set, sets)) if isinstance(sets, list) else []


def _json(text: str | bytes) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):  # reading the findings reports it
        return None
