"""Runs every rule over the statements of some files, and gathers what they say."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from os import PathLike
from typing import NamedTuple

from stilltrue.checkout import Checkout
from stilltrue.checkout.branch import commits_since, fork_point
from stilltrue.errors import InvalidInputError
from stilltrue.notes.alarm import WORST_FIRST, Alarm
from stilltrue.notes.discovery import instruction_files, named_files
from stilltrue.notes.history import History, MissingHistoryError
from stilltrue.notes.origins import Origin, Origins
from stilltrue.notes.present import Present
from stilltrue.notes.references import Kind, Reference, references_of
from stilltrue.notes.rules.manifests import TaskRule, VersionRule
from stilltrue.notes.rules.names import NameRule
from stilltrue.notes.rules.paths import PathRule
from stilltrue.notes.rules.rule import FRESH, Mention, Rule, Verdict
from stilltrue.notes.statements import Statement, statements_of

_RULES: dict[Kind, type[Rule]] = {
    "path": PathRule,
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


class Report(NamedTuple):
    """The outcome of one run."""

    files: list[str]
    statement_count: int
    alarms: list[Alarm]
    present: Present


class _Note(NamedTuple):
    file: str
    lines: list[str]
    statements: list[tuple[Statement, list[Reference]]]


def run_linter(
    root: str | PathLike[str],
    files: Iterable[str | PathLike[str]] | None = None,
    *,
    since: str | None = None,
) -> Report:
    """Do what `lint` does, and also say what was checked."""
    present = Present(Checkout(root))
    base = None if since is None else fork_point(present.checkout.root, since)
    if files is None:
        paths = instruction_files(present)
    else:
        paths = named_files(present, [files] if isinstance(files, str | PathLike) else files)
    notes = [_read(present, path) for path in paths]
    mentions = {
        Mention(note.file, reference): None
        for note in notes
        for _, references in note.statements
        for reference in references
    }
    with closing(History(present.checkout.root)) as history:
        verdicts = dict(_Judge(present, history, base).verdicts(list(mentions)))
    alarms = [alarm for note in notes for alarm in _alarms(note, verdicts)]
    return Report(paths, sum(len(note.statements) for note in notes), alarms, present)


def _read(present: Present, path: str) -> _Note:
    present.watch(path)
    text = present.checkout.read_text(path)
    if text is None:
        is_read = present.checkout.read_bytes(path) is not None
        cause = "not UTF-8 text" if is_read else present.checkout.why_unread(path)
        raise InvalidInputError(f"{path} cannot be checked: it is {cause}.")
    statements = [(statement, references_of(statement)) for statement in statements_of(text)]
    return _Note(path, text.split("\n"), statements)


class _Judge:
    def __init__(self, present: Present, history: History, base: str | None) -> None:
        self._rules = {kind: rule(present, history) for kind, rule in _RULES.items()}
        self._history = history
        self._base = base
        self._branch = commits_since(history.root, base) if base else {}
        self._gaps: dict[str, str] = {}

    def verdicts(self, mentions: list[Mention]) -> Iterator[tuple[Mention, Verdict]]:
        doubted = [
            mention
            for kind, rule in self._rules.items()
            for mention in rule.in_doubt([m for m in mentions if m.reference.kind == kind])
        ]
        origins = Origins(self._history, sorted({each.file for each in doubted}), self._base)
        for mention in doubted:
            try:
                verdict = self._verdict(mention, origins)
            except MissingHistoryError:
                verdict = self._unverified(mention, _PARTIAL)
            if verdict.status != "fresh":
                yield mention, verdict

    def _verdict(self, mention: Mention, origins: Origins) -> Verdict:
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

    def _unverified(self, mention: Mention, gap: str) -> Verdict:
        reference = mention.reference
        if not self._rules[reference.kind].is_missing(mention):
            return FRESH
        return Verdict("unverified", f"`{reference.text}` was not found, and {gap}")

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


def _alarms(note: _Note, verdicts: dict[Mention, Verdict]) -> Iterator[Alarm]:
    """Yield one alarm for each statement at fault. An example names each lost name once."""
    named_in_blocks = set()
    for statement, references in note.statements:
        faults: dict[str, tuple[int, Reference]] = {}
        for reference in references:
            verdict = verdicts.get(Mention(note.file, reference))
            if verdict is None or (statement.block, reference) in named_in_blocks:
                continue
            if statement.block and reference.kind == "name":
                named_in_blocks.add((statement.block, reference))
            faults.setdefault(verdict.reason, (WORST_FIRST.index(verdict.status), reference))
        if not faults:
            continue
        reasons = sorted(faults, key=lambda reason: faults[reason][0])
        rank, reference = faults[reasons[0]]
        known = [reason for reason in reasons if WORST_FIRST[faults[reason][0]] != "unverified"]
        yield Alarm(
            file=note.file,
            line=statement.line,
            end_line=statement.end_line,
            text="\n".join(note.lines[statement.line - 1 : statement.end_line]).strip(),
            reference=reference.text,
            status=WORST_FIRST[rank],
            reason="; ".join(known or reasons[:1]),
        )
