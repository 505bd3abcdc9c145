"""Stored records as findings: found by id or by path, and judged against the checkout."""

from collections.abc import Iterable
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING

from stilltrue.checkout import match_path
from stilltrue.checkout.git import was_committed
from stilltrue.checkout.links import Links
from stilltrue.checkout.paths import is_at_or_under, listed
from stilltrue.codebase_memory.corrections import Corrections
from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.limits import MAX_NAME_CHARACTERS, check_path, check_text
from stilltrue.codebase_memory.record import Record, newest_first
from stilltrue.codebase_memory.shared.edits import with_named_code
from stilltrue.codebase_memory.twins import Twins
from stilltrue.codebase_memory.view import View
from stilltrue.errors import InvalidInputError, UnknownFindingError, collect_warnings
from stilltrue.freshness import Snapshot, Verdict, judge
from stilltrue.freshness.stored.anchor import anchors_of
from stilltrue.freshness.stored.lookup_keys import PATH_KEY, keys_of_file, keys_of_files
from stilltrue.freshness.stored.statuses import BEST_FIRST
from stilltrue.symbols.catalogue import family_of

if TYPE_CHECKING:
    from stilltrue.freshness.claims.explanation import Explainer

SHORTEST_PREFIX = 4
_UNANCHORED_EDIT = (
    "a reviewer's edit names code that is not anchored yet. Run `stilltrue share` in a full clone"
)


class FindingReader:
    """One call's view of the findings and of the code."""

    def __init__(self, view: View, snapshot: Snapshot) -> None:
        self.view = view
        self.store = view.store
        self.snapshot = snapshot
        self.twins = Twins(view)
        self.corrections = Corrections(self.twins, snapshot, lambda it: self.verdict(it).status)
        self._verdicts: dict[str, Verdict] = {}

    def renewed(self) -> "FindingReader":
        """Return a reader of the same code that sees what has been written since."""
        return FindingReader(View(self.store, self.view.shared), self.snapshot)

    def verdict(self, record: Record) -> Verdict:
        anchors = self.twins.anchors(record)
        verdict = judge(self.snapshot, anchors)
        if verdict.status == "fresh" and record.id in self.view.shared.unanchored_edits:
            from stilltrue.freshness.anchoring.capture import anchor

            with collect_warnings():  # they are for someone who stores a finding
                named = anchor(self.snapshot, record.content, verdict.places[0]["path"])
            if not any(with_named_code([each], [named]) == [each] for each in anchors):
                return verdict._replace(status="unverified", reason=_UNANCHORED_EDIT)
        return verdict

    def active(self) -> list[Record]:
        """List the records that apply in this checkout, newest first."""
        return self.applying(self.view.everything())

    def applying(self, records: Iterable[Record]) -> list[Record]:
        """Keep the records that are not forgotten, and that `is_listed` lets through."""
        kept = [record for record in records if not record.is_forgotten]
        self.corrections.load(record.id for record in kept)
        return [record for record in kept if self.is_listed(record.id)]

    def is_listed(self, id: str) -> bool:
        """Tell whether no correction displaces a finding here, and no twin stands for it."""
        replaced_by = self.corrections.replaced_by
        return not replaced_by(id) and all(map(replaced_by, self.twins.listed_before(id)))

    def record(self, id: str) -> Record:
        """By its id or a unique start of it. It may be replaced, but not forgotten."""
        if isinstance(id, str) and not id.strip():
            raise UnknownFindingError("The id is empty. `stilltrue list` shows the ids.")
        check_text("The id", id, MAX_NAME_CHARACTERS)
        found = list(self.view.get([id]).values())
        if not found and len(id) >= SHORTEST_PREFIX:
            found = [record for record in self.view.starting_with(id) if record.content]
        if len(found) > 1:
            raise InvalidInputError(f"Several ids start so: {listed([r.id for r in found])}")
        if not found:
            raise UnknownFindingError(f"There is no finding {id}. `stilltrue list` shows the ids.")
        if found[0].is_retirement:
            raise UnknownFindingError(f"{id} is the retirement of finding {found[0].replaces}.")
        if found[0].is_forgotten:
            raise UnknownFindingError(f"Finding {id} has been forgotten.")
        return found[0]

    def outlasts(self, copy: Record | None, tombstone: Record) -> bool:
        """Tell whether others' copy of a finding fits this checkout better than where it was lost.

        Whoever forgot it was then looking at other code, so the tombstone must not erase that copy.
        """
        when = tombstone.forgotten_when
        if copy is None or copy.is_forgotten or when in (None, "fresh"):
            return False
        return BEST_FIRST.index(self.verdict(copy).status) < BEST_FIRST.index(when)

    def is_kept_by_team(self, record: Record) -> bool:
        """Tell whether a finding was forgotten on other code, and stands in the shared files."""
        return self.outlasts(self.view.shared.records.get(record.id), record)

    def finding(self, record: Record) -> Finding:
        """Judge a record. `evidence` and `changed_by` stay empty until `with_evidence`."""
        verdict = self._verdicts[record.id] = self.verdict(record)
        places = verdict.places
        retirement = self.corrections.retirement(record.id)
        own = places[0] if record.file_path and places else None
        return {
            "id": record.id,
            "content": record.content,
            "file_path": own["path"] if own else record.file_path,
            "line": own["line"] if own else None,
            "finding_type": record.finding_type,
            "metadata": record.metadata,
            "symbols": [place["symbol"] for place in places if place["symbol"]],
            "anchors": places,
            "created_at": record.created_at,
            "replaces": record.replaces,
            "replaced_by": self.corrections.replaced_by(record.id),
            "retired": retirement is not None,
            "private": record.private,
            "settled_by": (retirement or record).settled_by,
            "status": verdict.status,
            "reason": verdict.reason,
            "diff": verdict.diff,
            "contradiction": self._contradiction(record, verdict),
            "evidence": "",
            "changed_by": "",
        }

    def _contradiction(self, record: Record, verdict: Verdict) -> str:
        if verdict.status not in ("suspect", "stale"):
            return ""
        from stilltrue.freshness.claims.contradiction import contradiction

        return contradiction(self.snapshot, record.content, verdict)

    def with_evidence(self, findings: list[Finding]) -> list[Finding]:
        """Fill in `evidence` and `changed_by` of findings that this reader has judged.

        That takes parsing and git, so it is done only for findings that someone will see.
        """
        for finding in sorted(findings, key=lambda each: each["file_path"]):
            if finding["status"] in ("suspect", "stale"):
                self._add_evidence(finding, self._verdicts[finding["id"]])
        return findings

    @cached_property
    def _explainer(self) -> "Explainer":
        from stilltrue.freshness.claims.explanation import Explainer

        return Explainer(self.snapshot)

    def _add_evidence(self, finding: Finding, verdict: Verdict) -> None:
        """Fill in `evidence` and `changed_by` of one suspect or stale finding."""
        explanation = self._explainer.explain(finding["content"], verdict)
        finding["evidence"], finding["changed_by"] = explanation.evidence, explanation.changed_by

    def shown(self, record: Record) -> Finding:
        """Return one finding with every key filled in."""
        return self.with_evidence([self.finding(record)])[0]

    def findings(self, records: Iterable[Record]) -> list[Finding]:
        """In the order given. They are judged file by file, so that each is parsed once."""
        given = list(records)
        self.corrections.load(record.id for record in given)
        judged = {r.id: self.finding(r) for r in sorted(given, key=lambda r: r.file_path)}
        return [judged[record.id] for record in given]

    def path(self, given: object) -> str:
        """Any form of a path in the one form. A file that is gone is known by its findings."""
        checkout = self.snapshot.tree
        if not (text := check_path(given)):
            return ""
        if checkout.exists(path := checkout.relative(text)):
            return path
        return match_path(path, self._known_paths) or path

    @cached_property
    def _known_paths(self) -> set[str]:
        return {*self.snapshot.files, *self._anchored_paths}

    @cached_property
    def _anchored_paths(self) -> set[str]:
        return self.view.paths()

    @cached_property
    def _links(self) -> Links:
        return Links(self.snapshot.tree)

    def spellings(self, path: str) -> set[str]:
        """Return a path, and those by which findings reach the same file through links."""
        return self._links.same_file(path, self._anchored_paths)

    def files_behind(self, record: Record, finding: Finding) -> set[str]:
        """Return where a finding's code and all that it uses were, and where the code is now."""
        anchors = [anchor for each in record.anchors for anchor in anchors_of(each)]
        own = {each.path for each in anchors} | {place["path"] for place in finding["anchors"]}
        return own.union(map(self._links.real_path, own), *(each.digests for each in anchors))

    def paths(self, given: Iterable[object]) -> set[str]:
        several = [given] if isinstance(given, str | PathLike) else given
        return {self._unless_deleted(each) for each in several}

    def _unless_deleted(self, given: object) -> str:
        """In a list from `git diff`, a deleted `utils.py` is not short for `pkg/utils.py`."""
        checkout, text = self.snapshot.tree, check_path(given)
        exact = checkout.relative(text)
        is_absent = text and not checkout.exists(exact)
        may_be_short = is_absent and any(path.endswith(f"/{exact}") for path in self._known_paths)
        return exact if may_be_short and was_committed(checkout.root, exact) else self.path(given)

    def candidates(self, path: str | None, finding_type: str | None) -> set[str] | None:
        """The findings that a filter may let through. None: any of them."""
        ids = None
        if finding_type is not None:
            ids = self.view.ids_of_type(check_text("finding_type", finding_type))
        if path is None or (path and self.snapshot.tree.is_folder(path)):
            return ids
        return self._ids_near(path) if ids is None else ids & self._ids_near(path)

    def _ids_near(self, path: str) -> set[str]:
        """Findings that were anchored in `path`, or to lost code that may have moved there."""
        checkout = self.snapshot.tree
        own = {PATH_KEY + each for each in self.spellings(path)}
        matches = self.view.matching_keys(keys_of_file(checkout, path) | own)
        keys_now = keys_of_files(checkout, {seen_in for _, _, seen_in in matches})
        ids = {id for id, key, seen_in in matches if key in own or key not in keys_now[seen_in]}
        if former := {PATH_KEY + old for old in self._former_paths(path)}:
            ids.update(id for id, _, _ in self.view.matching_keys(former))
        return ids

    def _former_paths(self, path: str) -> list[str]:
        """The files with findings that git renamed to `path`. It is asked only of missing ones."""
        family = family_of(path)
        alike = (old for old in self._anchored_paths if old and family_of(old) == family)
        missing = [old for old in alike if not self.snapshot.has_file(old)]
        if not missing:
            return []
        from stilltrue.freshness.relocating.moved_files import moved_to

        homes = moved_to(self.snapshot.tree, missing)
        return [old for old, home in homes.items() if home == path]

    def near(self, path: str) -> list[Finding]:
        records = self.applying(self.view.get(self._ids_near(path)).values())
        return self.findings(newest_first(records))

    def on(self, path: str) -> list[Finding]:
        """The findings whose own file is now `path`."""
        spellings = self.spellings(path)
        return [finding for finding in self.near(path) if finding["file_path"] in spellings]


def is_within(finding: Finding, path: str | None) -> bool:
    """Whether its own file is `path`, or is in that folder."""
    return path is None or path == "." or is_at_or_under(finding["file_path"], path)
