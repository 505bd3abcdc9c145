"""What an agent should know about a file that it has just opened."""

import sys
from typing import TYPE_CHECKING

from stilltrue import deadline
from stilltrue.agent_tools.graphs import GraphSource, current
from stilltrue.checkout.text import one_line
from stilltrue.codebase_memory.finding import uncontradicted
from stilltrue.codebase_memory.rendering import format_findings
from stilltrue.freshness.stored.statuses import MOST_TRUSTED_FIRST
from stilltrue.languages.registry import language_of

if TYPE_CHECKING:
    from stilltrue.codebase_memory import Finding

BRIEFING_LIMIT = 1500
WHOLE_FILE = range(1, sys.maxsize)

_FILE_LIST_LIMIT = 200
_HEADING_LIMIT = 150


def brief(
    path: str,
    findings: "list[Finding]",
    graph: "GraphSource | None",
    lines: range | None = None,
    *,
    shown_earlier: int = 0,
) -> str:
    """A file's findings, direct dependents and nearest tests, within `BRIEFING_LIMIT`.

    Args:
        lines: The lines just read. Findings on them come first.
        shown_earlier: How many more findings the file has, which the agent has seen.
    """
    offered = uncontradicted(findings)
    heading = f"Briefing on {one_line(path)[-_HEADING_LIMIT:]}"
    if stale := sum(finding["status"] == "stale" for finding in offered):
        heading += f" ({stale} stale: re-check before relying on {'it' if stale == 1 else 'them'})"
    if left_out := len(findings) - len(offered):
        heading += f" ({left_out} left out as contradicted by the code)"
    if shown_earlier:
        heading += f" ({shown_earlier} shown earlier)"
    neighbours: list[str] = []
    with deadline.attempt("find importers and tests"):
        neighbours = _neighbours(path, graph)
    if not offered:
        nothing = "No other findings." if left_out or shown_earlier else "No findings."
        return "\n".join([heading, nothing, *neighbours])
    room = BRIEFING_LIMIT - sum(len(line) + 1 for line in (heading, *neighbours))
    ordered = most_trusted_first(offered)
    if lines is not None:
        ordered.sort(key=lambda finding: not _is_on(lines, path, finding))
    return "\n".join([heading, format_findings(ordered, limit=room, diffs=False), *neighbours])


def brief_lines(path: str, findings: "list[Finding]", lines: range) -> str:
    """The findings on some lines of a file that has had its briefing, or "" if there are none."""
    on_lines = [finding for finding in findings if _is_on(lines, path, finding)]
    heading = f"More findings on the lines just read in {one_line(path)[-_HEADING_LIMIT:]}"
    return headed(heading, most_trusted_first(on_lines))


def headed(heading: str, findings: "list[Finding]") -> str:
    """Findings under a heading, within `BRIEFING_LIMIT`, or "" if there are none."""
    if not findings:
        return ""
    room = BRIEFING_LIMIT - len(heading) - 1
    return f"{heading}\n{format_findings(findings, limit=room, diffs=False)}"


def most_trusted_first(findings: "list[Finding]") -> "list[Finding]":
    return sorted(findings, key=lambda finding: MOST_TRUSTED_FIRST.index(finding["status"]))


def _is_on(lines: range, path: str, finding: "Finding") -> bool:
    for place in finding["anchors"]:
        first, last = place["line"], place["end_line"]
        overlaps = first and last and first < lines.stop and last >= lines.start
        if place["path"] == path and (overlaps or not place["symbol"]):
            return True
    return False


def _neighbours(path: str, source: "GraphSource | None") -> list[str]:
    if source is None or not language_of(path) or not (graph := current(source)).contains(path):
        return []
    tests = [test for test in graph.affected_tests([path]) if test != path]
    return [_file_list("Imported by", graph.importers(path)), _file_list("Nearest tests", tests)]


def _file_list(label: str, paths: list[str]) -> str:
    shown: list[str] = []
    for path in map(one_line, paths):
        if len(", ".join([*shown, path])) > _FILE_LIST_LIMIT:
            break
        shown.append(path)
    if rest := len(paths) - len(shown):
        shown.append(f"{rest} more")
    return f"{label}: {', '.join(shown) or 'none'}"
