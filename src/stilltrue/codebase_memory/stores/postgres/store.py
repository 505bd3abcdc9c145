"""The store: shared SQL sent to the server, and the search tables kept in step."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from threading import RLock
from typing import TYPE_CHECKING

from stilltrue.checkout.identity import Identity
from stilltrue.codebase_memory.stores import codebases
from stilltrue.codebase_memory.stores.base import Row, Store
from stilltrue.codebase_memory.stores.postgres import schema
from stilltrue.codebase_memory.stores.postgres.index import ServerIndex
from stilltrue.codebase_memory.stores.postgres.server import Server

if TYPE_CHECKING:
    from stilltrue.search.ranking import Match, Query

_TEXTS_PER_STATEMENT = 5_000


class PostgresStore(Store):
    is_for_a_team = True

    def __init__(self, url: str, identity: Identity) -> None:
        self._identity = identity
        self._server = Server(url)
        self.location = self._server.location
        # Writers take turns on the server anyway. Waiting here leaves the pool to readers.
        self._writing = RLock()
        self._waiting_texts: dict[str, str] = {}

    def open(self) -> None:
        with self._server.opening():
            schema.prepare(self._server)
            ((self.user,),) = self.execute("SELECT session_user::text")
        codebases.enter(self, self._identity)
        self.index_replaced()

    def close(self) -> None:
        self._server.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._server.in_transaction:
            yield
            return
        with self._writing, self._server.transaction(writes=True):
            self.lock(self.codebase)
            self._waiting_texts = {}
            yield
            self._index_waiting_texts()

    def lock(self, codebase: str) -> None:
        self._server.lock(codebase)

    def execute(self, sql: str, *values: object) -> list[Row]:
        return self._server.execute(sql, *values)

    def _execute_many(self, sql: str, rows: Iterable[Row]) -> None:
        self._server.execute_many(sql, rows)

    def _index(self, texts: Mapping[str, str]) -> None:
        # All at the end: a total that one transaction updates row by row gets slower each time.
        self._waiting_texts.update(texts)

    def _index_waiting_texts(self) -> None:
        for ids in _batches(self._waiting_texts):
            self._server_index().add({id: self._waiting_texts[id] for id in ids})
        self._waiting_texts = {}

    def _unindex(self, ids: Collection[str]) -> None:
        for some in _batches(ids):
            self._index_waiting_texts()
            self._server_index().remove(some)

    def save_vectors(self, model: str, vectors: Sequence[tuple[str, bytes]]) -> None:
        with self.transaction():
            self._server_index().add_vectors(model, vectors)

    def has_vectors(self, model: str) -> bool:
        return self._server_index().has_vectors(model)

    def oldest_and_newest_vectors(self, model: str, count: int) -> dict[str, bytes]:
        return self._server_index().oldest_and_newest_vectors(model, count)

    def rename_model(self, old: str, new: str) -> None:
        with self.transaction():
            self._server_index().rename_model(old, new)

    def unembedded(self, model: str) -> list[str]:
        return self._server_index().unembedded(model)

    def search(self, query: "Query", limit: int, among: Collection[str] | None) -> "list[Match]":
        from stilltrue.codebase_memory.stores.postgres.search import search  # loads numpy

        return search(self._server, self.codebase, query, limit, among)

    def _server_index(self) -> ServerIndex:
        return ServerIndex(self._server, self.codebase)


def _batches(ids: Collection[str]) -> Iterator[list[str]]:
    """Split a large change, so that no statement outlasts the connection's deadline."""
    listed = list(ids)
    for start in range(0, len(listed), _TEXTS_PER_STATEMENT):
        yield listed[start : start + _TEXTS_PER_STATEMENT]
