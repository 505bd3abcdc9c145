"""Findings that a new definition can outdate: "the ways to serve are Run, RunTLS and RunUnix".

Such a finding lists definitions as if they were all of their kind, or says that one is missing.
Its anchor notes which stood beside it then. Any other finding is indifferent to its siblings.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor
from stilltrue.languages.registry import language_of
from stilltrue.symbols.indexed_sources import IndexedSources

_EXHAUSTIVE = re.compile(
    r"(?i)\b(?:there(?:'s|’s| is| are) no|ha(?:s|ve) no|no other|nothing else|only|just|exactly"  # noqa: RUF001
    r"|(?:are|offers?|provides?|exposes?|supports?|has|have):? +`?[\w.:#]+(?:\(\))?`?(?:,| and ))"
)
_NAME = re.compile(r"(?:[\w$]++(?:\.|::|#))*+([\w$]++)(?:\(\))?")
_SEPARATOR = re.compile(r"`? *(?:[,/]|,? (?:and|or|nor) ) *`?")
_MISSING = re.compile(
    r"(?i:\b(?:no|not (?:have|define|override|implement|offer|provide)(?: an?)?)) "
    r"(?:`(?:[\w$]+\.)*([\w$]+)(?:\(\))?`|([\w$]+)(?:\(\)| method| function)|(\w+[_A-Z]\w+))"
)
_MAX_SIBLINGS = 500


def with_siblings(snapshot: Snapshot, text: str, anchors: Sequence[Anchor]) -> list[Anchor]:
    """Note on one anchor of each class or file what the finding takes not to be there."""
    missing = ["".join(groups) for groups in _MISSING.findall(text)]
    is_exhaustive = bool(_EXHAUSTIVE.search(text))
    if not missing and not is_exhaustive:
        return list(anchors)
    noted, seen = [], set()
    for anchor in anchors:
        group = anchor.path, anchor.symbol.rpartition(".")[0], anchor.kind
        if anchor.symbol and language_of(anchor.path) and group not in seen:
            seen.add(group)
            with snapshot.consulting() as digests:
                names = _sibling_names(snapshot, anchor, anchor.path)
            siblings = {name: False for name in missing if name not in names}
            if is_exhaustive and _lists_several(text, names) and len(names) <= _MAX_SIBLINGS:
                siblings |= dict.fromkeys(names, True)
            if siblings:
                anchor = anchor._replace(siblings=siblings, digests=anchor.digests | digests)
        noted.append(anchor)
    return noted


def new_siblings(snapshot: Snapshot, anchor: Anchor, path: str) -> list[str]:
    """Name the definitions beside the anchored one that the finding did not reckon with."""
    if not anchor.siblings:
        return []
    is_list = any(anchor.siblings.values())
    return [
        name
        for name in _sibling_names(snapshot, anchor, path)
        if not anchor.siblings.get(name, not is_list or name.startswith(("_", "#")))
    ]


def _sibling_names(snapshot: Snapshot, anchor: Anchor, path: str) -> list[str]:
    owner = anchor.symbol.rpartition(".")[0]
    parts = IndexedSources(snapshot).neighbours(path, owner.partition(".")[0]) if owner else []
    outlines = filter(None, map(snapshot.outline, (path, *parts)))
    members = (each for outline in outlines for each in outline.members_of(owner))
    return sorted({each.short_name for each in members if each.kind == anchor.kind})


def _lists_several(text: str, names: Sequence[str]) -> bool:
    """Return whether two of `names` follow each other in `text`, as the items of a list do."""
    written = [match for match in _NAME.finditer(text) if match[1] in names]
    pairs = pairwise(written)
    return any(_SEPARATOR.fullmatch(text, one.end(), other.start()) for one, other in pairs)
