"""Who uses a definition that an edit removed, or whose signature it changed."""

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from stilltrue import deadline
from stilltrue.agent_tools.graphs import GraphSource, current
from stilltrue.agent_tools.ledger import Ledger
from stilltrue.checkout import Checkout
from stilltrue.checkout.clone import MissingHistoryError
from stilltrue.checkout.history import Ancestry
from stilltrue.checkout.paths import listed
from stilltrue.checkout.text import one_line
from stilltrue.errors import InvalidInputError
from stilltrue.languages.registry import language_of

if TYPE_CHECKING:
    from stilltrue.import_graph import ImportGraph
    from stilltrue.languages.outline import Outline
    from stilltrue.symbols.uses import Use

_MOST_SEARCHED, _MOST_NAMED = 8, 3
_LIMIT_FOR_EACH = 450
_ENOUGH_CERTAIN_USES = 50  # far more than fit, and the rest would take seconds only to be counted


def note_source(told: Ledger, root: Path, path: str) -> None:
    """Keep a source file's text, for the next edit to be compared with."""
    if language_of(path) and told.get(_key(root, path, "has errors")) is None:
        told.put(_key(root, path, "source"), Checkout(root).read_text(path) or "")


def after_edit(told: Ledger, root: Path, path: str, graph: "GraphSource | None") -> str:
    """Name the other users of what changed since the file was last noted, or else committed."""
    language = language_of(path)
    if graph is not None and language and language.import_support:
        with deadline.attempt(f"look for users of what changed in {path}"):
            deadline.check()
            return _after_edit(told, root, path, graph)
    return ""


def _after_edit(told: Ledger, root: Path, path: str, source: "GraphSource") -> str:
    from stilltrue.languages.reading import outline_of

    text = Checkout(root).read_text(path) or ""
    earlier = told.get(_key(root, path, "source"))
    earlier = _committed(root, path) if earlier is None else earlier
    then, now = outline_of(path, earlier), outline_of(path, text)
    if now.has_errors and not then.has_errors:  # half done, so wait for the edit that mends it
        told.claim(_key(root, path, "has errors"))
        return ""
    told.remove(_key(root, path, "has errors"))
    told.put(_key(root, path, "source"), text)
    changes = list(_changes(then, now))
    return _users_of_each(current(source), path, changes) if changes else ""


def _users_of_each(graph: "ImportGraph", path: str, changes: list[tuple[str, bool]]) -> str:
    """Search until enough are named. Each that may still be named has an equal share of time."""
    texts: list[str] = []
    for done, (name, is_removed) in enumerate(changes):
        if done == _MOST_SEARCHED or len(texts) == _MOST_NAMED or deadline.is_over():
            rest = one_line(listed([name for name, _ in changes[done:]]))
            return "\n".join([*texts, f"Also changed, but not searched for users: {rest}"])
        shares = min(len(changes) - done, _MOST_NAMED - len(texts))
        with deadline.within(deadline.seconds_left() / shares):
            texts += filter(None, [_users_of(graph, path, name, is_removed)])
    return "\n".join(texts)


def _changes(then: "Outline", now: "Outline") -> Iterator[tuple[str, bool]]:
    """Yield each definition that callers must adapt to, and whether it was removed."""
    from stilltrue.languages.parsing.signatures import signature_of

    for name, old in then.definitions.items():
        new = now.definitions.get(name)
        if new is None:
            went_with_owner = old.owner in then.definitions and old.owner not in now.definitions
            if not went_with_owner and name not in now.imports:
                yield name, True
        elif old.kind == "function" and old.lines != new.lines:
            is_same = new.kind == old.kind and signature_of(old) == signature_of(new)
            yield from () if is_same else [(name, False)]


def _search(
    graph: "ImportGraph", path: str, name: str, is_removed: bool
) -> "tuple[list[Use], bool]":
    """Return the uses that may be broken, and whether these are all."""
    uses, certain, is_whole = [], 0, False
    with deadline.attempt(f"find every user of {name}"):
        for use in graph.each_use(path, name, removed=is_removed):
            if (use.path, use.symbol) != (path, name) and (is_removed or use.kind != "import"):
                uses.append(use)
                certain += use.certain
            if certain > _ENOUGH_CERTAIN_USES:
                break
        else:
            is_whole = True
    return uses, is_whole


def _users_of(graph: "ImportGraph", path: str, name: str, is_removed: bool) -> str:
    from stilltrue.import_graph.definition_impact import describe_uses
    from stilltrue.import_graph.sections import Section, fill
    from stilltrue.import_graph.users import certain_first

    try:
        found, is_whole = _search(graph, path, name, is_removed)
    except InvalidInputError:  # the file is ignored, or is gone and nothing imports it
        return ""
    uses = certain_first(found)
    lines = describe_uses(use for use in uses if use.certain)
    lines += [f"{line} (by name alone)" for line in describe_uses(u for u in uses if not u.certain)]
    if not lines:
        return ""
    title = (
        f"{name} is gone. Still using it" if is_removed else f"{name} has a new signature. Users"
    )
    title += "" if is_whole else ", at least"
    section = Section(one_line(title), len(lines), lines, share=1)
    fill([section], [], _LIMIT_FOR_EACH)
    return section.text()


def _committed(root: Path, path: str) -> str:
    with closing(Ancestry(root)) as history, suppress(MissingHistoryError):
        return history.read("HEAD", path)
    return ""


def _key(root: Path, path: str, kind: str) -> str:
    return f"{kind} {root / path}"
