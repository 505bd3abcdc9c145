"""Rewriting the references whose new spelling is certain, and no other byte of their files."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from stilltrue.checkout import decode
from stilltrue.errors import PathError
from stilltrue.notes.linter import Report
from stilltrue.notes.references import Citation, references_of
from stilltrue.notes.statements import statements_of

_MARK = re.compile(r"zqmark(\d+)z")
# A mark goes after the first letter of a path's last part, where it alters no syntax.
_BEFORE_THE_MARK = re.compile(rb"(?:.*[/\\])?[^/\\]*?(?:%..|[A-Za-z]|(?=[\x80-\xff])|\d)")


class Respelling(NamedTuple):
    """One reference that was rewritten."""

    file: str
    line: int
    old: str
    new: str


class _Occurrence(NamedTuple):
    start: int
    end: int
    reference: Citation


def apply_fixes(report: Report) -> Iterator[Respelling]:
    """Rewrite the files of a report, and yield each change once it is saved."""
    for file, spellings in report.new_spellings.items():
        path = report.present.checkout.root / file
        try:
            before = path.read_bytes()
            after, fixes = _rewritten(file, before, spellings)
            if fixes:
                status = path.stat()
                _overwrite(path, before, after)
                if file in report.untracked:  # its time is all that dates its other statements
                    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        except OSError as error:
            raise PathError(f"{file} could not be fixed: {error.strerror}.") from error
        yield from fixes


def _rewritten(
    file: str, data: bytes, spellings: Mapping[Citation, str]
) -> tuple[bytes, list[Respelling]]:
    found = [
        _Occurrence(*match.span(), reference)
        for reference in spellings
        for form in {reference.text, quote(reference.text), reference.text.replace(" ", "%20")}
        for match in re.finditer(re.escape(form.encode()), data)
    ]
    pieces: list[bytes] = []
    fixes, done = [], 0
    for start, end, reference in sorted(_cited(data, found), key=lambda it: (it.start, -it.end)):
        if start >= done:
            pieces += data[done:start], spellings[reference].encode()
            line = len(data[: start + 1].splitlines())
            fixes.append(Respelling(file, line, reference.text, spellings[reference]))
            done = end
    return b"".join([*pieces, data[done:]]), fixes


def _cited(data: bytes, found: list[_Occurrence]) -> Iterator[_Occurrence]:
    """Yield the occurrences that are the reference, and not a part of a URL or a longer path.

    The parser gives no offsets. So each gets a numbered mark, and the text is read again as `lint`
    reads it, which also leaves out whatever is exempted or speaks of the past.
    """
    places = []
    for number, (start, end, _) in enumerate(found):
        if match := _BEFORE_THE_MARK.match(data, start, end):
            places.append((match.end(), number))
    marked = bytearray(data)
    for place, number in sorted(places, reverse=True):
        marked[place:place] = b"zqmark%dz" % number
    for statement in statements_of(decode(bytes(marked))):
        for cited in references_of(statement):
            for number in map(int, _MARK.findall(cited.text)):
                if number < len(found) and _is_same(cited, found[number].reference):
                    yield found[number]


def _is_same(marked: Citation, reference: Citation) -> bool:
    is_same_text = _MARK.sub("", marked.text) == reference.text
    return is_same_text and marked.kind == reference.kind and marked.setting != "tree"


def _overwrite(path: Path, before: bytes, after: bytes) -> None:
    """Write into the file itself, which keeps its mode, its owner and every link to it."""
    try:
        with path.open("r+b") as file:
            file.seek(len(before))
            file.write(after[len(before) :])  # a full disk refuses this before any text is lost
            file.flush()
            file.seek(0)
            file.write(after)
            file.truncate()
    except OSError:
        if path.stat().st_size > len(before):
            os.truncate(path, len(before))
        raise
