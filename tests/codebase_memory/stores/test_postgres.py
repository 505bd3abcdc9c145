import socket
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psycopg
import pytest

from stilltrue.codebase_memory.stores.postgres import server
from stilltrue.errors import InvalidInputError, StorageError
from tests.codebase_memory.format_1_corrections import make as format_1
from tests.codebase_memory.stores.support import contents, opened

PASSWORD = "hunter2"


@pytest.fixture
def admin(postgres_url):
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        yield connection


@pytest.fixture
def user(postgres_url, admin):
    """The name and URL of a role with no rights."""
    name = admin.info.dbname
    admin.execute(f"CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}'")
    parts = urlsplit(postgres_url)
    yield name, parts._replace(netloc=f"{name}:{PASSWORD}@{parts.hostname}:{parts.port}").geturl()
    admin.execute(f"DROP OWNED BY {name}; DROP ROLE {name}")


@pytest.fixture
def listener():
    """A port of ours that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        yield f"127.0.0.1:{silent.getsockname()[1]}"


def refusal(url, kind=StorageError):
    """The message of the error that opening raises. No part of it shows the password."""
    with pytest.raises(kind) as caught:
        opened(url)
    error, shown = caught.value, "".join(traceback.format_exception(caught.value))
    while error:
        shown, error = shown + repr(error), error.__context__
    assert PASSWORD not in shown
    assert "\n" not in str(caught.value)
    return str(caught.value)


def disconnect_all(connection, name):
    connection.execute(
        """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
        WHERE datname = %s AND application_name = 'stilltrue'""",
        [name],
    )


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:a@{password}@{host}/db",
        "postgresql://me:1/{password}@{host}/db",
        "postgresql://me:{password}/a@{host}/db",
        "postgresql://me:{password}%zz@{host}/db",
        "postgresql://me:{password}%ff@{host}/db",
        "postgresql://me:{password} a@{host}/db",
        "postgresql://{host}/db?password=a&{password}",
        "postgresql://me:{password}@[::1/db",
        "postgresql:/me:{password}@{host}/db",
        "postgresql+psycopg://me:{password}@{host}/db",
        "user=me password={password}",
    ],
)
def test_a_miswritten_url_is_refused_without_being_quoted(url, listener):
    assert "postgresql://" in refusal(
        url.format(password=PASSWORD, host=listener), InvalidInputError
    )


def test_a_silent_server_is_given_up_on(listener, monkeypatch):
    monkeypatch.setitem(server._DEFAULTS, "connect_timeout", 2)
    message = refusal(f"postgresql://me@{listener}/db?password={PASSWORD}")
    assert message.startswith(f"postgresql://me@{listener}/db could not be reached")
    assert "timeout" in message


def test_a_wrong_password_or_database_is_named(user):
    _, url = user
    assert "password authentication failed" in refusal(url.replace(PASSWORD, PASSWORD * 2))
    assert "does not exist" in refusal(f"{url}_not")


def test_each_missing_right_is_named_and_the_documented_ones_are_enough(user, admin):
    name, url = user
    assert "CREATE EXTENSION vector" in refusal(url)
    admin.execute("CREATE EXTENSION vector")
    assert "permission denied for database" in refusal(url)
    admin.execute(f"CREATE SCHEMA stilltrue AUTHORIZATION {name}")
    with opened(url) as memory:
        memory.store("It works.")
        assert contents(memory.recall("works")) == ["It works."]
        assert memory.database == url.replace(f":{PASSWORD}", "")
        assert PASSWORD not in repr(memory)


def test_a_user_who_owns_nothing_can_be_let_read_and_then_write(user, admin, postgres_url):
    name, url = user
    with opened(postgres_url) as memory:
        id = memory.store("It works.")
    admin.execute(f"GRANT USAGE ON SCHEMA stilltrue TO {name}")
    admin.execute(f"GRANT SELECT ON ALL TABLES IN SCHEMA stilltrue TO {name}")
    with opened(url) as memory:
        assert contents(memory.recall("works")) == ["It works."]
        with pytest.raises(StorageError, match="permission denied for table findings"):
            memory.forget(id)
        admin.execute(f"GRANT INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA stilltrue TO {name}")
    with opened(url, "another") as memory:
        assert memory.forget(memory.store("So does this."))


def test_the_owner_migrates_and_teammates_keep_their_rights(admin, postgres_url, user):
    name, url = user
    admin.execute((format_1.FOLDER / "findings.sql").read_text("utf-8"))
    admin.execute(f"GRANT USAGE ON SCHEMA stilltrue TO {name}")
    admin.execute(
        f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA stilltrue TO {name}"
    )
    assert "who owns its tables" in refusal(url)
    opened(postgres_url).close()
    with opened(url) as memory:
        memory.store("New.", replaces=memory.store("Old."))
        assert contents(memory.list_all()) == ["New."]


def test_it_shares_a_database_with_other_tables_and_their_pgvector(admin, postgres_url):
    admin.execute('CREATE SCHEMA "Their tools"; CREATE EXTENSION vector SCHEMA "Their tools"')
    admin.execute("CREATE TABLE findings AS SELECT 'theirs' AS text")
    with opened(postgres_url) as memory:
        memory.store("It works.")
        assert contents(memory.recall("works")) == ["It works."]
        memory.clear()
    assert admin.execute("TABLE findings").fetchall() == [("theirs",)]


def test_another_programs_schema_is_refused(admin, postgres_url):
    admin.execute("CREATE SCHEMA stilltrue; CREATE TABLE stilltrue.findings AS SELECT 1")
    assert "another program's tables" in refusal(postgres_url)
    assert admin.execute("TABLE stilltrue.findings").fetchall() == [(1,)]


def test_a_newer_format_is_refused(admin, postgres_url):
    with opened(postgres_url) as memory:
        memory.store("Kept.")
    admin.execute("UPDATE stilltrue.stilltrue_format SET version = 99")
    assert "format 99, from a newer stilltrue" in refusal(postgres_url)
    assert admin.execute("SELECT content FROM stilltrue.findings").fetchall() == [("Kept.",)]


def test_a_read_only_server_answers_and_says_why_it_cannot_store(postgres_url):
    with opened(postgres_url) as memory:
        memory.store("It works.")
    with opened(f"{postgres_url}?options=-c%20default_transaction_read_only%3Don") as memory:
        assert contents(memory.recall("works")) == ["It works."]
        with pytest.raises(StorageError, match="is read-only"):
            memory.store("More.")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("RAISE disk_full", "disk is full"),
        ("PERFORM pg_terminate_backend(pg_backend_pid())", "terminating connection"),
    ],
)
def test_a_write_that_fails_half_way_leaves_nothing(admin, postgres_url, fault, message):
    with opened(postgres_url) as memory:
        old = memory.store("It works.")
        admin.execute(
            f"""CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN {fault}; RETURN NEW; END';
            CREATE TRIGGER fail BEFORE INSERT ON stilltrue.postings EXECUTE FUNCTION fail()"""
        )
        with pytest.raises(StorageError, match=message):
            memory.store("It works no more.", replaces=old)
        assert contents(memory.recall("works")) == ["It works."]


def test_a_commit_waits_for_the_disk_even_where_the_default_is_not_to(postgres_url):
    with opened(f"{postgres_url}?options=-c%20synchronous_commit%3Doff") as memory:
        with memory._store.transaction():
            assert memory._store.execute("SHOW synchronous_commit") == [("on",)]
        assert memory._store.execute("SELECT current_setting('synchronous_commit')") == [("off",)]


def test_it_reconnects_at_once_and_after_an_outage(postgres_server, postgres_url, monkeypatch):
    monkeypatch.setattr(server, "_SECONDS_TO_RECONNECT", 1.5)
    name = urlsplit(postgres_url).path[1:]
    with opened(postgres_url) as memory, ThreadPoolExecutor(4) as threads:
        memory.store("It works.")
        assert all(threads.map(memory.recall, ["works"] * 20))  # fills the pool
        disconnect_all(postgres_server, name)
        memory.store("It still works.")

        postgres_server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        disconnect_all(postgres_server, name)
        with pytest.raises(StorageError, match="Check that the server is running"):
            memory.recall("works")
        postgres_server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert len(memory.recall("works")) == 2


def test_a_long_write_holds_up_neither_readers_nor_other_codebases(postgres_url):
    def meanwhile():
        with opened(postgres_url, "small") as small:
            small.store("It works.")
            found.extend(small.recall("works") + large.recall("works"))

    found = []
    with opened(postgres_url, "large") as large:
        large.store("It works.")
        with large._store.transaction():
            large.store("It works, but is not committed.")
            (thread := threading.Thread(target=meanwhile)).start()
            thread.join(30)
            assert contents(found) == ["It works."] * 2
