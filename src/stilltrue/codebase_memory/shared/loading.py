"""Reading a checkout's shared files on every call, while parsing only those that changed."""

import os
import threading
from collections import defaultdict
from functools import reduce
from hashlib import blake2b
from typing import Any

from stilltrue.checkout import Checkout
from stilltrue.codebase_memory.record import Record, reconciled
from stilltrue.codebase_memory.shared import ANCHORS, EXPORT, FINDINGS, FOLDER
from stilltrue.codebase_memory.shared.contents import Entry, Shared
from stilltrue.codebase_memory.stores import Store
from stilltrue.errors import warn
from stilltrue.freshness import Code
from stilltrue.freshness.anchor import AnchorSet, merged

_PROBLEMS_SHOWN = 3


class SharedFiles:
    """The shared files of one checkout. Threads may share it."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._lock = threading.Lock()
        self._versions: dict[str, object] = {}
        self._shared = Shared()

    def read(self, code: Code, store: Store) -> Shared:
        """Give what the files say now, and warn of the entries that had to be left out."""
        versions = {path: self._version(path) for path in self._paths()}
        with self._lock:
            if versions != self._versions:
                self._shared, self._versions = self._joined(versions, code, store), versions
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
        cache = self._checkout.cache("shared-2")
        known = cache.load() or {}
        changed = [
            path for path in versions if path not in known or known[path][0] != versions[path]
        ]
        if changed or len(known) != len(versions):
            from stilltrue.codebase_memory.shared.entries import parse

            known |= {path: (versions[path], parse(self._checkout, path)) for path in changed}
            known = {path: known[path] for path in versions}  # so a forgotten text leaves it too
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
                entries.append(Entry(path, each["line"], record, each["fields"]))
                shared.keys[record.id] += each["keys"]
                if path != EXPORT and not record.is_forgotten:
                    files[record.id].append(path)
            if "sets" in parsed:
                sets[parsed["id"]] += parsed["sets"]
                shared.keys[parsed["id"]] += parsed["keys"]
                files[parsed["id"]].append(path)
        shared.in_folder = _by_id([entry for entry in entries if entry.path != EXPORT])
        for id, record in shared.in_folder.items():
            shared.files[id] = files[id]
            if not record.is_forgotten:
                # Merging hashes every set, and most findings have only one.
                anchors = merged(sets[id]) if len(sets[id]) > 1 else sets[id]
                shared.in_folder[id] = record._replace(anchors=anchors)
        shared.records = dict(shared.in_folder)
        for id, record in _by_id([entry for entry in entries if entry.path == EXPORT]).items():
            shared.records[id] = reconciled(shared.records.get(id), record)
        if by_hand := [entry for entry in entries if _is_incomplete(entry, shared)]:
            from stilltrue.codebase_memory.shared.by_hand import complete

            return complete(shared, by_hand, code, store)
        return shared


def _is_ignored(name: str) -> bool:
    return name.startswith(".") or name.lower() == "readme.md"


def _is_incomplete(entry: Entry, shared: Shared) -> bool:
    """Tell whether an entry still needs its anchors, or what `store` would have filled in."""
    record = shared.records[entry.record.id]
    if entry.fields is None or record.is_forgotten:
        return False
    return "id" not in entry.fields or not record.anchors


def _by_id(entries: list[Entry]) -> dict[str, Record]:
    """Join each finding's versions. The latest one's text stands."""
    versions = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.record.last_revised, reverse=True):
        versions[entry.record.id].append(entry.record)
    return {id: reduce(reconciled, records) for id, records in versions.items()}
