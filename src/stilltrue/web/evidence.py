"""A finding's evidence as its page shows it: indented, and without what the diff has."""

from collections import defaultdict

from stilltrue.codebase_memory import Finding
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.freshness.claims.comparison import comparisons
from stilltrue.freshness.claims.selection import EVIDENCE_CHARACTERS, select_lines
from stilltrue.freshness.claims.selection.lines import CodeLine
from stilltrue.web.excerpts import DiffLine, diffs, highlighted_line


def evidence(
    reader: FindingReader, finding: Finding
) -> list[tuple[str, list[tuple[str, DiffLine]]]]:
    """Give each file's lines, each with the text of its margin."""
    if not finding["evidence"]:
        return []
    verdict = reader.verdict(reader.record(finding["id"]))
    compared = comparisons(reader.snapshot, verdict)
    in_diff = {
        (path, "".join(piece.text for piece in line.pieces).strip())
        for path, lines in diffs(finding["diff"])
        for line in lines
    }
    chosen = select_lines(
        reader.snapshot, finding["content"], verdict.status, compared, EVIDENCE_CHARACTERS
    )
    by_path = defaultdict(list)
    for line in sorted(chosen, key=lambda line: (line.number, line.change != "removed")):
        if (line.path, line.text.strip()) not in in_diff:
            by_path[line.path].append(_row(line))
    return sorted(by_path.items(), key=lambda each: (each[0] != finding["file_path"], each[0]))


def _row(line: CodeLine) -> tuple[str, DiffLine]:
    margin = {"kept": str(line.number), "added": f"+{line.number}", "removed": "\N{MINUS SIGN}"}
    pieces = highlighted_line(line.path, " " * line.indentation + line.text)
    return margin[line.change], DiffLine(line.change, pieces)
