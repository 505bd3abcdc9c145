"""Where findings are kept. `base` is the SQL that both databases share."""

import os
import re

from stilltrue.checkout.folders import data_folder
from stilltrue.checkout.identity import Identity
from stilltrue.codebase_memory.stores.base import Store
from stilltrue.errors import InvalidInputError, needs_extra

_MISWRITTEN_ADDRESS = re.compile(r"(?i)postgres(ql)?:|\b(password|host|dbname)\s*=")


def open_store(database: str | os.PathLike[str] | None, identity: Identity) -> Store:
    given = os.fspath(database or os.environ.get("STILLTRUE_DATABASE") or "")
    scheme, is_url, _ = given.partition("://")
    store: Store
    if is_url and scheme in ("postgresql", "postgres"):
        with needs_extra("postgres"):
            from stilltrue.codebase_memory.stores.postgres import PostgresStore

        store = PostgresStore(given, identity)
    elif _MISWRITTEN_ADDRESS.search(given):  # or its password would become a file's name
        raise InvalidInputError("Write a database URL as postgresql://user:password@host/database")
    elif is_url:
        raise InvalidInputError(f"database must be a file or a postgresql:// URL, not {scheme}://")
    else:
        from stilltrue.codebase_memory.stores.sqlite import SqliteStore

        store = SqliteStore(given or str(data_folder() / "findings.db"), identity)
    try:
        store.open()
    except BaseException:
        store.close()
        raise
    return store


__all__ = ["Store", "open_store"]
