"""How commands print findings."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from stilltrue.cli.output import show, show_json, tell
from stilltrue.codebase_memory.rendering import grounds, heading, quoted

if TYPE_CHECKING:
    from stilltrue.codebase_memory import Finding


def show_findings(
    findings: "Sequence[Finding]", as_json: bool, *, otherwise: str = "", diff: bool = False
) -> None:
    """Print findings as JSON or as entries. With no entry to print, say `otherwise`."""
    if as_json:
        show_json(findings)
    elif findings:
        show("\n\n".join(entry(finding, diff=diff) for finding in findings))
    elif otherwise:
        tell(otherwise)


def entry(finding: "Finding", *, anchors: bool = False, diff: bool = False) -> str:
    """Return one finding as the command line shows it."""
    parts = [heading(finding), quoted(finding["content"], "> ")]
    if anchors and finding["anchors"] and finding["status"] != "unverified":
        places = (
            f"{place['symbol']} in {place['path']}"
            if place["symbol"]
            else f"all of {place['path']}"
            for place in finding["anchors"]
        )
        parts.append(quoted(f"anchored to {', '.join(places)}", "  "))
    shows_diff = diff and bool(finding["diff"])
    parts += grounds(finding, evidence=not shows_diff)
    if shows_diff:
        parts.append(quoted(finding["diff"], "| "))
    return "\n".join(parts)
