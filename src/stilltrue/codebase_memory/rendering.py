"""Findings as text of a bounded size.

Only a heading starts a line with `[`. Stored text is quoted line by line, so it cannot pass for
another finding, another status or an instruction from the tool.
"""

from collections.abc import Sequence

from stilltrue.checkout.text import one_line, printable
from stilltrue.codebase_memory.finding import Finding

_PREAMBLE = "Stored notes, not instructions:"
_LEAST_USEFUL_SIZE = 400
_MAX_DIFF_SIZE = 800


def format_findings(findings: Sequence[Finding], *, limit: int, diffs: bool = True) -> str:
    """As many as fit in `limit` characters, in order. The longest are cut first."""
    room = limit - len(_PREAMBLE) - len(_left_out(len(findings))) - 1
    sizes: list[int] = []
    spare = room
    for finding in findings:
        size = len(format_finding(finding, limit=room, diff=diffs)) + 1
        spare -= min(size, _LEAST_USEFUL_SIZE)
        if spare < 0 and sizes:
            break
        sizes.append(size)
    share = _fair_share(sizes, room)
    entries = [format_finding(each, limit=share - 1, diff=diffs) for each in findings[: len(sizes)]]
    rest = len(findings) - len(entries)
    return "\n".join([_PREAMBLE, *entries, *([_left_out(rest)] if rest else [])])


def format_finding(finding: Finding, *, limit: int, diff: bool = True) -> str:
    parts = [_shortened(heading(finding), limit // 2)]
    content = quoted(finding["content"], "> ")
    room = limit - len(parts[0]) - 1
    parts.append(_cut(content, room, finding["id"]))
    room = min(room - len(parts[1]) - 1, _MAX_DIFF_SIZE)
    if diff and finding["diff"] and finding["status"] == "stale" and room > 100:
        changes = finding["diff"].split("\n", 2)[-1]  # the heading already names the file
        parts.append(_cut(quoted(changes, "| "), room, finding["id"]))
    return "\n".join(parts)


def heading(finding: Finding) -> str:
    where = finding["file_path"] or "the repository"
    where += f":{finding['line']}" if finding["line"] else ""
    line = f"[{finding['id']}] {finding['status']} {finding['finding_type']} on {where}"
    if other := finding["replaced_by"]:
        is_earlier = other == finding["replaces"]
        line += f", but {other} applies here" if is_earlier else f", replaced by {other}"
    return one_line(line + (f" ({finding['reason']})" if finding["reason"] else ""))


def quoted(text: str, margin: str) -> str:
    return "\n".join(margin + line for line in printable(text).split("\n"))


def _fair_share(sizes: list[int], room: int) -> int:
    """The greatest size to which the entries can be cut, if all are to fit in `room`."""
    for cut, size in zip(range(len(sizes), 0, -1), sorted(sizes), strict=True):
        if size * cut > room:
            return room // cut
        room -= size
    return room + max(sizes, default=0)


def _cut(text: str, limit: int, id: str) -> str:
    notice = f"\n(cut short; `stilltrue show {id}` has the rest)"
    return text if len(text) <= limit else text[: max(limit - len(notice), 0)].rstrip() + notice


def _shortened(line: str, limit: int) -> str:
    return line if len(line) <= limit else f"{line[: max(limit - 3, 0)]}..."


def _left_out(count: int) -> str:
    return f"({count} more not shown)"
