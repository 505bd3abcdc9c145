"""Today's code as numbered, redacted lines, with what has been added and removed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from stilltrue.freshness.claims.selection.roles import Role, RoleReader
from stilltrue.languages.outline import Outline
from stilltrue.prose.patterns import WORD
from stilltrue.symbols.redacted import redacted_lines

_MAX_LINES_ALIGNED = 5000
_MAX_PAIRS = 100_000
"""The most pairs of a removed and an added line that are compared in one change."""
_FEW_LINES = 3
"""So few removed lines were replaced by what stands in their place, however unlike it is."""
_SOME_LIKENESS = 0.2
_CLOSE_LIKENESS = 0.4
_MAX_LINE_CHARACTERS = 2000


@dataclass(slots=True, eq=False)
class CodeLine:
    path: str
    number: int
    """Of a removed line, that of the line which now follows it."""
    text: str
    """Without its indentation."""
    indentation: int
    role: Role
    change: Literal["kept", "added", "removed"] = "kept"
    counterpart: "CodeLine | None" = None
    """The line that replaced this one, or that this one replaced."""
    opening: "CodeLine | None" = None
    """The line that opens the block around it, such as an `if`."""
    follows: int = 0
    """The number of the line of code before it; 0 if that is not known."""

    @property
    def is_code(self) -> bool:
        return self.role not in ("comment", "import")


def lines_of(path: str, outline: Outline | None, numbers: Iterable[int]) -> list[CodeLine]:
    """List some of a file's lines, without the blank ones and with none marked as changed."""
    if outline is None:
        return []
    present = sorted({number for number in numbers if number <= len(outline.lines)})
    return list(_read(path, zip(present, redacted_lines(outline, present), strict=True)))


def merged(path: str, current: list[CodeLine], then: str) -> list[CodeLine]:
    """Mark the lines that an earlier, redacted source lacks, and put its removed lines in."""
    earlier = list(_read(path, enumerate(then.split("\n"))))
    before, after = ([_bare(line.text) for line in each] for each in (earlier, current))
    is_huge = max(len(before), len(after)) > _MAX_LINES_ALIGNED
    alignment = SequenceMatcher(None, before, after, autojunk=is_huge).get_opcodes()
    lines: list[CodeLine] = []
    for tag, old_start, old_end, start, end in alignment:
        if tag != "equal":
            removed, added = earlier[old_start:old_end], current[start:end]
            past_the_end = current[-1].number + 1 if current else 0
            for line in removed:
                line.change, line.opening = "removed", None
                line.number = current[start].number if start < len(current) else past_the_end
            for line in added:
                line.change = "added"
            _pair(removed, added, 0 if len(removed) <= _FEW_LINES else _SOME_LIKENESS)
            lines += removed
        lines += current[start:end]
    # A line that was both moved and edited is in two changes.
    alone = [line for line in lines if line.change != "kept" and not line.counterpart]
    removed = [line for line in alone if line.change == "removed"]
    _pair(removed, [line for line in alone if line.change == "added"], _CLOSE_LIKENESS)
    return lines


def _pair(removed: list[CodeLine], added: list[CodeLine], least_likeness: float) -> None:
    """Give each removed line of code the added one that shares most of its words."""
    old, new = (
        {line: set(WORD.findall(line.text)) for line in each if line.role != "comment"}
        for each in (removed, added)
    )
    if len(old) * len(new) > _MAX_PAIRS:
        return
    for line, words in old.items():
        likeness = {it: len(words & its) / len(words | its) for it, its in new.items() if its}
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best and likeness[best] >= least_likeness:
            line.counterpart = best
            best.counterpart = best.counterpart or line


def _read(path: str, numbered: Iterable[tuple[int, str]]) -> Iterator[CodeLine]:
    open_blocks: list[CodeLine] = []
    roles = RoleReader(path)
    last_read = last_code = 0
    for number, whole in numbered:
        last_code, last_read = last_code if number == last_read + 1 else 0, number
        if not (text := whole.strip()[:_MAX_LINE_CHARACTERS]):
            continue
        role = roles.next(text)
        indentation = len(whole[: len(whole) - len(whole.lstrip())].expandtabs(4))
        line = CodeLine(path, number, text, indentation, role, follows=last_code)
        last_code = number if line.is_code else last_code
        # A brace on its own line, or the end of a long signature, continues the line that opened.
        if role != "comment" and text[0] not in "{)":
            while open_blocks and open_blocks[-1].indentation >= indentation:
                open_blocks.pop()
            line.opening = open_blocks[-1] if open_blocks else None
            open_blocks.append(line)
        yield line


def _bare(text: str) -> str:
    """Drop what a formatter may change within a line."""
    return "".join(text.split()).replace("'", '"').rstrip(",;")
