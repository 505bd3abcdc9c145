"""The commit that changed what a flagged finding speaks of, or else the latest to its code."""

from typing import NamedTuple

from stilltrue.checkout.file_history import repository_of
from stilltrue.checkout.git_folder import head_stamp
from stilltrue.checkout.objects import objects_around
from stilltrue.checkout.text import one_line
from stilltrue.freshness.claims.callees import callees, named_in_reason
from stilltrue.freshness.claims.commit_search import UNKNOWN, CommitSearch, DatedCommit
from stilltrue.freshness.claims.comparison import Comparison
from stilltrue.freshness.claims.details import Detail, changed_details, details_of
from stilltrue.freshness.judging.keys import with_own_fingerprint
from stilltrue.freshness.reading.history import definition_then, version_key
from stilltrue.freshness.reading.source import may_hold_secrets
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor
from stilltrue.freshness.stored.schemes import TEXT
from stilltrue.languages.outline import Definition
from stilltrue.redaction import redact
from stilltrue.symbols.digests import digest_of

_MAX_SEARCHES = 8
_MAX_CHARACTERS = 100


class _Changed(NamedTuple):
    anchor: Anchor
    path: str
    now: Definition | None


def changed_by(snapshot: Snapshot, text: str, status: str, compared: list[Comparison]) -> str:
    """Return a commit's short id and subject, or `uncommitted`; "" if git cannot tell."""
    return next(iter(commits_behind(snapshot, text, status, compared)), "")


def commits_behind(
    snapshot: Snapshot, text: str, status: str, compared: list[Comparison]
) -> list[str]:
    """List the commit that changed each piece of a finding's code, the most telling first."""
    flagged = [each for each in compared if each.verdict.status == status]
    changed = [code for each in flagged for code in _changed_code(snapshot, each)]
    changes = [_change(snapshot, text, each) for each in changed[:_MAX_SEARCHES]]
    found = dict.fromkeys(commit.description for _, commit in sorted(changes, reverse=True))
    return [_shortened(one_line(redact(description))) for description in found if description]


def _shortened(description: str) -> str:
    if len(description) > _MAX_CHARACTERS:
        return f"{description[: _MAX_CHARACTERS - 3]}..."
    return description


def _changed_code(snapshot: Snapshot, comparison: Comparison) -> list[_Changed]:
    """Return the anchored code if it is what changed, and otherwise the code that flagged it."""
    anchor, path, now = comparison.anchor, comparison.path, comparison.now
    anchor = with_own_fingerprint(snapshot, anchor)
    if anchor.kind == "unreadable" or anchor.has_file_fingerprint:
        return []
    if anchor.kind in ("folder", "path"):
        anchor = anchor._replace(scheme=TEXT)
    if now is None or now.fingerprint != anchor.fingerprint or now.name != anchor.symbol:
        return [_Changed(anchor, path, now)]
    if path != anchor.path and comparison.verdict.status == "stale":  # it names the old path
        return [_Changed(anchor, anchor.path, None)]
    changed = [
        _Changed(callee.changed_from, callee.path, callee.now)
        for callee in callees(snapshot, comparison)
        if callee.changed_from
    ]
    return changed or [_Changed(anchor, path, it) for it in named_in_reason(snapshot, comparison)]


def _change(snapshot: Snapshot, text: str, code: _Changed) -> tuple[bool, DatedCommit]:
    """Return whether the text speaks of what changed in some code, and the commit that did it."""
    anchor, now = code.anchor, code.now
    if (repository := repository_of(snapshot.tree.root, code.path)) is None:
        return False, UNKNOWN
    top, path = repository
    earlier_top, earlier_path = repository_of(snapshot.tree.root, anchor.path) or repository
    if now:
        anchor = anchor._replace(symbol=now.name)
    cache, head = snapshot.tree.cache(f"changes-2-{digest_of(ascii(code.path))}"), head_stamp(top)
    saved: dict[str, dict[str, tuple[bool, float, str]]] = cache.load() or {}
    known = saved.get(head, {})
    # A secret could be guessed from the fingerprint of its key alone.
    version = snapshot.digest(code.path) if may_hold_secrets(path) else now and now.fingerprint
    searched = f"{anchor.path} {anchor.scheme} {anchor.symbol} {version}"
    key = f"{searched} {digest_of(ascii(text))}"
    if key not in known:
        then = _details_then(snapshot, code.anchor) if now else None
        details = changed_details(text, then, now) if then and now else set()

        def find() -> DatedCommit:
            with objects_around(top) as objects:
                search = CommitSearch(snapshot, objects, anchor, now, details)
                return search.run(path, earlier_path if earlier_top == top else path)

        # Many findings are flagged by one change, such as that of a function that they all use.
        change = snapshot.once(("commit", code.path, searched, frozenset(details)), find)
        if change == UNKNOWN:  # a partial clone may yet download what it lacks
            return False, UNKNOWN
        known[key] = bool(details), change.time, change.description
        cache.save({head: known})
    is_spoken_of, time, description = known[key]
    return is_spoken_of, DatedCommit(time, description)


def _details_then(snapshot: Snapshot, anchor: Anchor) -> set[Detail] | None:
    def read() -> set[Detail] | None:
        then = definition_then(snapshot, anchor)
        return details_of(then) if then else None

    return snapshot.once(("details", version_key(anchor)), read)
