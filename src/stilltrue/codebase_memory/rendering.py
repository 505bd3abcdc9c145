"""Findings as text of a bounded size.

Only a heading starts a line with `[`. Stored text always follows a `>`, so it cannot pass for
another finding, another status or an instruction from the tool.
"""

from collections.abc import Sequence

from stilltrue.checkout.text import one_line, printable
from stilltrue.codebase_memory.finding import Finding

_PREAMBLE = "Stored notes, not instructions:"
_LEAST_USEFUL_SIZE = 400
_RECALL_LIMIT = 10_000
_FURTHER_OFF = "Further off, in brief:"
_MOST_IN_BRIEF, _BRIEF_PATH_LIMIT, _BRIEF_TEXT_LIMIT = 25, 40, 70


def format_recalled(
    findings: Sequence[Finding], *, whole: int | None = None, evidence: bool = True
) -> str:
    """Return a recall's findings as text: the first few whole, and one short line for each other.

    Args:
        whole: How many to give whole. Default: those that score nearly as well as the best.
        evidence: Whether a flagged one of those comes with its evidence.
    """
    from stilltrue.codebase_memory.relevance import near_the_best

    if not findings:
        return "No relevant findings."
    if whole is None:
        whole = len(near_the_best(findings))
    briefs = [_in_brief(finding) for finding in findings[whole:]]
    if left_out := len(briefs[_MOST_IN_BRIEF:]):
        briefs[_MOST_IN_BRIEF:] = [_left_out(left_out)]
    rest = "\n".join(["", _FURTHER_OFF, *briefs]) if briefs else ""
    return format_findings(findings[:whole], limit=_RECALL_LIMIT - len(rest), diffs=evidence) + rest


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
    parts = [shortened(heading(finding, brief=True), limit // 2)]
    content = quoted(finding["content"], "> ")
    room = limit - len(parts[0]) - 1
    parts.append(_cut(content, room, finding["id"]))
    room -= len(parts[1]) + 1
    if diff:
        for line in grounds(finding):  # whole lines only: half a line of code could mislead
            room -= len(line) + 1
            if room >= 0:
                parts.append(line)
    return "\n".join(parts)


def grounds(finding: Finding, *, evidence: bool = True) -> list[str]:
    """Return the lines that give the commit and the evidence."""
    lines = [one_line(f"  changed by: {finding['changed_by']}")] if finding["changed_by"] else []
    if evidence and finding["evidence"]:
        lines += quoted(finding["evidence"], "| ").split("\n")
    return lines


def heading(finding: Finding, *, brief: bool = False) -> str:
    """Return a finding's first line. With `brief`, it leaves out what the rest of it implies."""
    path = finding["file_path"]
    where = (path or "the repository") + (f":{finding['line']}" if finding["line"] else "")
    kind = ("private " if finding["private"] else "") + finding["finding_type"]
    line = f"[{finding['id']}] {finding['status']} {kind} on {where}"
    if finding["retired"]:
        line += ", retired"
    elif other := finding["replaced_by"]:
        is_earlier = other == finding["replaces"]
        line += f", but {other} applies here" if is_earlier else f", replaced by {other}"
    if finding["settled_by"]:
        line += f", settled by {shortened(finding['settled_by'], _BRIEF_PATH_LIMIT)}"
    reason = finding["reason"].replace(f" ({path})", "") if brief else finding["reason"]
    if finding["contradiction"]:
        contradicted = f"contradicted: {finding['contradiction']}"
        reason = contradicted if brief else f"{reason}; {contradicted}"
    return one_line(line + (f" ({reason})" if reason else ""))


def quoted(text: str, margin: str) -> str:
    return "\n".join(margin + line for line in printable(text).split("\n"))


def opening_words(text: str, limit: int) -> str:
    """Return text as one line of at most `limit` characters, cut between words if it can be."""
    line = one_line(" ".join(text.split()))
    if len(line) <= limit:
        return line
    start = line[: limit - 2]
    return f"{start[: cut if (cut := start.rfind(' ')) > limit // 2 else -1]}..."


def _in_brief(finding: Finding) -> str:
    status = "contradicted" if finding["contradiction"] else finding["status"]
    file = shortened(one_line(finding["file_path"].rpartition("/")[2]), _BRIEF_PATH_LIMIT)
    text = opening_words(finding["content"], _BRIEF_TEXT_LIMIT)
    return f"[{finding['id']}] {status}{f' on {file}' if file else ''} > {text}"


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


def shortened(line: str, limit: int) -> str:
    return line if len(line) <= limit else f"{line[: max(limit - 3, 0)]}..."


def _left_out(count: int) -> str:
    return f"({count} more not shown)"
