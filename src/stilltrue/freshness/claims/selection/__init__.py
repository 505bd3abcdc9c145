"""Selects, within a budget, the old and new code that bears most on a finding's text.

A finding's `evidence` and its case for a model are this one selection, with different budgets.
"""

from stilltrue.freshness.claims.comparison import Comparison
from stilltrue.freshness.claims.selection.choosing import choose
from stilltrue.freshness.claims.selection.elsewhere import passages_elsewhere
from stilltrue.freshness.claims.selection.lines import CodeLine
from stilltrue.freshness.claims.selection.passages import passages_of
from stilltrue.freshness.claims.selection.printing import Layout, SelectedCode
from stilltrue.freshness.claims.selection.terms import Terms
from stilltrue.freshness.snapshot import Snapshot

EVIDENCE_CHARACTERS = 500
_CHARACTERS_FOR_EACH_DEFINITION = 500
_CHARACTERS_FOR_EACH_OTHER_FILE = 1500


def select_code(
    snapshot: Snapshot, text: str, status: str, compared: list[Comparison], budget: int
) -> SelectedCode:
    """Select at most `budget` characters of redacted code. A larger budget also looks further."""
    return _layout(compared, budget).printed(select_lines(snapshot, text, status, compared, budget))


def select_lines(
    snapshot: Snapshot, text: str, status: str, compared: list[Comparison], budget: int
) -> list[CodeLine]:
    """Give the lines of `select_code` before they are written as text."""
    terms = Terms(text)
    definitions = 1 + budget // _CHARACTERS_FOR_EACH_DEFINITION
    passages = passages_of(snapshot, terms, status, compared, definitions)
    if files := budget // _CHARACTERS_FOR_EACH_OTHER_FILE:
        passages += passages_elsewhere(snapshot, terms, passages, files)
    return choose(terms, passages, _layout(compared, budget), budget)


def _layout(compared: list[Comparison], budget: int) -> Layout:
    return Layout(compared[0].path if compared else "", is_brief=budget <= EVIDENCE_CHARACTERS)
