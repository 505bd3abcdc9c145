"""A server that is paused keeps its connections open, and answers nothing."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import psycopg
import pytest

from stilltrue.codebase_memory.stores.postgres import connection, server, store
from stilltrue.errors import StorageError
from tests.codebase_memory.stores.support import contents, opened


class Proxy:
    """Stands in front of the server, and holds back all traffic while it is paused."""

    def __init__(self, url):
        parts = urlsplit(url)
        self._server = parts.hostname, parts.port or 5432
        self._sockets = [socket.create_server(("127.0.0.1", 0))]
        login, port = parts.netloc.rpartition("@")[0], self._sockets[0].getsockname()[1]
        self.url = parts._replace(
            netloc=f"{login}@127.0.0.1:{port}", query="sslmode=disable"
        ).geturl()
        self._running = threading.Event()
        self.resume()
        threading.Thread(target=self._accept, daemon=True).start()

    def pause_at(self, words):
        self._pause_at = words.encode()

    def resume(self):
        self._pause_at = None
        self._running.set()

    def close(self):
        self.resume()
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = self._sockets[0].accept()[0], socket.create_connection(self._server)
                self._sockets += ends
                for way in (ends, ends[::-1]):
                    threading.Thread(target=self._forward, args=way, daemon=True).start()

    def _forward(self, source, target):
        with suppress(OSError):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                if self._pause_at and self._pause_at in data:
                    self._running.clear()
                self._running.wait()
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)


@pytest.fixture
def proxy(postgres_url):
    yield (proxy := Proxy(postgres_url))
    proxy.close()


@pytest.mark.parametrize("moment", ["BEGIN", "pg_advisory", "INSERT INTO findings", "COMMIT"])
def test_a_call_gives_up_and_the_next_one_reconnects(proxy, moment, monkeypatch):
    with opened(proxy.url) as memory:
        memory.store("before the pause")
        with monkeypatch.context() as patch:
            patch.setattr(connection, "SECONDS_TO_BEGIN", 0.5)
            patch.setattr(connection, "SECONDS_TO_WORK", 1)
            patch.setattr(memory._store._server._pool, "timeout", 0.5)
            proxy.pause_at(moment)
            with pytest.raises(StorageError, match="Check that the server is running"):
                memory.store("during the pause")
        proxy.resume()
        memory.store("after the pause")
        found = set(contents(memory.recall("the pause")))
        assert found >= {"before the pause", "after the pause"}
        assert moment == "COMMIT" or "during the pause" not in found


def test_opening_gives_up_on_a_server_that_pauses_after_the_login(proxy, monkeypatch):
    monkeypatch.setattr(connection, "SECONDS_TO_BEGIN", 0.2)
    proxy.pause_at("BEGIN")
    with pytest.raises(StorageError, match="is not responding: no answer came"):
        opened(proxy.url)


def test_a_wait_for_a_lock_is_not_taken_for_silence(postgres_url, monkeypatch):
    with opened(postgres_url) as memory, psycopg.connect(postgres_url) as other:
        other.execute(f"LOCK TABLE {server.SCHEMA}.findings")
        monkeypatch.setattr(connection, "SECONDS_TO_BEGIN", 0.5)
        threading.Timer(1, other.commit).start()
        assert memory.get(memory.store("waited"))["content"] == "waited"


def test_a_large_change_is_sent_in_parts(postgres_url, monkeypatch):
    monkeypatch.setattr(store, "_TEXTS_PER_STATEMENT", 3)
    with opened(postgres_url) as memory:
        memory.store_many({"content": f"kept_{n} finding"} for n in range(10))
        assert len(memory.recall("finding", top_k=20)) == 10
        memory.clear()
        assert memory.find_damage() == []
