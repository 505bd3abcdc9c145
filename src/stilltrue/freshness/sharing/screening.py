"""Anchors as they may be committed: with no source, and with hashes only of code that git has.

Whoever has a hash can test guesses at the code behind it, such as a password in `.env`.
"""

from collections.abc import Sequence
from posixpath import basename
from typing import Any

from stilltrue.freshness.reading.containers import member_hashes, named_lines
from stilltrue.freshness.reading.history import definition_then
from stilltrue.freshness.reading.named_keys import word_places
from stilltrue.freshness.reading.source import may_hold_secrets
from stilltrue.freshness.reading.surroundings import (
    LOOKUP,
    hashes_around,
    lookup_files,
    lookup_hash,
)
from stilltrue.freshness.reading.uses import depended_on
from stilltrue.freshness.relocating import moves
from stilltrue.freshness.sharing.given_to_git import GivenToGit
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import (
    Anchor,
    AnchorSet,
    RecordedUse,
    anchors_of,
    in_full,
    is_copy,
    is_damaged,
    read_anchors,
    set_key,
)
from stilltrue.freshness.stored.packing import packed
from stilltrue.freshness.stored.schemes import scheme_for
from stilltrue.freshness.stored.withheld import IDENTIFYING_KEYS, OUTDATED, PLACEHOLDERS, WITHHELD
from stilltrue.languages.outline import fingerprint
from stilltrue.symbols.open_types import continuations
from stilltrue.symbols.redacted import redacted_text

_NO_HASH = ("", None, *PLACEHOLDERS)


class Screen:
    """Decides, for one call, what git may be given of each set of anchors."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._git = GivenToGit(snapshot)
        self.waiting: set[str] = set()
        """The files whose hashes were withheld, and that `git add` would take."""

    def for_git(self, stored: AnchorSet) -> AnchorSet:
        """Return a set as it may be committed, in few bytes."""
        full = in_full(stored)
        anchors = [
            packed(self._anchor(each).to_json())
            if isinstance(each, Anchor)
            else _without_hashes(fields)
            for fields, each in zip(full["anchors"], read_anchors(full), strict=False)
        ]
        return {**full, "anchors": anchors or [_without_hashes(it) for it in full["anchors"]]}

    def lacking(self, own: Sequence[AnchorSet], shared: Sequence[AnchorSet]) -> list[AnchorSet]:
        """List those of a finding's sets that would tell a clone more than `shared` does."""
        known = {set_key(each) for each in shared}
        others = (each for each in own if set_key(each) not in known and not is_damaged(each))
        return [each for each in others if not shared or not self._is_told(each, shared)]

    def exposed(self, stored: AnchorSet) -> set[str]:
        """Name the files of which a set that is already shared gives away source or values."""
        paths = set()
        for anchor in anchors_of(stored):
            if anchor.source or self._shows_secret_lines(anchor):
                paths.add(anchor.path)
            paths.update(path for path, it in anchor.digests.items() if self._is_secret(path, it))
        return paths

    def _is_told(self, stored: AnchorSet, shared: Sequence[AnchorSet]) -> bool:
        screened = self.for_git(stored)
        fuller = (each for each in shared if is_copy(screened, each))
        return any(each["at"] >= stored["at"] or is_copy(each, stored) for each in fuller)

    def _is_secret(self, path: str, digest: str) -> bool:
        """Return whether a hash is of a private file. A squash loses other versions harmlessly."""
        git = self._git
        is_plain_code = git.is_tracked(path) and not may_hold_secrets(path)
        if is_plain_code or self._is_given(path, digest):
            return False
        if git.is_private(path) and not git.is_tracked(path):
            return True
        return may_hold_secrets(path) and git.has_whole_history()

    def _shows_secret_lines(self, anchor: Anchor) -> bool:
        """Return whether it hashes single lines of a file of secrets, which outlast a purge."""
        if not may_hold_secrets(anchor.path) or all(it in _NO_HASH for it in anchor.named.values()):
            return False
        text = self._git.text(anchor.path, anchor.digests.get(anchor.path, ""))
        text = text or self._snapshot.tree.read_text(anchor.path) or ""
        return ".env" in basename(anchor.path) or redacted_text(anchor.path, text) != text

    def _is_given(self, path: str, digest: str) -> bool:
        return digest in _NO_HASH or self._git.text(path, digest) is not None

    def _anchor(self, anchor: Anchor) -> Anchor:
        anchor = anchor._replace(source="")
        if anchor.fingerprint in _NO_HASH:
            return anchor
        if self._shows_secret_lines(anchor):
            anchor = anchor._replace(named=dict.fromkeys(anchor.named, WITHHELD))
        digest = anchor.digests.get(anchor.path)
        if digest in _NO_HASH or not self._is_given(anchor.path, digest or ""):
            if (found := self._code_in_git(anchor)) is None:
                return self._without_code(anchor)
            anchor = self._as_far_as(anchor, found)
        surroundings = dict(anchor.surroundings)
        if LOOKUP in surroundings and not self._is_lookup_public(anchor):
            surroundings[LOOKUP] = OUTDATED
        return anchor._replace(
            surroundings=surroundings,
            uses={name: self._use(anchor, use) for name, use in anchor.uses.items()},
            indirect_uses={
                name: self._use(anchor, it) for name, it in anchor.indirect_uses.items()
            },
            digests={
                path: each if self._is_given(path, each) else self._placeholder(path)
                for path, each in anchor.digests.items()
            },
        )

    def _placeholder(self, path: str) -> str:
        return WITHHELD if self._git.is_private(path) else OUTDATED

    def _code_in_git(self, anchor: Anchor) -> moves.Located | None:
        """Find the anchored code in another version of its file, one that git may have."""
        if anchor.has_file_fingerprint:
            anchor = anchor._replace(symbol="", kind="file", has_file_fingerprint=False)
        here = self._snapshot.counterpart(anchor, anchor.path)
        places = [moves.Located(anchor.path, here)] if here else moves.find(self._snapshot, anchor)
        for path, definition in places:
            if definition.fingerprint == anchor.fingerprint and self._git.is_public(path):
                return moves.Located(path, definition)
        then = definition_then(self._snapshot, anchor)
        return moves.Located(anchor.path, then) if then else None

    def _as_far_as(self, anchor: Anchor, found: moves.Located) -> Anchor:
        """Keep only what `found` bears out of the things that the fingerprint does not cover."""
        path, definition = found
        keys = self._snapshot.keys(path) if anchor.words and self._git.is_public(path) else None
        around = hashes_around(path, definition) | {LOOKUP: anchor.surroundings.get(LOOKUP, "")}
        files = (
            each for each in anchor.digests if each != anchor.path and self._git.is_public(each)
        )
        outlines = [definition.outline, *filter(None, map(self._snapshot.outline, files))]
        beside = {each.short_name for outline in outlines for each in outline.definitions.values()}
        return anchor._replace(
            bases=anchor.bases if anchor.bases in ("", definition.owner_bases) else OUTDATED,
            surroundings=_borne_out(anchor.surroundings, around),
            words=_borne_out(anchor.words, word_places(keys, anchor.words) if keys else {}),
            siblings={name: it for name, it in anchor.siblings.items() if not it or name in beside},
            identical_siblings=[
                name for name in anchor.identical_siblings if name.rpartition(".")[2] in beside
            ],
        )

    def _without_code(self, anchor: Anchor) -> Anchor:
        """Keep only where the code is. Even the names in it are its source."""
        mark = self._placeholder(anchor.path)
        bare = Anchor(
            anchor.path,
            anchor.kind,
            anchor.symbol,
            mark,
            lookalikes=anchor.lookalikes,
            is_common=anchor.is_common,
            spelled=anchor.spelled,
            scheme=anchor.scheme,
            is_loosely_named=anchor.is_loosely_named,
            has_file_fingerprint=anchor.has_file_fingerprint,
        )
        if mark == WITHHELD and anchor.path in self._snapshot.files:
            self.waiting.add(anchor.path)
        here = self._snapshot.counterpart(anchor, anchor.path) if mark == OUTDATED else None
        if not here or not anchor.is_container:
            return bare
        members = member_hashes(here)  # so that a clone tells, as its author does, what changed
        return bare._replace(
            named=_borne_out(anchor.named, named_lines(here, anchor.named)),
            members={name: it for name, it in anchor.members.items() if members.get(name) == it},
        )

    def _use(self, anchor: Anchor, use: RecordedUse) -> RecordedUse:
        if use.fingerprint in _NO_HASH:
            return use
        used = self._snapshot.kind(use.path, use.symbol)
        # The hash of a declaration also covers its body, which may be in another file.
        rest = continuations(self._snapshot, use.path, use.symbol) if used else ()
        paths = [use.path, *(path for path, _ in rest)]
        digests = [(path, anchor.digests.get(path, OUTDATED)) for path in paths]
        if all(it not in _NO_HASH and self._is_given(path, it) for path, it in digests):
            return use
        is_public = all(map(self._git.is_public, paths))
        today = used and is_public and depended_on(self._snapshot, *use.location, by_fields=True)
        if use.fingerprint == today:
            return use
        then = Anchor(
            use.path, "function", use.symbol, use.fingerprint, scheme=scheme_for(use.path)
        )
        if definition_then(self._snapshot, then):
            return use
        return use._replace(
            fingerprint=WITHHELD if any(map(self._git.is_private, paths)) else OUTDATED
        )

    def _is_lookup_public(self, anchor: Anchor) -> bool:
        then = anchor.surroundings[LOOKUP]
        if fingerprint([]).startswith(then):  # of no file at all
            return True
        is_public = all(map(self._git.is_public, lookup_files(self._snapshot, anchor)))
        return is_public and then == lookup_hash(self._snapshot, anchor)


def _borne_out(hashes: dict[str, str], public: dict[str, str]) -> dict[str, str]:
    return {
        key: it if it in (*_NO_HASH, public.get(key)) else OUTDATED for key, it in hashes.items()
    }


def _without_hashes(fields: dict[str, Any]) -> dict[str, Any]:
    """Keep only the place of an anchor that this release cannot read, and so cannot screen."""
    place = {key: fields[key] for key in IDENTIFYING_KEYS if key in fields}
    return {**place, "fingerprint": WITHHELD}
