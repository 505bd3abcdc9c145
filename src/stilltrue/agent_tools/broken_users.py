"""Who uses a definition that an edit removed, or whose signature it changed."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from stilltrue.agent_tools.graphs import GraphSource, current
from stilltrue.agent_tools.ledger import Ledger
from stilltrue.checkout import Checkout, decode
from stilltrue.checkout.git import run_git
from stilltrue.checkout.text import one_line
from stilltrue.errors import InvalidInputError
from stilltrue.languages import language_of

if TYPE_CHECKING:
    from stilltrue.languages.outline import Outline

_MOST_SEARCHED, _MOST_NAMED = 8, 3
_LIMIT_FOR_EACH = 450


def note_source(told: Ledger, root: Path, path: str) -> None:
    """Keep a source file's text, for the next edit to be compared with."""
    if language_of(path) and told.get(_key(root, path, "has errors")) is None:
        told.put(_key(root, path, "source"), Checkout(root).read_text(path) or "")


def after_edit(told: Ledger, root: Path, path: str, graph: "GraphSource | None") -> str:
    """Name the other users of what changed since the file was last noted, or else committed."""
    from stilltrue.languages.reading import outline_of

    language = language_of(path)
    if graph is None or not language or not language.import_support:
        return ""
    text = Checkout(root).read_text(path) or ""
    earlier = told.get(_key(root, path, "source"))
    earlier = _committed(root, path) if earlier is None else earlier
    then, now = outline_of(path, earlier), outline_of(path, text)
    if now.has_errors and not then.has_errors:  # half done, so wait for the edit that mends it
        told.claim(_key(root, path, "has errors"))
        return ""
    told.remove(_key(root, path, "has errors"))
    told.put(_key(root, path, "source"), text)
    changes = list(islice(_changes(then, now), _MOST_SEARCHED))
    texts = (_users_of(graph, path, name, is_removed) for name, is_removed in changes)
    return "\n".join(islice(filter(None, texts), _MOST_NAMED))


def _changes(then: "Outline", now: "Outline") -> Iterator[tuple[str, bool]]:
    """Yield each definition that callers must adapt to, and whether it was removed."""
    from stilltrue.languages.signatures import signature_of

    for name, old in then.definitions.items():
        new = now.definitions.get(name)
        if new is None:
            went_with_owner = old.owner in then.definitions and old.owner not in now.definitions
            if not went_with_owner and name not in now.imports:
                yield name, True
        elif old.kind == "function" and old.lines != new.lines:
            is_same = new.kind == old.kind and signature_of(old) == signature_of(new)
            yield from () if is_same else [(name, False)]


def _users_of(graph: "GraphSource", path: str, name: str, is_removed: bool) -> str:
    from stilltrue.import_graph.definition_impact import describe_uses
    from stilltrue.import_graph.sections import Section, fill

    try:
        uses = current(graph).uses(path, name, removed=is_removed)
    except InvalidInputError:  # the file is ignored, or is gone and nothing imports it
        return ""
    uses = [
        use
        for use in uses
        if (use.path, use.symbol) != (path, name) and (is_removed or use.kind != "import")
    ]
    lines = describe_uses(use for use in uses if use.certain)
    lines += [f"{line} (by name alone)" for line in describe_uses(u for u in uses if not u.certain)]
    if not lines:
        return ""
    title = (
        f"{name} is gone. Still using it" if is_removed else f"{name} has a new signature. Users"
    )
    section = Section(one_line(title), len(lines), lines, share=1)
    fill([section], [], _LIMIT_FOR_EACH)
    return section.text()


def _committed(root: Path, path: str) -> str:
    printed = run_git(root, "cat-file", "blob", f"HEAD:./{path}", offline=True)
    return decode(os.fsencode(printed or "")) or ""


def _key(root: Path, path: str, kind: str) -> str:
    return f"{kind} {root / path}"
