"""Reading a checkout's shared files on every call, while parsing only those that changed."""

import os
import threading
from collections import defaultdict
from functools import reduce
from hashlib import blake2b
from typing import Any

from stilltrue import deadline
from stilltrue.checkout import Checkout
from stilltrue.codebase_memory.record import Record, reconciled
from stilltrue.codebase_memory.shared import ANCHORS, EXPORT, FINDINGS, FOLDER
from stilltrue.codebase_memory.shared.contents import Shared, SharedVersion
from stilltrue.codebase_memory.shared.edits import HandEdit, name_hash, unwrapped, with_named_code
from stilltrue.codebase_memory.shared.seen_edits import edited_elsewhere, has_spent_edits
from stilltrue.codebase_memory.stores import Store
from stilltrue.errors import warn
from stilltrue.freshness import Code
from stilltrue.freshness.stored.anchor import AnchorSet, merged
from stilltrue.freshness.stored.lookup_keys import keys_of_finding

_PROBLEMS_SHOWN = 3
_FILES_BETWEEN_LOOKS = 200  # at the deadline, so a small folder is always read whole


class SharedFiles:
    """The shared files of one checkout. Threads may share it."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._lock = threading.Lock()
        self._versions: dict[str, object] | None = None
        self._shared = Shared()

    def read(self, code: Code, store: Store) -> Shared:
        """Give what the files say now, and warn of the entries that had to be left out."""
        versions = {path: self._version(path) for path in self._paths()}
        with self._lock:
            if versions != self._versions or has_spent_edits(self._shared, store):
                self._shared, self._versions = self._joined(versions, code, store), versions
                if deadline.unreached():  # so the next call takes in the rest
                    self._versions = None
            shared = self._shared
        for problem in shared.problems[:_PROBLEMS_SHOWN]:
            warn(problem)
        if len(shared.problems) > _PROBLEMS_SHOWN:
            warn(f"{FOLDER} has {len(shared.problems) - _PROBLEMS_SHOWN:,} more such problems.")
        return shared

    def _paths(self) -> list[str]:
        checkout = self._checkout
        if not checkout.is_folder(FOLDER):
            return []
        paths = [EXPORT] if checkout.exists(EXPORT) else []
        for folder in filter(checkout.is_folder, (FINDINGS, ANCHORS)):
            try:
                names = sorted(os.listdir(checkout.root / folder))
            except OSError as error:
                warn(f"{folder} cannot be read, so its findings are left out: {error.strerror}.")
                continue
            paths += (f"{folder}/{name}" for name in names if not _is_ignored(name))
        return paths

    def _version(self, path: str) -> object:
        """Give a value that changes whenever the file does."""
        if stamp := self._checkout.stamp(path):
            return stamp
        data = self._checkout.read_bytes(path)
        return os.urandom(8) if data is None and path == EXPORT else blake2b(data or b"").digest()

    def _parsed(self, versions: dict[str, object]) -> dict[str, dict[str, Any]]:
        cache = self._checkout.cache("shared-edits-4")
        known = cache.load() or {}
        changed = [
            path for path in versions if path not in known or known[path][0] != versions[path]
        ]
        if changed or len(known) != len(versions):
            from stilltrue.codebase_memory.shared.entries import parse

            # A file that is gone or changed leaves the cache, and a forgotten text with it.
            known = {path: known[path] for path in versions.keys() - changed}
            try:
                for path in changed:
                    known[path] = versions[path], parse(self._checkout, path)
                    if len(known) % _FILES_BETWEEN_LOOKS == 0:
                        deadline.check()  # some files alone could bring back a replaced finding
            finally:
                cache.save(known)
        return {path: known[path][1] for path in versions}

    def _joined(self, versions: dict[str, object], code: Code, store: Store) -> Shared:
        shared, entries = Shared(), []
        sets: dict[str, list[AnchorSet]] = defaultdict(list)
        files: dict[str, list[str]] = defaultdict(list)
        for path, parsed in self._parsed(versions).items():
            shared.problems += (f"{path}: {problem}" for problem in parsed["problems"])
            for each in parsed.get("entries", ()):
                record = Record(*each["record"])
                edit = HandEdit(*each["edit"]) if each.get("edit") else None
                entries.append(SharedVersion(path, each["line"], record, each["fields"], edit))
                shared.keys[record.id] += each["keys"]
                if path != EXPORT and not record.is_forgotten:
                    files[record.id].append(path)
            if "sets" in parsed:
                sets[parsed["id"]] += parsed["sets"]
                shared.keys[parsed["id"]] += parsed["keys"]
                files[parsed["id"]].append(path)
        shared.edited = [entry for entry in entries if entry.edit]
        shared.in_folder = _by_id([entry for entry in entries if entry.path != EXPORT])
        self._prefer_edited_texts(shared, entries)
        for id, record in shared.in_folder.items():
            shared.files[id] = files[id]
            if not record.is_forgotten:
                # Merging hashes every set, and most findings have only one.
                anchors = merged(record.standing(sets[id])) if len(sets[id]) > 1 else sets[id]
                shared.in_folder[id] = record._replace(anchors=anchors)
        shared.records = dict(shared.in_folder)
        for id, record in _by_id([entry for entry in entries if entry.path == EXPORT]).items():
            shared.records[id] = reconciled(shared.records.get(id), record)
        shared.edited_elsewhere = edited_elsewhere(self._checkout.root, shared, store)
        _anchor_edits(shared, code, store)
        if by_hand := [entry for entry in entries if _is_incomplete(entry, shared)]:
            from stilltrue.codebase_memory.shared.by_hand import complete

            return complete(shared, by_hand, code, store)
        return shared

    def _prefer_edited_texts(self, shared: Shared, entries: list[SharedVersion]) -> None:
        """Where a finding's files disagree, take the text that a reviewer gave it last."""
        versions = defaultdict(list)
        for entry in entries:
            if entry.path != EXPORT and not shared.in_folder[entry.record.id].is_forgotten:
                versions[entry.record.id].append(entry.record)
        disputed = [
            records
            for records in versions.values()
            if len(records) > 1 and len({unwrapped(each.content) for each in records}) > 1
        ]
        if not disputed:
            return
        from stilltrue.codebase_memory.shared.edit_history import EditHistory

        history = EditHistory(self._checkout.root, shared.edited)
        for records in disputed:
            latest = max(records, key=lambda each: (history.rank(each), each.last_revised))
            joined = shared.in_folder[latest.id]
            shared.in_folder[latest.id] = joined._replace(content=latest.content)


def _anchor_edits(shared: Shared, code: Code, store: Store) -> None:
    """Anchor the code that each edited text names, as if the text had been written by hand."""
    standing: dict[str, SharedVersion] = {}
    for entry in shared.edited:
        if entry.record.content == shared.records[entry.record.id].content:
            # Hand-written anchors are remembered by id, and each text needs its own.
            id = f"{entry.record.id}-{name_hash(unwrapped(entry.record.content))}"
            standing.setdefault(id, entry)
    if not standing:
        return
    from stilltrue.codebase_memory.shared.by_hand import complete

    texts, entries = Shared(), []
    for id, entry in standing.items():
        record = entry.record
        text = Record(id, record.content, record.file_path, "note", {}, [], record.created_at)
        texts.records[id] = text
        entries.append(SharedVersion(entry.path, 0, text, {"file_path": record.file_path}))
    anchored = complete(texts, entries, code, store)
    for id, text in (anchored.records | anchored.repeats).items():
        record = shared.records[standing[id].record.id]
        shared.named_by_edit[record.id] = text.anchors
        if not text.anchors:
            shared.unanchored_edits.add(record.id)
        anchors = with_named_code(record.anchors, text.anchors)
        shared.records[record.id] = record._replace(anchors=anchors)
        shared.keys[record.id] += keys_of_finding(record.file_path, text.anchors)


def _is_ignored(name: str) -> bool:
    return name.startswith(".") or name.lower() == "readme.md"


def _is_incomplete(entry: SharedVersion, shared: Shared) -> bool:
    """Tell whether an entry still needs its anchors, or what `store` would have filled in."""
    record = shared.records[entry.record.id]
    if entry.fields is None or record.is_forgotten:
        return False
    return "id" not in entry.fields or not record.anchors


def _by_id(entries: list[SharedVersion]) -> dict[str, Record]:
    """Join each finding's versions. The latest one's text stands."""
    versions = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.record.last_revised, reverse=True):
        versions[entry.record.id].append(entry.record)
    return {id: reduce(reconciled, records) for id, records in versions.items()}
