"""Contradictions in which the text names something that is no longer there."""

import re
from collections.abc import Iterable
from itertools import pairwise

from stilltrue.freshness.claims.comparison import Comparison
from stilltrue.freshness.claims.edit import CodeEdit
from stilltrue.freshness.claims.lexing import lex, words_in
from stilltrue.freshness.claims.statement import FindingText
from stilltrue.freshness.schemes import KEYS
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.symbols.catalogue import family_of

_LIBRARY = re.compile(
    r"\b(?:uses?|using|via) (?:the )?(?P<used>\w+)"
    r"|\b(?P<called>\w+) (?:crate|package|library|gem)\b"
)


def missing_path(snapshot: Snapshot, statement: FindingText, comparison: Comparison) -> str:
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


def missing_definition(snapshot: Snapshot, statement: FindingText, comparison: Comparison) -> str:
    """Find a definition that the text names, and that has left no trace under its name."""
    anchor = comparison.anchor
    if anchor.scheme == KEYS:
        return _missing_key(snapshot, statement, comparison)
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
    plain = name.lstrip("_#")
    for each in (plain, f"_{plain}", f"#{plain}"):  # code that moves often changes its visibility
        if catalogue.declaring(family, each) or catalogue.with_method(family, each):
            return ""
    return f"it names `{anchor.symbol}`, which is gone"


def _missing_key(snapshot: Snapshot, statement: FindingText, comparison: Comparison) -> str:
    anchor = comparison.anchor
    outline = snapshot.keys(comparison.path)
    if comparison.now or not anchor.symbol or not outline or outline.has_errors:
        return ""
    parts = anchor.symbol.split(".")
    for name in (".".join(parts[start:]) for start in range(len(parts))):
        if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", statement.asserted):
            has_moved = any(f".{key}".endswith(f".{name}") for key in outline.definitions)
            return "" if has_moved else f"it names `{name}`, which is gone from {comparison.path}"
    return ""


def vanished_name(statement: FindingText, edit: CodeEdit) -> str:
    """Find an identifier of the text that the code held, and no longer reaches."""
    held = {token.value for token in edit.then}
    for name in statement.names:
        if name in held and name.lstrip("_") not in edit.reached_words:
            return f"it names `{name}`, which {edit.subject} no longer has"
    return ""


def vanished_library(statement: FindingText, edit: CodeEdit) -> str:
    """Find a library that the text says is used, and that the file no longer mentions."""
    for match in _LIBRARY.finditer(statement.asserted):
        name = match["used"] or match["called"]
        if name in edit.reached_words or name in words_in(" ".join(edit.definition.outline.lines)):
            continue
        pairs = pairwise(lex(edit.whole_source_then))
        if any(token.text == name and after.text in (".", ":") for token, after in pairs):
            return f"it names `{name}`, which {edit.subject} no longer uses"
    return ""


def vanished_expression(statement: FindingText, edit: CodeEdit) -> str:
    """Find a stretch of code, such as `map[string]any`, that the text spells and the code lost."""
    spelled = (*statement.quoted, *re.findall(r"\w+\[\w+\]\w+", statement.asserted))
    then = _joined(token.value for token in edit.then)
    # A class or a file reaches so much code that some of it may be the same by chance.
    now = _joined(token.value for token in (edit.now if edit.anchor.is_container else edit.reached))
    for expression in spelled:
        tokens = lex(expression)
        wanted = _joined(token.value for token in tokens)
        is_expression = sum(token.kind != "sign" for token in tokens) > 2
        if is_expression and wanted in then and wanted not in now:
            return f"it says `{expression}`, which {edit.subject} no longer has"
    return ""


def _joined(values: Iterable[str]) -> str:
    return f" {' '.join(value.lstrip('_') for value in values if value != '#')} "
