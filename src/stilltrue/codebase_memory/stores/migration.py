"""The tables that both databases have, as the steps from each format to the next.

A new database takes every step. Steps only add, so a process of the release before that already
has the database open can go on. They run in one transaction, so a kill leaves the old format whole.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from stilltrue.codebase_memory.record import searched_text
from stilltrue.errors import StorageError

_FORMAT_1 = (
    """CREATE TABLE aliases (
        name TEXT PRIMARY KEY, codebase TEXT NOT NULL, is_remote INTEGER NOT NULL)""",
    """CREATE TABLE findings (
        codebase TEXT NOT NULL, id TEXT NOT NULL, state TEXT NOT NULL, content_hash TEXT NOT NULL,
        file_path TEXT NOT NULL, finding_type TEXT NOT NULL, created_at TEXT NOT NULL,
        replaces TEXT, replaced_by TEXT,
        content TEXT NOT NULL, metadata TEXT NOT NULL, anchors TEXT NOT NULL,
        PRIMARY KEY (codebase, id))""",
    "CREATE INDEX findings_by_content ON findings (codebase, content_hash)",
    "CREATE INDEX findings_by_type ON findings (codebase, state, finding_type, id)",
    """CREATE INDEX findings_by_successor ON findings (codebase, replaced_by)
        WHERE replaced_by IS NOT NULL""",
    # Derived from the anchors, to find a file's findings without judging all of them.
    """CREATE TABLE clues (
        codebase TEXT NOT NULL, finding TEXT NOT NULL, clue TEXT NOT NULL, path TEXT NOT NULL)""",
    "CREATE INDEX clues_by_clue ON clues (codebase, clue)",
    "CREATE INDEX clues_by_finding ON clues (codebase, finding)",
    # Nothing uses this table, but a released step never changes.
    """CREATE TABLE imports (
        codebase TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (codebase, digest))""",
)

_FORMAT_2 = (
    "ALTER TABLE findings ADD COLUMN replaced_statuses TEXT NOT NULL DEFAULT '{}'",
    "ALTER TABLE findings ADD COLUMN revised_at TEXT NOT NULL DEFAULT ''",
    # Derived from the findings, to go from a finding to its corrections and back.
    """CREATE TABLE corrections (
        codebase TEXT NOT NULL, earlier TEXT NOT NULL, later TEXT NOT NULL,
        PRIMARY KEY (codebase, earlier, later))""",
    "CREATE INDEX corrections_by_later ON corrections (codebase, later)",
    """INSERT INTO corrections
        SELECT codebase, replaces, id FROM findings WHERE replaces <> id
        UNION SELECT codebase, id, replaced_by FROM findings WHERE replaced_by <> id""",
)

_FORMAT_3 = (
    # The user of the database whose private finding it is, or '' if it is not private.
    "ALTER TABLE findings ADD COLUMN private TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE findings ADD COLUMN settlings TEXT NOT NULL DEFAULT '{}'",
    "ALTER TABLE findings ADD COLUMN is_retirement INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE findings ADD COLUMN forgotten_when TEXT",
)

_STEPS = (_FORMAT_1, _FORMAT_2, _FORMAT_3)

FORMAT = len(_STEPS)
"""The database's format. Every later release must read every earlier one."""


def statements_after(found: int, location: str) -> list[str]:
    """List the statements that bring a database from the format `found`, 0 if new, up to date."""
    if found > FORMAT:
        raise StorageError(
            f"{location} is in format {found}, from a newer stilltrue; this one reads "
            f"up to {FORMAT}. Upgrade stilltrue. Nothing was changed."
        )
    return [statement for step in _STEPS[found:] for statement in step]


def texts_with_outdated_keywords(execute: Callable[[str], list[Any]]) -> dict[str, dict[str, str]]:
    """Give by codebase and id the indexed texts, which formats 1 and 2 stemmed in another way."""
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    sql = "SELECT codebase, id, file_path, content FROM findings WHERE state = 'active'"
    for codebase, id, file_path, content in execute(sql):
        texts[codebase][id] = searched_text(file_path, content)
    return texts
