"""Puts each reference to its rule, as of the commit that wrote it."""

from collections.abc import Iterator
from typing import NamedTuple

from stilltrue import deadline
from stilltrue.checkout.branch import commits_since
from stilltrue.checkout.clone import MissingHistoryError
from stilltrue.checkout.history import Ancestry
from stilltrue.notes.alarm import Status
from stilltrue.notes.intent import is_work_log
from stilltrue.notes.origins import Origin, Origins
from stilltrue.notes.present import Present
from stilltrue.notes.references import Citation, Kind
from stilltrue.notes.rewording import Rewording
from stilltrue.notes.rules.globs import GlobRule
from stilltrue.notes.rules.manifests import TaskRule, VersionRule
from stilltrue.notes.rules.names import NameRule
from stilltrue.notes.rules.paths import PathRule
from stilltrue.notes.rules.rule import FRESH, FileCitation, Rule, Ruling

_RULES: dict[Kind, type[Rule]] = {
    "path": PathRule,
    "glob": GlobRule,
    "name": NameRule,
    "task": TaskRule,
    "version": VersionRule,
}

_NO_COMMITS = "there is no git history to say what it meant. Run this in a clone."
_SHALLOW = (
    "this clone is too shallow to say what it meant. "
    "Run `git fetch --unshallow` (in GitHub Actions, check out with fetch-depth: 0)."
)
_PARTIAL = (
    "this clone lacks the old files that would say what it meant. Clone again without --filter."
)
_SQUASHED = (
    "it is as old as the first commit, which holds nearly the whole project. "
    "Run this in a clone that has the earlier history."
)
_FEWEST_FILES_OF_AN_IMPORT = 20


class Fault(NamedTuple):
    """A reference that is not fresh."""

    reference: Citation
    status: Status
    reason: str
    new_spelling: str


class Judge:
    """Judges the references of one run. With a `base`, only what was outdated after it counts."""

    def __init__(self, present: Present, history: Ancestry, base: str | None) -> None:
        self._rules = {kind: rule(present, history, base) for kind, rule in _RULES.items()}
        self._present = present
        self._history = history
        self._base = base
        self._branch = commits_since(history.root, base) if base else {}
        self._rewording = Rewording(present, history)
        self._gaps: dict[str, str] = {}

    def faults(self, mentions: list[FileCitation]) -> Iterator[tuple[FileCitation, Fault]]:
        """Yield each mention that is not fresh, with what is wrong with it."""
        doubted = [
            mention
            for kind, rule in self._rules.items()
            for mention in rule.in_doubt([m for m in mentions if m.reference.kind == kind])
        ]
        files = sorted({mention.file for mention in doubted})
        origins = Origins(self._present, self._history, files, self._base)
        for mention in doubted:
            deadline.check()
            try:
                verdict = self._verdict(mention, origins)
            except MissingHistoryError:
                verdict = self._unverified(mention, _PARTIAL)
            if verdict.status == "stale" and self._may_be_on_purpose(mention, verdict):
                verdict = Ruling("suspect", verdict.reason)
            if verdict.status != "fresh":
                spelling = verdict.new_spelling if verdict.status == "stale" else ""
                yield mention, Fault(mention.reference, verdict.status, verdict.reason, spelling)

    def _verdict(self, mention: FileCitation, origins: Origins) -> Ruling:
        if self._history.head is None:
            return self._unverified(mention, _NO_COMMITS)
        rule = self._rules[mention.reference.kind]
        gap = ""
        for origin in origins.of(mention.file, mention.reference.written):
            if self._base and origin.commit not in (self._base, *self._branch):
                origin = Origin(self._base, origin.file)  # the branch only moved the text
            if verdict := rule.judge(mention, origin):
                return verdict
            if origin.commit == self._base:
                return FRESH
            gap = self._gap(origin.commit) if origin.is_first_commit else ""
        return rule.judge_unknown(mention) or (self._unverified(mention, gap) if gap else FRESH)

    def _may_be_on_purpose(self, mention: FileCitation, verdict: Ruling) -> bool:
        file, reference = mention
        is_in_a_sentence = reference.kind != "version" and reference.setting in ("prose", "marked")
        return is_work_log(file) or (
            is_in_a_sentence and self._rewording.kept(file, reference.written, verdict.commit)
        )

    def _unverified(self, mention: FileCitation, gap: str) -> Ruling:
        reference = mention.reference
        if not self._rules[reference.kind].is_missing(mention):
            return FRESH
        return Ruling("unverified", f"`{reference.text}` was not found, and {gap}")

    def _gap(self, first_commit: str) -> str:
        """Say why history may have begun before its first commit, or return "" if it did not."""
        history = self._history
        if first_commit in history.shallow_ends:
            return _SHALLOW
        if first_commit not in self._gaps:
            assert history.head
            first, now = history.entries(first_commit), history.entries(history.head)
            unchanged = len(first.items() & now.items())
            is_import = unchanged >= max(_FEWEST_FILES_OF_AN_IMPORT, len(now) * 2 / 3)
            self._gaps[first_commit] = _SQUASHED if is_import else ""
        return self._gaps[first_commit]
