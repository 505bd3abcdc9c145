"""Going over findings by hand, where time passes between seeing one and acting on it.

Each action takes the token of what was shown, and is refused if that is no longer so.
"""

import json
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.codebase_memory import writing
from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.listing import (
    Judged,
    Listed,
    judge_listed,
    list_findings,
    state_of_files,
)
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.record import Record, Settling
from stilltrue.errors import InvalidInputError, UnknownFindingError
from stilltrue.freshness.anchoring.capture import fingerprints_at
from stilltrue.symbols.digests import digest_of

if TYPE_CHECKING:
    from stilltrue.codebase_memory.searching import Searcher


class ChangedError(InvalidInputError):
    """A finding or its code is not as it was shown."""


class ReplacedError(ChangedError):
    """Another finding applies in place of this one."""

    def __init__(self, other: str) -> None:
        super().__init__("Another finding has taken the place of the one that you saw.")
        self.other = other


class RepeatError(InvalidInputError):
    """A correction has the very text of another finding, with which it would be merged."""

    def __init__(self, other: str) -> None:
        super().__init__("Another finding already says exactly that.")
        self.other = other


class Shown(NamedTuple):
    """A finding, with all that its own page needs."""

    finding: Finding
    token: str
    """Stands for its text and its code. An edit elsewhere in the file leaves it as it is."""
    history: list[Finding]
    family: list[str]
    successor: str
    """The id of a finding that took its place and can be opened, or "" if there is none."""
    is_withdrawn: bool


class Review:
    """One call's view of a memory. An action with no token acts on whatever is there."""

    def __init__(self, reader: FindingReader, searcher: Callable[[], "Searcher"]) -> None:
        self.reader = reader
        self._searcher = searcher

    def listed(self) -> list[Listed]:
        """List the findings that apply in this checkout, without their verdicts."""
        return list_findings(self.reader)

    def judge(self, listed: Iterable[Listed]) -> list[Judged]:
        return judge_listed(self.reader, listed)

    def is_current(self, judged: Judged, listed: Listed) -> bool:
        """Tell whether a finding and the files behind it are as they were when it was judged."""
        if judged.version != listed.version:
            return False
        if judged.all_files and judged.all_files != state_of_files(self.reader.snapshot):
            return False
        return not judged.digests or self.reader.snapshot.matches(judged.digests)

    def ids_near(self, path: str) -> set[str]:
        """Find the findings that may be anchored in a file, wherever their code was at first."""
        return self.reader.candidates(path, None) or set()

    def search(self, query: str) -> list[str]:
        """List the id of every finding that is relevant to a query, best first."""
        return self._searcher().ranked_ids(self.reader.view, query)

    def show(self, id: str) -> Shown:
        reader = self.reader
        record = reader.record(id)
        finding = reader.shown(record)
        history = reader.findings(reader.corrections.predecessors(record))
        token, successor = token_of(reader, finding), _successor(reader, finding)
        return Shown(finding, token, history, self.family(id), successor, record.is_withdrawn)

    def family(self, id: str) -> list[str]:
        """List a finding's whole id, then those of the findings linked to it by corrections."""
        id = self.reader.record(id).id
        return [id, *sorted(self.reader.corrections.family(id) - {id})]

    def confirm(self, id: str, token: str, settling: Settling | None = None) -> Finding:
        """Anchor a finding to the code that was shown."""
        reader = self.reader
        _require_open(reader, _as_shown(reader, id, token))
        return self._finding(writing.confirm(reader, id, settling))

    def retire(self, id: str, token: str, settling: Settling | None = None) -> Finding:
        """End the finding that was shown, and keep its text."""
        _as_shown(self.reader, id, token)
        return self._finding(writing.retire(self.reader, id, settling))

    def forget_all(self, ids: Iterable[str], *, missing_ok: bool = False) -> list[str]:
        """Erase findings whatever they say by now, all or none, and return their whole ids."""
        reader = self.reader
        try:
            records = {record.id: record for record in (writing.to_forget(reader, i) for i in ids)}
        except UnknownFindingError:
            if missing_ok:
                return []
            raise
        reader.findings(records.values())  # which parses the code before the database is locked
        with reader.store.transaction():
            writing.forget(reader, records.values())
        return list(records)

    def forget(self, id: str, token: str) -> None:
        """Erase the text that was shown."""
        _as_shown(self.reader, id, token)  # which parses the code before the database is locked
        with self.reader.store.transaction():
            reader = self.reader.renewed()
            _as_shown(reader, id, token)
            writing.forget(reader, [reader.record(id)])

    def correct(self, id: str, token: str, content: str, path: str | None) -> Finding:
        """Replace a finding by new text on `path`, which is "" for no file and None for its own."""
        reader = self.reader
        old = _as_shown(reader, id, token)
        _require_open(reader, old)
        path = old["file_path"] if path is None else _existing(reader, path, old)
        return self.replace(id, token, writing.draft_correction(reader, old, content, path))

    def replace(self, id: str, token: str, draft: Record) -> Finding:
        """Store a drafted correction of the finding that was shown."""
        with self.reader.store.transaction():
            reader = self.reader.renewed()
            old = _as_shown(reader, id, token)
            if (twin := writing.twin_of(reader, draft)) and twin.id != old["id"]:
                raise RepeatError(twin.id)
            record = writing.keep(reader, draft)
        self._searcher().embed_new([record])
        return self._finding(record.id)

    def _finding(self, id: str) -> Finding:
        reader = self.reader.renewed()
        return reader.finding(reader.record(id))


def token_of(reader: FindingReader, finding: Finding) -> str:
    """Digest a finding and its code, so that a later change to either can be told."""
    code = [
        (place["path"], place["symbol"], fingerprints_at(reader.snapshot, place))
        for place in finding["anchors"]
    ]
    text = [finding["content"], finding["finding_type"], finding["metadata"]]
    seen = [text, finding["replaced_by"], finding["status"], code]
    return digest_of(json.dumps(seen, sort_keys=True))


def _as_shown(reader: FindingReader, id: str, token: str) -> Finding:
    finding = reader.finding(reader.record(id))
    if token == token_of(reader, finding):
        return finding
    if finding["replaced_by"]:
        raise _replaced(reader, finding)
    raise ChangedError("This finding or its code has changed since you opened it.")


def _require_open(reader: FindingReader, finding: Finding) -> None:
    if not reader.corrections.is_open(reader.record(finding["id"])):
        raise _replaced(reader, finding)


def _replaced(reader: FindingReader, finding: Finding) -> ChangedError:
    """Make the error that names the finding which applies, however many corrections away it is."""
    if applying := _applying_in_family(reader, finding):
        return ReplacedError(applying)
    if finding["retired"]:
        return ChangedError("This finding has been retired.")
    return ChangedError("This finding was replaced, and its replacement has been forgotten.")


def _successor(reader: FindingReader, finding: Finding) -> str:
    if not (id := finding["replaced_by"]):
        return ""
    other = reader.view.get([id]).get(id)
    if other and not other.is_forgotten and id != finding["id"]:
        return id
    return _applying_in_family(reader, finding)


def _applying_in_family(reader: FindingReader, finding: Finding) -> str:
    family = reader.view.get(sorted(reader.corrections.family(finding["id"])))
    return next((each.id for each in reader.applying(family.values())), "")


def _existing(reader: FindingReader, typed: str, old: Finding) -> str:
    """Give a typed path in its one form. A file that was never here to check may stay."""
    tree = reader.snapshot.tree
    if not typed or (typed == old["file_path"] and old["status"] != "stale"):
        return typed
    if not tree.exists(path := tree.resolve(typed)):
        raise InvalidInputError(
            f"{typed} is not in this checkout. Give the file that the finding is about, or none."
        )
    return "" if path == "." else path
