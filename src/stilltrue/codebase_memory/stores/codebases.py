"""The codebases in a database, and the names that lead to each."""

from stilltrue.checkout.identity import Identity
from stilltrue.codebase_memory.record import reconciled
from stilltrue.codebase_memory.stores.base import Store


def enter(store: Store, identity: Identity) -> None:
    """Settle which codebase this store holds. Nothing is written if its names are known."""
    name, remote = identity
    own = _aliased(store, name)
    store.codebase = own or name
    if own and own == _aliased(store, remote or name) and not _has_strays(store, name):
        return
    store.codebase = (remote and _aliased(store, remote)) or store.codebase  # the one to lock
    with store.transaction():
        add = "INSERT INTO aliases VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
        if remote:
            store.execute(add, remote, _aliased(store, name) or name, 1)
        store.execute(add, name, _aliased(store, remote or name) or name, 0)
        has_remote = "SELECT 1 FROM aliases WHERE codebase = ? AND is_remote = 1"
        if remote and not store.execute(has_remote, _aliased(store, name)):
            # A local repository has gained a remote that has findings of its own.
            move = "UPDATE aliases SET codebase = ? WHERE name = ?"
            store.execute(move, _aliased(store, remote), name)
        store.codebase = _aliased(store, name) or name
        if _has_strays(store, name):
            _take_over(store, name)


def _aliased(store: Store, name: str) -> str | None:
    rows = store.execute("SELECT codebase FROM aliases WHERE name = ?", name)
    return rows[0][0] if rows else None


def _has_strays(store: Store, name: str) -> bool:
    """Whether findings are still kept under what is now only an alias."""
    any_finding = "SELECT 1 FROM findings WHERE codebase = ? LIMIT 1"
    return name != store.codebase and bool(store.execute(any_finding, name))


def _take_over(store: Store, name: str) -> None:
    codebase, store.codebase = store.codebase, name
    strays = store.everything()
    store.clear()
    store.codebase = codebase
    present = store.get([stray.id for stray in strays])
    store.save([reconciled(present.get(stray.id), stray) for stray in strays])
