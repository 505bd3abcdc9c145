"""Checking that a reader's correction is about code that is really there."""

from itertools import pairwise

from stilltrue.checkout import Checkout, match_path
from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.limits import check_text
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.writing import draft_correction
from stilltrue.errors import InvalidInputError, PathError
from stilltrue.freshness import Snapshot, judge
from stilltrue.freshness.anchoring.mentions import is_distinctive, mentions
from stilltrue.freshness.stored.anchor import anchors_of
from stilltrue.languages.outline import names_a_class
from stilltrue.languages.registry import language_of
from stilltrue.notes.present import Present, is_prose
from stilltrue.notes.rules.current_code import CurrentCode
from stilltrue.prose.patterns import IN_BACKTICKS, WORD
from stilltrue.symbols.spelling import Spelling

_PLACEHOLDER_CHARACTERS = 20
"""Small models fill a key that they should leave out with "N/A", "..." or "not applicable"."""


def checked_correction(
    reader: FindingReader, checkout: Checkout, old: Finding, text: str
) -> Record:
    """Draft the correction of a finding, or raise the reason why it cannot be trusted."""
    check_text("The correction", text)
    snapshot, path = reader.snapshot, old["file_path"]
    if text.split() == old["content"].split():
        raise InvalidInputError("The correction is the finding's own text.")
    if len(text) < _PLACEHOLDER_CHARACTERS and not _words(text) & _words(old["content"]):
        raise InvalidInputError("The correction is only a placeholder.")
    if missing := _missing(snapshot, Present(checkout), text, path):
        raise InvalidInputError(f"The correction names {missing[0]}, which is not in the code.")
    if path and not snapshot.tree.exists(path):  # it goes where the code that it names is
        unplaced = draft_correction(reader, old, text, "")
        path = next((each.path for held in unplaced.anchors for each in anchors_of(held)), "")
    draft = draft_correction(reader, old, text, path)
    if judge(snapshot, draft.anchors).status != "fresh":
        raise InvalidInputError("The correction names no code to which it could be anchored.")
    return draft


def _words(text: str) -> set[str]:
    return {word for word in WORD.findall(text.lower()) if len(word) > 1}


def _missing(snapshot: Snapshot, present: Present, text: str, path: str) -> list[str]:
    """List the files, names and members that a text writes as code, and that no code has."""
    said = mentions(text, Spelling.around(snapshot, path))
    quoted = set(WORD.findall(" ".join(IN_BACKTICKS.findall(text))))
    names = [WORD.findall(name) for name in said.names]
    words = [word for name in names for word in name if word in quoted or is_distinctive(word)]
    if is_prose(path):  # a document's finding may name what only that document does
        own = set(WORD.findall(present.read(path)))
        words = [word for word in words if word not in own]
    code = CurrentCode(present, words)
    pairs = (pair for name in names for pair in pairwise(name) if set(pair) <= set(words))
    # Only a class lists its members. A variable, as in `retry.methods`, may hold anything.
    members = (pair for pair in pairs if names_a_class(pair[0]))
    files = (it for it in said.paths if language_of(it) and ("/" in it or f"`{it}`" in text))
    return [
        *(each for each in files if not _is_file(present, each)),
        *(word for word in words if not code.has_word(word) or code.is_only_in_comments(word)),
        *(".".join(it) for it in members if code.lacks_member(*it) and not code.may_inherit(*it)),
    ]


def _is_file(present: Present, path: str) -> bool:
    try:
        return bool(match_path(path.removeprefix("./"), present.files))
    except PathError:  # several files end so
        return True
