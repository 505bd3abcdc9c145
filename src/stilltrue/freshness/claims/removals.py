"""Contradictions in which the text names something that is no longer there."""

import re
from collections.abc import Iterable

from stilltrue.freshness.claims.comparison import Comparison
from stilltrue.freshness.claims.edit import Edit
from stilltrue.freshness.claims.lexing import lex, words_in
from stilltrue.freshness.claims.statement import Statement
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.symbols.catalogue import family_of


def missing_path(snapshot: Snapshot, statement: Statement, comparison: Comparison) -> str:
    """Find a path that the text spells, and that leads nowhere."""
    anchor = comparison.anchor
    if not anchor.spelled or anchor.spelled not in statement.asserted:
        return ""
    if snapshot.tree.exists(anchor.path) or snapshot.tree.exists(anchor.spelled):
        return ""
    if comparison.now is None:
        return f"it names {anchor.spelled}, which is gone"
    is_still_right = f"/{comparison.path}".endswith(f"/{anchor.spelled}")
    return "" if is_still_right else f"it names {anchor.spelled}, which is now {comparison.path}"


def missing_definition(snapshot: Snapshot, statement: Statement, comparison: Comparison) -> str:
    """Find a definition that the text names, and that has left no trace under its name."""
    anchor = comparison.anchor
    name = anchor.symbol.rpartition(".")[2]
    if comparison.now or not name or not words_in(name) <= words_in(statement.asserted):
        return ""
    if outline := snapshot.outline(anchor.path):
        code = " ".join(token.text for token in lex("\n".join(outline.lines)))
        if outline.has_errors or words_in(name) <= words_in(code):
            return ""
    elif snapshot.tree.exists(anchor.path):
        return ""
    catalogue, family = snapshot.catalogue, family_of(anchor.path)
    if catalogue.declaring(family, name) or catalogue.with_method(family, name):
        return ""
    return f"it names `{anchor.symbol}`, which is gone"


def vanished_name(statement: Statement, edit: Edit) -> str:
    """Find an identifier of the text that the code held, and no longer reaches."""
    held = {token.text for token in edit.then if token.kind == "word"}
    for name in statement.names:
        if name in held and name.lstrip("_") not in edit.reached_words:
            return f"it names `{name}`, which {edit.subject} no longer has"
    return ""


def vanished_library(statement: Statement, edit: Edit) -> str:
    """Find a library that the text says is used, and that the file no longer mentions."""
    outside = (name for name, use in edit.anchor.uses.items() if not use.path)
    for library in sorted({name.partition(".")[0] for name in outside}):
        name = re.escape(library)
        usage = rf"\b(?:uses?|using|via) (?:the )?{name}\b|\b{name} (?:crate|package|library|gem)\b"
        if not re.search(usage, statement.asserted) or library in edit.reached_words:
            continue
        if library not in words_in("\n".join(edit.definition.outline.lines)):
            return f"it names `{library}`, which {edit.subject} no longer uses"
    return ""


def vanished_expression(statement: Statement, edit: Edit) -> str:
    """Find a stretch of code, such as `map[string]any`, that the text spells and the code lost."""
    spelled = (*statement.quoted, *re.findall(r"\w+\[\w+\]\w+", statement.asserted))
    then = _joined(token.value for token in edit.then)
    # Far from the names of the finding, a long class or file may hold the same code by chance.
    now = _joined(token.value for token in (edit.now if edit.anchor.is_excerpt else edit.reached))
    for expression in spelled:
        tokens = lex(expression)
        wanted = _joined(token.value for token in tokens)
        is_expression = sum(token.kind != "sign" for token in tokens) > 2
        if is_expression and wanted in then and wanted not in now:
            return f"it says `{expression}`, which {edit.subject} no longer has"
    return ""


def _joined(values: Iterable[str]) -> str:
    return f" {' '.join(value.lstrip('_') for value in values if value != '#')} "
