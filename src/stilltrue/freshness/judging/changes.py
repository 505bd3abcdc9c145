"""What became of one anchor's code, now that a file it rests on has changed."""

from collections.abc import Sequence

from stilltrue.checkout import MAX_FILE_BYTES
from stilltrue.freshness.judging.growth import has_only_grown
from stilltrue.freshness.judging.inert_changes import (
    is_beside_constant,
    is_inert,
    under_other_visibility,
)
from stilltrue.freshness.judging.keys import compare_key
from stilltrue.freshness.reading.containers import member_hashes, named_lines
from stilltrue.freshness.reading.folders import is_left_over
from stilltrue.freshness.reading.siblings import new_siblings
from stilltrue.freshness.reading.source import diff_against
from stilltrue.freshness.reading.surroundings import CONDITIONS, DETAILS, hashes_around
from stilltrue.freshness.reading.uses import changed_uses, uses_now
from stilltrue.freshness.relocating import moves
from stilltrue.freshness.relocating.moved_files import moved_to
from stilltrue.freshness.relocating.renames import is_rename
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor, Status, Verdict, place
from stilltrue.freshness.stored.schemes import KEYS
from stilltrue.freshness.stored.withheld import WITHHELD
from stilltrue.languages.outline import Definition

_NAMES_SHOWN = 3
_NOT_SHARED = "was not in git when the finding was shared"


def compare(snapshot: Snapshot, anchor: Anchor) -> Verdict:
    """Judge an anchor against the code as it is now, wherever that has moved."""
    if why := snapshot.why_hidden(anchor.path):
        return Verdict("unverified", f"{anchor.path} {why}", [place(anchor.path, anchor.symbol)])
    if anchor.fingerprint == WITHHELD:
        reason = f"{anchor.path} {_NOT_SHARED}"
        return Verdict("unverified", reason, [place(anchor.path, anchor.symbol)])
    if anchor.kind == "unreadable":
        return _unreadable(snapshot, anchor)
    if anchor.kind == "folder":
        return _folder(snapshot, anchor)
    if anchor.kind == "path":
        return _path(snapshot, anchor)
    if anchor.scheme == KEYS:
        return compare_key(snapshot, anchor, _compare_code)
    return _compare_code(snapshot, anchor)


def _compare_code(snapshot: Snapshot, anchor: Anchor) -> Verdict:
    here = snapshot.counterpart(anchor, anchor.path)
    found = [moves.Located(anchor.path, here)] if here else moves.find(snapshot, anchor)
    if not found and (renamed := under_other_visibility(snapshot, anchor)):
        found = [moves.Located(anchor.path, renamed)]
    if len(found) != 1:
        return _lost(snapshot, anchor, found)
    path, definition = found[0]
    has_changed = not moves.is_unchanged(anchor, found[0]) or _differs(anchor, definition, DETAILS)
    status, reason = _difference(snapshot, anchor, path, definition, has_changed)
    if path != anchor.path:
        move = f"{anchor.symbol or 'the file'} moved from {anchor.path} to {path}"
        if _is_misspelled(snapshot, anchor, path):
            status, move = "stale", f"the finding names {anchor.spelled}, which is now {path}"
        reason = f"{reason}; {move}" if reason else move
    diff = diff_against(snapshot, anchor, path, definition) if has_changed else ""
    return Verdict(status, reason, [place(path, definition.name, definition.extent)], diff)


def is_settled(snapshot: Snapshot, anchor: Anchor, verdict: Verdict) -> bool:
    """Return whether the verdict can be kept until a file that was read for it changes.

    Lost code, or a lost dependency, may turn up in any file.
    """
    here = snapshot.counterpart(anchor, anchor.path)
    if here is None or _hidden_dependency(snapshot, anchor):
        return False
    if verdict.status != "suspect" or here.fingerprint != anchor.fingerprint:
        return True
    changes = changed_uses(snapshot, anchor, uses_now(snapshot, anchor, anchor.path, here))
    return all(each.is_in_place for each in changes)


def _difference(
    snapshot: Snapshot, anchor: Anchor, path: str, definition: Definition, has_changed: bool
) -> tuple[Status, str]:
    subject = anchor.symbol or path
    if definition.name != anchor.symbol:
        reason = f"{subject} was renamed to {definition.name}"
        if is_rename(anchor, definition) or is_inert(snapshot, anchor, path, definition):
            return "suspect", reason
        return "stale", f"{reason}, and changed"
    if has_changed:
        return _own_difference(snapshot, anchor, path, definition)
    changed = changed_uses(snapshot, anchor, uses_now(snapshot, anchor, path, definition))
    hidden = _hidden_dependency(snapshot, anchor) if changed else ""
    if hidden:  # any name that no longer leads to the same place may lead through that file
        changed = [each for each in changed if each.is_in_place]
    reasons = []
    if changed:
        verb = "may use" if all(each.is_guessed for each in changed) else "uses"
        reasons.append(f"{subject} {verb} {_some([each.phrase for each in changed], ', and ')}")
    if definition.owner_bases != anchor.bases:
        reasons.append(f"the bases of {definition.owner} changed")
    if _differs(anchor, definition, CONDITIONS):
        reasons.append(f"the condition around {subject} changed")
    if added := new_siblings(snapshot, anchor, path):
        reasons.append(f"{_some(added)} {'are' if added[1:] else 'is'} new beside {subject}")
    if reasons:
        return "suspect", "; ".join(reasons)
    return ("unverified", f"{subject} depends on {hidden}") if hidden else ("fresh", "")


def _own_difference(
    snapshot: Snapshot, anchor: Anchor, path: str, definition: Definition
) -> tuple[Status, str]:
    """Judge a change to the anchored code itself."""
    subject = anchor.symbol or path
    if definition.kind != anchor.kind:
        return "stale", f"{subject} changed"
    status: Status = "stale"
    reason = f"{subject} changed"
    if anchor.is_container:
        status, reason = _container_difference(anchor, subject, definition)
    may_be_inert = status == "stale" and not _differs(anchor, definition, DETAILS)
    if may_be_inert and is_inert(snapshot, anchor, path, definition):
        where = ", in the lines that the finding names" if anchor.is_container else ""
        return "suspect", f"{subject} changed only in annotations, casts or visibility{where}"
    if may_be_inert and is_beside_constant(snapshot, anchor, path, definition):
        return "suspect", f"another constant changed in the statement that sets {subject}"
    if may_be_inert and has_only_grown(snapshot, anchor, path, definition):
        return "suspect", f"{subject} only gained code beside what the finding names"
    return status, reason


def _differs(anchor: Anchor, definition: Definition, key: str) -> bool:
    """Return whether one of an anchor's surroundings has changed, if it recorded them."""
    if not anchor.surroundings:
        return False
    return anchor.surroundings.get(key) != hashes_around(anchor.path, definition).get(key)


def _hidden_dependency(snapshot: Snapshot, anchor: Anchor) -> str:
    """Name a file that the code depends on and this checkout leaves out; "" if there is none."""
    uses = [use for use in anchor.recorded_uses.values() if not use.is_guessed]
    read = {path for path, digest in anchor.digests.items() if digest}
    for path in sorted(read.union(use.path for use in uses) - {""}):
        if why := snapshot.why_hidden(path):
            return f"{path}, which {why}"
        is_never_given = anchor.digests.get(path) == WITHHELD and not snapshot.has_file(path)
        if is_never_given or any((it.path, it.fingerprint) == (path, WITHHELD) for it in uses):
            return f"{path}, which {_NOT_SHARED}"
    return ""


def _container_difference(
    anchor: Anchor, subject: str, definition: Definition
) -> tuple[Status, str]:
    if WITHHELD in anchor.named.values():
        return "suspect", f"{subject} changed"
    lines = named_lines(definition, anchor.named)
    then, now = anchor.members, member_hashes(definition)
    members = [name for name in {**then, **now} if then.get(name) != now.get(name)]
    if touched := [name for name in lines if lines[name] != anchor.named[name]]:
        return "stale", f"{subject} changed in lines that hold {_some([f'`{n}`' for n in touched])}"
    where = f" in {_some(members)}" if members else ""
    return "suspect", f"{subject} changed{where}, though in no line that the finding names"


def _is_misspelled(snapshot: Snapshot, anchor: Anchor, path: str) -> bool:
    """Return whether the finding names a path that is gone, now that the code is in `path`."""
    if not anchor.spelled or snapshot.tree.exists(anchor.path):
        return False
    return anchor.spelled == anchor.path or not f"/{path}".endswith(f"/{anchor.spelled}")


def _lost(snapshot: Snapshot, anchor: Anchor, candidates: list[moves.Located]) -> Verdict:
    outline = snapshot.outline(anchor.path)
    if outline:
        reason = f"{anchor.symbol} is gone from {anchor.path}"
        reason += ", which has a syntax error" if outline.has_errors else ""
    elif snapshot.tree.exists(anchor.path):
        reason = f"{anchor.path} can no longer be read as text"
    elif anchor.symbol and (moved := moved_to(snapshot.tree, [anchor.path])):
        reason = f"{anchor.symbol} is gone from {anchor.path}, which is now {moved[anchor.path]}"
    else:
        reason = f"{anchor.path} is gone"
        if anchor.symbol:
            reason += f", and {anchor.symbol} with it"
    if candidates:
        names = [
            f"{each.definition.name} in {each.path}".removeprefix(" in ") for each in candidates
        ]
        reason += f" (several match it: {_some(names)})"
    diff = diff_against(snapshot, anchor, anchor.path, None)
    return Verdict("stale", reason, [place(anchor.path, anchor.symbol)], diff)


def _folder(snapshot: Snapshot, anchor: Anchor) -> Verdict:
    if snapshot.tree.is_folder(anchor.path) and not is_left_over(snapshot, anchor.path):
        return Verdict("fresh", "", [place(anchor.path)])
    inner = f"/{anchor.path}/"
    homes = {path[: path.index(inner) + len(inner) - 1] for path in snapshot.files if inner in path}
    hint = f" (there is now {_some(sorted(homes))})" if homes else ""
    return Verdict("stale", f"the folder {anchor.path} is gone{hint}", [place(anchor.path)])


def _path(snapshot: Snapshot, anchor: Anchor) -> Verdict:
    if snapshot.tree.exists(anchor.path):
        return Verdict("fresh", "", [place(anchor.path)])
    namesakes = sorted(snapshot.catalogue.with_stem_of(anchor.path))
    hint = f" (there is {_some(namesakes)})" if namesakes else ""
    return Verdict("stale", f"{anchor.path} is gone{hint}", [place(anchor.path)])


def _unreadable(snapshot: Snapshot, anchor: Anchor) -> Verdict:
    if snapshot.digest(anchor.path) or snapshot.tree.is_folder(anchor.path):
        reason = "was not there when the finding was stored: confirm it to anchor it"
    elif snapshot.tree.exists(anchor.path):
        reason = f"is not a readable text file of at most {MAX_FILE_BYTES:,} bytes"
    else:
        reason = "is not a file in this checkout"
    return Verdict("unverified", f"{anchor.path} {reason}", [place(anchor.path)])


def _some(names: Sequence[str], separator: str = ", ") -> str:
    rest = len(names) - _NAMES_SHOWN
    return separator.join(names[:_NAMES_SHOWN]) + (f" and {rest} more" if rest > 0 else "")
