"""The memory that programs use.

Opening it and reading a file's findings loads no model, parser or numpy, because a hook does
that for every file an agent reads. So the modules that need them are imported where they are used.
"""

import copy
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from stilltrue.checkout import Checkout
from stilltrue.checkout.identity import Identity, identify
from stilltrue.checkout.paths import PathSet
from stilltrue.codebase_memory import limits
from stilltrue.codebase_memory.disk import inside
from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.reading import FindingReader, is_within
from stilltrue.codebase_memory.record import Record, newest_first
from stilltrue.codebase_memory.rendering import format_recalled
from stilltrue.codebase_memory.shared import EXPORT, FOLDER
from stilltrue.codebase_memory.shared.contents import Shared
from stilltrue.codebase_memory.shared.loading import SharedFiles
from stilltrue.codebase_memory.stores import Store, codebases, open_store
from stilltrue.codebase_memory.view import View
from stilltrue.errors import InvalidInputError, collect_warnings
from stilltrue.freshness import Code, Snapshot
from stilltrue.search import DEFAULT_THRESHOLD

if TYPE_CHECKING:
    from stilltrue.codebase_memory.review import Review
    from stilltrue.codebase_memory.searching import Progress, Searcher
    from stilltrue.codebase_memory.shared.saving import Sharing
    from stilltrue.codebase_memory.survey import Survey

StrPath = str | os.PathLike[str]
Embedder = StrPath | Callable[[list[str]], Any]
_T = TypeVar("_T")

_STALE_WEIGHT = 0.9
_CONTRADICTED_WEIGHT = 0.75


class CodebaseMemory:
    """Findings about one codebase, each checked against the code whenever it is read.

    Threads may share one, and processes may share its database.

    Args:
        codebase_id: Default: `STILLTRUE_CODEBASE`, else derived from the repository.
        root: The repository. Default: the git work tree around the working directory.
        database: A SQLite file or a `postgresql://` URL. Default: `STILLTRUE_DATABASE`, else a
            file in the user's data folder.
        embedder: A Hugging Face name, a folder, or a function from a list of texts to vectors.
        download: Whether a model that is not on this machine may be fetched.
    """

    def __init__(
        self,
        codebase_id: str | None = None,
        *,
        root: StrPath | None = None,
        database: StrPath | None = None,
        embedder: Embedder | None = None,
        download: bool = True,
    ) -> None:
        self._enter(Checkout.find(root))
        if codebase_id is None:
            codebase_id = os.environ.get("STILLTRUE_CODEBASE") or None
        if codebase_id is not None:
            limits.check_text("codebase_id", codebase_id, limits.MAX_NAME_CHARACTERS)
        identity = Identity(codebase_id) if codebase_id else identify(self.root)
        self._store = open_store(database, identity)
        self._searcher = _once(lambda: _load_searcher(self._store, embedder, download))

    @property
    def root(self) -> Path:
        return self._code.tree.root

    @property
    def checkout(self) -> Checkout:
        """The files that findings are judged against. Outside a project, they are never listed."""
        return self._checkout

    @property
    def codebase_id(self) -> str:
        return self._store.codebase

    @property
    def database(self) -> str:
        """The path or URL, without any password."""
        return self._store.location

    def in_checkout(self, root: StrPath) -> Self:
        """Return this memory as another checkout of the codebase sees it, such as a worktree.

        The two share the database and the model, so closing either closes both.
        """
        other = copy.copy(self)
        other._enter(Checkout(root))
        return other

    def store(
        self,
        content: str,
        *,
        file_path: StrPath = "",
        finding_type: str | None = None,
        metadata: dict[str, Any] | None = None,
        symbols: Iterable[str] | None = None,
        replaces: str | None = None,
        private: bool | None = None,
    ) -> str:
        """Keep a finding, anchored to today's code, and return its id.

        The same text on the same file keeps its id and is anchored anew.

        Args:
            finding_type: Default: that of the finding which it replaces, else "note".
            symbols: Definitions to anchor to, such as `Session.refresh`. Default: those that
                `content` names as code, else the whole file.
            replaces: The id of a finding that this one corrects. That one becomes history,
                except in a checkout that has its code and not this one's.
            private: Whether it is for you alone, and so is never shared. Default: it is not,
                unless it corrects or repeats a private finding.
        """
        given = {
            "content": content,
            "file_path": file_path,
            "finding_type": finding_type,
            "metadata": metadata,
            "symbols": symbols,
            "replaces": replaces,
            "private": private,
        }
        from stilltrue.codebase_memory.writing import draft

        reader = self._reader()
        return self._keep(reader, [(draft(reader, given), private)])[0].id

    def store_many(self, findings: Iterable[Mapping[str, Any]]) -> int:
        """Store all or none, each with the keys of `store`. Returns how many were given."""
        from stilltrue.codebase_memory.writing import draft

        reader, drafts = self._reader(), []
        for number, given in enumerate(findings, 1):
            try:
                drafts.append((draft(reader, given), given.get("private")))
            except InvalidInputError as error:
                raise type(error)(f"Finding {number}: {error} None was stored.") from error
        return len(self._keep(reader, drafts))

    def recall(
        self,
        query: str,
        *,
        top_k: int = 5,
        score_threshold: float = DEFAULT_THRESHOLD,
        file_path: StrPath | None = None,
        finding_type: str | None = None,
        include_stale: bool = True,
    ) -> list[Finding]:
        """The findings most relevant to `query`, best first.

        Args:
            score_threshold: The least `similarity`. An exact rare identifier passes without it.
            file_path: Only findings on this file, or in this folder.
        """
        limits.check_text("The query", query)
        limits.check_top_k(top_k)
        limits.check_threshold(score_threshold)
        reader, searcher = self._reader(), self._searcher()
        path = None if file_path is None else reader.path(file_path)
        if reader.view.is_empty():
            return []  # without waiting for the model
        among = reader.candidates(path, finding_type)
        best: list[Finding] = []
        asked = searcher.query(reader.view, query, score_threshold)
        for match, record in searcher.matches(reader, asked, top_k, among):
            finding = reader.finding(record)
            is_stale = finding["status"] == "stale"
            if is_within(finding, path) and (include_stale or not is_stale):
                finding["score"] = match.score * _weight(finding)
                finding["similarity"] = match.similarity
                best = sorted([*best, finding], key=lambda each: -each["score"])[:top_k]
            if len(best) == top_k and match.score <= best[-1]["score"]:
                break  # none that follows can do better, so none is judged
        return reader.with_evidence(best)

    def format_recall(
        self, query: str, *, top_k: int = 5, score_threshold: float = DEFAULT_THRESHOLD
    ) -> str:
        """`recall`, as text for a model to read."""
        return format_recalled(self.recall(query, top_k=top_k, score_threshold=score_threshold))

    def get(self, id: str) -> Finding:
        """Wherever an id is asked for, a unique start of four characters or more will do."""
        reader = self._reader()
        return reader.shown(reader.record(id))

    def list_all(
        self,
        *,
        file_path: StrPath | None = None,
        finding_type: str | None = None,
        evidence: bool = True,
    ) -> list[Finding]:
        """List the findings, newest first.

        Args:
            file_path: A file, a folder, or "" for notes on no file.
            evidence: False leaves `evidence` and `changed_by` empty, which is quicker.
        """
        reader = self._reader()
        path = None if file_path is None else reader.path(file_path)
        ids = reader.candidates(path, finding_type)
        records = reader.active() if ids is None else reader.applying(reader.view.get(ids).values())
        found = [each for each in reader.findings(newest_first(records)) if is_within(each, path)]
        return reader.with_evidence(found) if evidence else found

    def anchored_in(self, file_path: StrPath, *, evidence: bool = True) -> list[Finding]:
        """The findings on a file, and those on other files that name its code."""
        reader = self._reader()
        path = reader.path(file_path)
        spellings = reader.spellings(path)
        found = [
            finding
            for finding in reader.near(path)
            if spellings & {finding["file_path"], *(place["path"] for place in finding["anchors"])}
        ]
        return reader.with_evidence(found) if evidence else found

    def resting_on(self, file_paths: Iterable[StrPath], *, evidence: bool = True) -> list[Finding]:
        """The findings whose verdict depends on any of these files, be it only through a callee."""
        reader = self._reader()
        paths = PathSet(self._code.tree.relative(path) for path in file_paths)
        judged = ((record, reader.finding(record)) for record in reader.active())
        found = [
            finding
            for record, finding in judged
            if paths.overlaps(reader.files_behind(record, finding))
        ]
        return reader.with_evidence(found) if evidence else found

    def outdated_since(self, ref: str) -> list[Finding]:
        """Return the findings that this branch has made stale or suspect since it left `ref`.

        Uncommitted changes count. Findings that were already outdated are left out, unless the
        branch has made the code contradict them, or has shared them contradicted.
        """
        from stilltrue.codebase_memory.effects import outdated_since

        reader = self._reader()
        return reader.with_evidence(outdated_since(reader, ref))

    def survey(self, snapshot: Snapshot | None = None) -> "Survey":
        """Return the view through which hooks ask about all findings without judging them all.

        Args:
            snapshot: The checkout, for a caller that has parsed some of it already.
        """
        from stilltrue.codebase_memory.survey import Survey

        return Survey(self._reader(snapshot))

    def review(self) -> "Review":
        """Return the view through which a person goes over the findings and settles them."""
        from stilltrue.codebase_memory.review import Review

        return Review(self._reader(), self._searcher)

    def similar(self, id: str) -> list[Finding]:
        """Findings that say much the same, or its opposite."""
        reader = self._reader()
        records = self._searcher().similar(reader, reader.record(id))
        return reader.with_evidence(reader.findings(records))

    def history(self, id: str) -> list[Finding]:
        """The findings that this one replaced, and those that they did, newest first."""
        reader = self._reader()
        records = reader.corrections.predecessors(reader.record(id))
        return reader.with_evidence(reader.findings(records))

    def confirm(self, id: str) -> Finding:
        """Anchor a finding to today's code too. It stays fresh where the earlier code is."""
        from stilltrue.codebase_memory.writing import confirm

        reader = self._reader()
        id, reader = confirm(reader, id), reader.renewed()
        return reader.shown(reader.record(id))

    def retire(self, id: str) -> Finding:
        """End a finding that the code has outgrown. Its text stays, and `get` still gives it.

        Like a corrected finding, it still applies in a checkout that has the earlier code.
        """
        from stilltrue.codebase_memory.writing import retire

        reader = self._reader()
        id, reader = retire(reader, id), reader.renewed()
        return reader.shown(reader.record(id))

    def forget(self, id: str) -> bool:
        """Erase your copy of a finding's text for good. False if there is no such finding.

        The team keeps one that is outdated here wherever its code stands, until you forget it
        there too.
        """
        return bool(self.review().forget_all([id], missing_ok=True))

    def invalidate(self, file_paths: Iterable[StrPath]) -> int:
        """Forget the findings on these files, and return how many there were."""
        from stilltrue.codebase_memory.writing import forget

        reader = self._reader()
        ids = {each["id"] for path in reader.paths(file_paths) for each in reader.on(path)}
        with self._store.transaction():
            forget(reader, reader.view.get(ids).values())
        return len(ids)

    def coverage_for(self, file_paths: Iterable[StrPath]) -> float:
        """The share of these files that have a finding which is not stale; 0 for no files."""
        reader = self._reader()
        paths = reader.paths(file_paths)
        covered = sum(any(each["status"] != "stale" for each in reader.on(path)) for path in paths)
        return covered / len(paths) if paths else 0.0

    def share(self, ids: Iterable[str] | None = None) -> list[str]:
        """Write the findings under `.stilltrue/` to be committed, and return the ids of the news.

        Only what the folder lacks is written, so it is safe to repeat. Private findings are left
        out, and so are new ones whose code is not in this checkout.

        Args:
            ids: Write only these, wherever their code is.
        """
        sharing = self.sharing(ids)
        sharing.warn_if_ignored()
        return sharing.write()

    def sharing(self, ids: Iterable[str] | None = None) -> "Sharing":
        """Return what `share` would write, and what it would leave out and why."""
        from stilltrue.codebase_memory.shared.saving import Sharing

        return Sharing(self._reader(), [ids] if isinstance(ids, str) else ids)

    def unshared(self) -> list[str]:
        """List the ids of the findings that `share` would write.

        A team that shares through PostgreSQL, and has no `.stilltrue/`, has none.
        """
        if "://" in self.database and not self._code.tree.exists(FOLDER):
            return []
        return self.sharing().ids

    def export_file(self, path: StrPath | None = None, *, private: bool = False) -> int:
        """Write every finding as JSON Lines, and return the number of lines.

        Findings that are already in the file stay. Default: `.stilltrue/findings.jsonl`.

        Args:
            private: Write the private findings too, for a backup outside the repository.
        """
        from stilltrue.codebase_memory import export_file, transfer

        file = Path(path) if path else inside(self.root, EXPORT)
        lines = export_file.read(file) if file.exists() else []
        return transfer.export(self._reader(), file, lines, private)

    def import_file(self, path: StrPath | None = None) -> int:
        """Take in an export, all or nothing. Returns how many findings were added or changed.

        New findings are embedded by `reindex`, or a batch at a time by `recall`.
        """
        from stilltrue.codebase_memory.transfer import import_file

        file = Path(path) if path else inside(self.root, EXPORT)
        own = FindingReader(View(self._store, Shared()), Snapshot(self._code))
        with collect_warnings():  # the import says for itself what is wrong with its file
            checked_out = self._reader().view.shared
        return len(import_file(own, file, checked_out))

    def reindex(self, progress: "Progress | None" = None, *, from_scratch: bool = False) -> int:
        """Embed the findings that have no vector of this model, and return how many.

        Args:
            progress: Called with how many are done, and how many there are.
            from_scratch: First discard all that was derived from the findings.
        """
        if from_scratch:
            self._store.rebuild()
        return self._searcher().embed_missing(self._reader().view, progress)

    def find_damage(self) -> list[str]:
        """Check the whole database, and describe each kind of damage in it with its remedy."""
        from stilltrue.codebase_memory.stores.damage import find_damage

        return find_damage(self._store)

    def codebases(self) -> list[codebases.Codebase]:
        """List this codebase, and then the others in the database."""
        return codebases.listed(self._store, self.root)

    def join_codebase(self, codebase_id: str) -> int:
        """Move another codebase into this one for good, and return how many findings it had."""
        limits.check_text("codebase_id", codebase_id, limits.MAX_NAME_CHARACTERS)
        return codebases.join(self._store, codebase_id)

    def clear(self) -> None:
        """Delete this codebase's findings, history and tombstones. Shared files stay."""
        self._store.clear()

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"CodebaseMemory({self.codebase_id!r}, database={self.database!r})"

    def _enter(self, checkout: Checkout) -> None:
        self._checkout, self._code = checkout, Code(checkout)
        self._shared_files = SharedFiles(checkout)

    def _reader(self, snapshot: Snapshot | None = None) -> FindingReader:
        shared = self._shared_files.read(self._code, self._store)
        return FindingReader(View(self._store, shared), snapshot or Snapshot(self._code))

    def _keep(
        self, reader: FindingReader, drafts: list[tuple[Record, bool | None]]
    ) -> list[Record]:
        from stilltrue.codebase_memory.writing import keep

        with self._store.transaction():
            records = [keep(reader, draft, private) for draft, private in drafts]
        self._searcher().embed_new(records)
        return records


def _weight(finding: Finding) -> float:
    """Return the factor by which doubt lowers a finding's score."""
    if finding["contradiction"]:
        return _CONTRADICTED_WEIGHT
    return _STALE_WEIGHT if finding["status"] == "stale" else 1


def _once(make: Callable[[], _T]) -> Callable[[], _T]:
    """Return a function that calls `make` only the first time, however many threads call it."""
    lock, cached = threading.Lock(), cache(make)

    def made() -> _T:
        with lock:
            return cached()

    return made


def _load_searcher(store: Store, embedder: Embedder | None, download: bool) -> "Searcher":
    from stilltrue.codebase_memory.searching import Searcher

    return Searcher(store, embedder, download)
