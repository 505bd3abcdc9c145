"""The search for damage that ordinary reads pass over, such as a finding that no query reaches."""

from collections.abc import Iterator

from stilltrue.checkout.paths import listed
from stilltrue.codebase_memory.stores.base import SHARED_PREFIX, Store, content_hash
from stilltrue.errors import StorageError
from stilltrue.freshness.stored.anchor import is_damaged

_RESTORE = (
    "Copy the database, and save what can be read with `stilltrue export FILE`. "
    "Then restore a backup, or import that and any earlier export into a new database."
)

_UNNAMED_CODEBASES = "SELECT codebase FROM findings EXCEPT SELECT name FROM aliases"
_BROKEN_ALIASES = "SELECT name FROM aliases WHERE codebase NOT IN (SELECT name FROM aliases)"
_INDEXED = "SELECT finding FROM keywords WHERE codebase = ? AND terms NOTNULL"
_ACTIVE = "SELECT id FROM findings WHERE codebase = ? AND state = 'active'"


def find_damage(store: Store) -> list[str]:
    """Describe each kind of damage, with its remedy. It reads everything and changes nothing."""
    try:
        if faults := store.structural_damage():  # then no query can be trusted
            return [f"Findings may be missing or wrong: {faults[0]}. {_RESTORE}"]
        return [*_in_names(store), *_in_findings(store), *_in_search_index(store)]
    except StorageError as error:
        return [str(error)]


def _in_names(store: Store) -> Iterator[str]:
    if names := _column(store, _UNNAMED_CODEBASES) + _column(store, _BROKEN_ALIASES):
        yield f"The record of the codebase {listed(names)} is damaged. {_RESTORE}"


def _in_findings(store: Store) -> Iterator[str]:
    sql = "SELECT id, state, content, content_hash FROM findings WHERE codebase = ?"
    altered = [
        str(id)
        for id, state, content, hashed in store.execute(sql, store.codebase)
        if hashed != content_hash(str(content))
        or state not in (("active", "replaced") if content else ("forgotten",))
    ]
    if altered:
        yield f"These findings are not as they were stored: {listed(altered)}. {_RESTORE}"
    unanchored = [each.id for each in store.active() if any(map(is_damaged, each.anchors))]
    if unanchored:
        yield (
            f"These findings have a damaged anchor: {listed(unanchored)}. "
            "Check that each is true, then run `stilltrue confirm` on it."
        )


def _in_search_index(store: Store) -> Iterator[str]:
    # Each is one statement, so that a write in between cannot look like damage.
    both = (store.codebase, store.codebase)
    indexed = _column(store, f"{_INDEXED} EXCEPT {_ACTIVE}", *both)
    if lost := [key for key in indexed if not key.startswith(SHARED_PREFIX)]:
        yield f"These findings are in the search index, but gone: {listed(lost)}. {_RESTORE}"
    if unindexed := _column(store, f"{_ACTIVE} EXCEPT {_INDEXED}", *both):
        yield (
            f"No search can find these findings: {listed(unindexed)}. "
            "Run `stilltrue reindex --from-scratch`."
        )


def _column(store: Store, sql: str, *values: object) -> list[str]:
    return sorted(str(value) for (value,) in store.execute(sql, *values))
