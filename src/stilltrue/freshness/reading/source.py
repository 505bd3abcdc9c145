"""The source that is kept, or found again in git, to show a diff later."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher, unified_diff

from stilltrue.checkout.clone import warn_if_incomplete
from stilltrue.checkout.index import read_index
from stilltrue.freshness.reading.containers import excerpt
from stilltrue.freshness.reading.history import definition_then
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor
from stilltrue.languages.outline import Definition
from stilltrue.languages.registry import LANGUAGES, language_of
from stilltrue.symbols.redacted import redacted_source, redacted_text

MAX_SOURCE_CHARACTERS = 40_000
_MAX_CONTAINER_LINES = 60
_EXCERPT_HEADING = "@@ only lines with a name from the finding, and the line after each @@"
_TASK_FILE = re.compile(r"(?i)(?:gnu)?makefile|\.?justfile")
_MANIFEST_NAMES = "|".join(
    pattern
    for language in LANGUAGES
    for pattern in (
        *map(re.escape, language.root_markers),
        *language.manifests,
        *language.package_files,
    )
)


def may_hold_secrets(path: str) -> bool:
    """Return whether a file's text must never be stored: it is not code or a manifest."""
    name = path.rpartition("/")[2]
    return language_of(path) is None and not re.fullmatch(_MANIFEST_NAMES, name)


def may_be_quoted(snapshot: Snapshot, path: str) -> bool:
    """Return whether a file's redacted lines may be shown. A file of tasks must be tracked."""
    if not may_hold_secrets(path):
        return not may_hold_secrets(snapshot.tree.link_target(path) or path)
    if not _TASK_FILE.fullmatch(path.rpartition("/")[2]) or snapshot.tree.link_target(path):
        return False
    return path in snapshot.once("tracked", lambda: set(read_index(snapshot.tree.root)))


def is_long(definition: Definition) -> bool:
    return definition.kind in ("class", "file") and len(definition.lines) > _MAX_CONTAINER_LINES


def source_of(
    snapshot: Snapshot, path: str, definition: Definition, only: Iterable[str] | None
) -> str:
    """Return a definition's source, redacted. With `only`, it is cut to those identifiers' lines.

    It is "" for a file that may hold secrets.
    """
    if may_hold_secrets(path):
        return ""
    text = redacted_source(definition)
    text = text if only is None else "\n".join(excerpt(text.split("\n"), only))
    return text if len(text) <= MAX_SOURCE_CHARACTERS else ""


def source_then(snapshot: Snapshot, anchor: Anchor) -> str:
    """Return the anchored source, redacted; "" if neither the anchor nor git has it."""
    if anchor.source or may_hold_secrets(anchor.path):
        return redacted_text(anchor.path, anchor.source)  # today's rules may hide more
    if anchor.is_excerpt and not anchor.named:
        return ""
    definition = definition_then(snapshot, anchor)
    if definition is None:
        warn_if_incomplete(snapshot.tree.root)
    only = anchor.named if anchor.is_excerpt else None
    return source_of(snapshot, anchor.path, definition, only) if definition else ""


def diff_against(snapshot: Snapshot, anchor: Anchor, path: str, now: Definition | None) -> str:
    then = source_then(snapshot, anchor)
    only = anchor.named if anchor.is_excerpt else None
    current = source_of(snapshot, path, now, only) if now else ""
    if not then or (now and not current and not anchor.is_excerpt):
        return ""
    labels = f"{anchor.path} (then)", f"{path} (now)"
    before, after = (text.split("\n") if text else [] for text in (then, current))
    lines = unified_diff(before, after, *labels, n=2, lineterm="")
    if anchor.is_excerpt:  # or a line that has merely lost the name would read as deleted
        lines = (_EXCERPT_HEADING if line.startswith("@@") else line for line in lines)
    return "\n".join(lines)


def resembles(snapshot: Snapshot, anchor: Anchor, now: Definition) -> bool:
    """Return whether most of a function's or constant's words are still there."""
    words_then, words_now = source_then(snapshot, anchor).split(), " ".join(now.lines).split()
    return SequenceMatcher(None, words_then, words_now).ratio() > 0.5
