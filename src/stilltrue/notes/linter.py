"""Reads the statements of some files, has them judged, and makes the alarms."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from os import PathLike
from typing import NamedTuple

from stilltrue.checkout import Checkout
from stilltrue.checkout.branch import fork_point
from stilltrue.checkout.history import Ancestry
from stilltrue.notes.alarm import WORST_FIRST, Alarm
from stilltrue.notes.discovery import instruction_files, named_files
from stilltrue.notes.judge import Fault, Judge
from stilltrue.notes.present import Present
from stilltrue.notes.references import Citation, references_of
from stilltrue.notes.rules.rule import FileCitation
from stilltrue.notes.statements import CodeBlock, Statement, statements_of
from stilltrue.notes.watched import holder_of
from stilltrue.redaction import redact


class Report(NamedTuple):
    """The outcome of one run."""

    files: list[str]
    statement_count: int
    alarms: list[Alarm]
    present: Present
    new_spellings: dict[str, dict[Citation, str]]
    """For each file, the references that can be rewritten with certainty."""
    untracked: set[str]
    """Those of these files that are in no commit."""


class _Note(NamedTuple):
    file: str
    lines: list[str]
    statements: list[tuple[Statement, list[Citation]]]
    why_unread: str = ""


def run_linter(
    root: str | PathLike[str],
    files: Iterable[str | PathLike[str]] | None = None,
    *,
    since: str | None = None,
) -> Report:
    """Do what `lint` does, and also say what was checked."""
    present = Present(Checkout(root))
    if files is None:
        paths = instruction_files(present)
    else:
        paths = named_files(present, [files] if isinstance(files, str | PathLike) else files)
    notes = [_read(present, path) for path in paths]
    mentions = {
        FileCitation(note.file, reference): None
        for note in notes
        for _, references in note.statements
        for reference in references
    }
    with closing(Ancestry(present.checkout.root)) as history:
        is_before_first_commit = since == "HEAD" and history.head is None
        base = None if since is None or is_before_first_commit else fork_point(history.root, since)
        faults = dict(Judge(present, history, base).faults(list(mentions)))
        spellings: dict[str, dict[Citation, str]] = {}
        for (file, reference), fault in faults.items():
            if fault.new_spelling:
                spellings.setdefault(file, {})[reference] = fault.new_spelling
        untracked = {
            f for f in spellings if history.head and f not in history.entries(history.head)
        }
    alarms = [alarm for note in notes for alarm in _alarms(note, faults)]
    statement_count = sum(len(note.statements) for note in notes)
    return Report(paths, statement_count, alarms, present, spellings, untracked)


def _read(present: Present, path: str) -> _Note:
    present.watch(path)
    folder, name = holder_of(present.checkout, path)
    text = folder.read_text(name)
    if text is None:
        is_read = folder.read_bytes(name) is not None
        return _Note(path, [], [], "not UTF-8 text" if is_read else folder.why_unread(name))
    statements = [(statement, references_of(statement)) for statement in statements_of(text)]
    if os.path.isabs(path):
        statements = [(it, list(_from_outside(present, folder, cited))) for it, cited in statements]
    return _Note(path, text.split("\n"), statements)


def _from_outside(present: Present, folder: Checkout, cited: list[Citation]) -> Iterator[Citation]:
    """Yield what a file in another folder says of the project, which it may name by full path."""
    root = present.checkout.root.as_posix()
    for reference in cited:
        path = reference.parts[0]
        if reference.kind != "path":
            yield reference
        elif path.startswith(f"{root}/"):
            yield reference._replace(parts=(path.removeprefix(root),))
        elif not folder.exists(path):
            yield reference


def _alarms(note: _Note, every_fault: dict[FileCitation, Fault]) -> Iterator[Alarm]:
    """Yield one alarm for each statement at fault. A block of code reports each name once."""
    if note.why_unread:
        reason = f"this file cannot be checked, because it is {note.why_unread}."
        yield Alarm(
            file=note.file,
            line=1,
            end_line=1,
            text="",
            reference="",
            status="unverified",
            reason=reason,
        )
    reported: set[tuple[CodeBlock, Citation]] = set()
    for statement, references in note.statements:
        mentions = (FileCitation(note.file, reference) for reference in references)
        found = (every_fault[mention] for mention in mentions if mention in every_fault)
        faults = [fault for fault in found if (statement.block, fault.reference) not in reported]
        if statement.block:
            names = (fault.reference for fault in faults if fault.reference.kind == "name")
            reported.update((statement.block, name) for name in names)
        if faults:
            yield _alarm(note, statement, faults)


def _alarm(note: _Note, statement: Statement, faults: list[Fault]) -> Alarm:
    # A link's words often repeat the end of its target.
    texts = [fault.reference.text for fault in faults]
    faults = [f for f in faults if not any(t.endswith(f"/{f.reference.text}") for t in texts)]
    faults.sort(key=lambda fault: WORST_FIRST.index(fault.status))
    judged = [fault for fault in faults if fault.status != "unverified"]
    return Alarm(
        file=note.file,
        line=statement.line,
        end_line=statement.end_line,
        text=redact("\n".join(note.lines[statement.line - 1 : statement.end_line]).strip()),
        reference=redact(faults[0].reference.text),
        status=faults[0].status,
        reason=redact("; ".join(dict.fromkeys(fault.reason for fault in judged or faults[:1]))),
    )
