"""The remark `instruction`: a change outdates a statement that `lint` checks."""

import re
from collections.abc import Iterator
from posixpath import splitext

from stilltrue import deadline
from stilltrue.checkout import Checkout
from stilltrue.checkout.text import one_line
from stilltrue.guard.change import Change
from stilltrue.guard.remark import Remark, remark
from stilltrue.languages.registry import language_of

_WORD = re.compile(r"\w+")


def outdated_instructions(change: Change) -> Iterator[Remark]:
    """Yield a remark for each statement about something that the change took away.

    `lint` is slow, so it runs only if the instructions hold a word that the change has lost.
    """
    if not change.base or not (lost := _lost_words(change)):
        return
    from stilltrue.notes.discovery import instruction_files
    from stilltrue.notes.present import Present

    files = instruction_files(Present(Checkout(change.root)))
    if all(lost.isdisjoint(_words(change.after.read_text(path))) for path in files):
        return
    from stilltrue.notes.alarm import worst_first
    from stilltrue.notes.linter import run_linter

    # The linter compares with a commit, and so also reports what others had left uncommitted.
    for alarm in worst_first(run_linter(change.root, since=change.base).alarms):
        if alarm["status"] != "unverified" and _is_lost(alarm["reference"], lost):
            message = one_line(f"This statement is {alarm['status']}: {alarm['reason']}")
            yield remark("instruction", alarm["file"], alarm["line"], message)


def _lost_words(change: Change) -> set[str]:
    """Collect the words of the paths, names and settings that the change took away."""
    lost: set[str] = set()
    for file in (each for each in change.files if each.old):
        deadline.check()
        old = change.before.read_text(file.old) or ""
        new = (file.new and change.after.read_text(file.new)) or ""
        if file.new != file.old:
            lost |= _words(splitext(file.old)[0]) | _words(old)
        elif language_of(file.old):
            gone = [each.name for each in change.definitions_in(file) if each.new is None]
            lost |= _words(" ".join(gone)) | (_words(old) - _words(new))
        else:
            lost |= _words("\n".join(set(old.split("\n")) - set(new.split("\n"))))
    return lost


def _is_lost(reference: str, lost: set[str]) -> bool:
    """A reference's last two words tell it: `Session.refresh`, `util.py` or `3.11`."""
    return not lost.isdisjoint(_WORD.findall(reference)[-2:])


def _words(text: str | None) -> set[str]:
    return set(_WORD.findall(text or ""))
