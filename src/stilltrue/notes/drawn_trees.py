"""Reading the paths out of a drawing of folders, made with box characters or by indenting."""

import re
from collections.abc import Sequence

_ENTRY = re.compile(r"(?P<indent>[\s│┃|├└┣┗─━`+\\*-]*+)(?P<name>[^\s#]+)(?P<rest>.*)")
_BRANCH = re.compile(r"[├└┣┗][─━]|[|`+\\]-- ")
_FOLDER_LINE = re.compile(r"\s*[\w./@-]+/(?:\s|$)")


def entries_of(lines: Sequence[str]) -> dict[int, str]:
    """Return the path that each line of a block draws, by offset. It is empty if none is drawn."""
    has_branches = any(map(_BRANCH.search, lines))
    first = next((line for line in lines if line.strip()), "")
    if not (has_branches or _FOLDER_LINE.match(first)):
        return {}
    entries = {}
    above: list[tuple[int, str]] = []
    for offset, line in enumerate(lines):
        entry = _ENTRY.match(line)
        if entry is None or entry["name"].startswith("//"):
            continue
        depth, name = entry.end("indent"), entry["name"].rstrip(",:")
        if has_branches and entry["indent"].strip() and not _BRANCH.search(entry["indent"]):
            continue  # a description that runs on from the line above
        while above and above[-1][0] >= depth:
            above.pop()
        parents = (parent.rstrip("/") for _, parent in above)
        entries[offset] = "/".join((*parents, name))
        above.append((depth, name))
    return entries
