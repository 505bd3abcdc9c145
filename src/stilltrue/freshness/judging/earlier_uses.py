"""Anchors whose uses an earlier resolver found, completed from the commit that they were made on.

What is worked out is only cached, so the stored anchor stays as its release wrote it.
"""

import math
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from itertools import islice
from json import dumps
from typing import TYPE_CHECKING

from stilltrue import deadline
from stilltrue.checkout.git import work_tree
from stilltrue.checkout.git_folder import head_stamp
from stilltrue.errors import StilltrueError
from stilltrue.freshness.reading.surroundings import hashes_around, with_lookup_hash
from stilltrue.freshness.snapshot import Code, Snapshot
from stilltrue.freshness.stored.anchor import GUESSED, RESOLVER_VERSION, Anchor, RecordedUse
from stilltrue.freshness.stored.schemes import TEXT, scheme_for
from stilltrue.languages.outline import Outline
from stilltrue.symbols.digests import digest_of

if TYPE_CHECKING:
    from stilltrue.checkout.revision import Revision

_MAX_LATER_COMMITS = 5


class _CodeAtCommit(Code):
    """A commit's code. A file that is the same today is parsed once for both."""

    def __init__(self, revision: "Revision", now: Snapshot) -> None:
        super().__init__(revision)
        self._now = now

    def outline(self, path: str, digest: str) -> Outline | None:
        if self._now.digest(path) == digest:
            return self._now.code.outline(path, digest)
        return super().outline(path, digest)


def with_todays_uses(snapshot: Snapshot, anchor: Anchor, at: str) -> Anchor:
    """Return an anchor with the uses that it would have today, if git has the code it was made on.

    A hook does not wait for this while the files that the anchor recorded are unchanged.
    """
    is_code = anchor.digests and TEXT != anchor.scheme == scheme_for(anchor.path)
    if anchor.resolver == RESOLVER_VERSION or not is_code:
        return anchor
    if (top := work_tree(snapshot.tree.root)) is None:
        return anchor
    cache = snapshot.tree.cache(f"uses-{RESOLVER_VERSION}-{digest_of(ascii(anchor.path))}")
    known, key = cache.load() or {}, digest_of(dumps(anchor) + at)
    found, head_then = known.get(key, (None, None))
    if found is None:
        is_in_hook = deadline.seconds_left() != math.inf
        if (is_in_hook and snapshot.matches(anchor.digests)) or head_then == head_stamp(top):
            return anchor
        if _has_changed(snapshot, anchor):  # so its uses have no say in the verdict
            return anchor
        if made := _made_again(snapshot, anchor, at):
            uses = {name: tuple(use) for name, use in made.uses.items()}
            found = uses, made.digests, made.surroundings
        cache.save({**known, key: (found, head_stamp(top))})
    if found is None:
        return anchor
    uses, digests, surroundings = found
    return anchor._replace(
        uses={name: RecordedUse._make(use) for name, use in uses.items()},
        indirect_uses={},
        digests=digests,
        surroundings=surroundings,
        resolver=RESOLVER_VERSION,
    )


def _has_changed(snapshot: Snapshot, anchor: Anchor) -> bool:
    if snapshot.digest(anchor.path) == anchor.digests.get(anchor.path):
        return False
    now = snapshot.counterpart(anchor, anchor.path)
    return now is not None and now.fingerprint != anchor.fingerprint


def _made_again(snapshot: Snapshot, anchor: Anchor, at: str) -> Anchor | None:
    for commit in _likely_commits(snapshot, anchor, at):
        try:
            revision, then = _snapshot_at(snapshot, commit)
            with revision:
                if then.matches(anchor.digests):
                    return _with_uses_in(then, anchor)
        except StilltrueError:  # this clone lacks some of its files
            snapshot.past = None
    return None


def _likely_commits(snapshot: Snapshot, anchor: Anchor, at: str) -> Iterator[str]:
    """Yield the last commit before an anchor, then those that may hold what was not yet in it."""
    from stilltrue.checkout.clone import MissingHistoryError
    from stilltrue.checkout.commits import log
    from stilltrue.checkout.history import Ancestry

    try:
        time = int(datetime.fromisoformat(at).timestamp())
    except (ValueError, OverflowError, OSError):
        return
    with closing(Ancestry(snapshot.tree.root)) as history, suppress(MissingHistoryError):
        yield from filter(None, [history.head_at(time)])
        later = log(history.root, "HEAD", "--reverse", f"--max-age={time}", paths=[*anchor.digests])
        yield from (each.id for each in islice(later, _MAX_LATER_COMMITS))


def _snapshot_at(now: Snapshot, commit: str) -> "tuple[Revision, Snapshot]":
    """Show a commit. What was parsed for the last one is kept, as most files are the same."""
    from stilltrue.checkout.revision import Revision

    if now.past is None:
        revision = Revision(now.tree.root, commit)
        now.past = revision, Snapshot(_CodeAtCommit(revision, now))
    revision, then = now.past
    if revision.commit != commit:
        revision.switch(commit)
        now.past = revision, Snapshot(then.code)
    return now.past


def _with_uses_in(then: Snapshot, anchor: Anchor) -> Anchor | None:
    from stilltrue.freshness.reading.uses import uses_of  # this is what loads the parsers

    with then.consulting() as digests:
        if (definition := then.definition(anchor.path, anchor.symbol)) is None:
            return None
        uses = uses_of(then, anchor.path, definition)
    if any(map(then.why_hidden, digests)):
        return None
    found = {use.location for use in uses.values()}
    for name, use in anchor.recorded_uses.items():
        if use.fingerprint and use.location not in found:
            uses[f"{name}{GUESSED}"] = use._replace(via=GUESSED)
    around = hashes_around(anchor.path, definition)
    made = anchor._replace(uses=uses, digests=anchor.digests | digests, surroundings=around)
    return with_lookup_hash(then, made)
