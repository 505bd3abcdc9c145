"""Bringing a database of format 1 up to date loses nothing, whatever happens meanwhile."""

import json
import multiprocessing
import os
import shutil
import signal
import sqlite3
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import count
from typing import NamedTuple

import psycopg
import pytest

from stilltrue import CodebaseMemory
from stilltrue.codebase_memory.stores.migration import FORMAT
from stilltrue.codebase_memory.stores.postgres.server import Server
from stilltrue.codebase_memory.stores.sqlite import SqliteStore
from tests.codebase_memory.format_1_corrections import make as old
from tests.codebase_memory.format_1_languages import make as languages
from tests.codebase_memory.stores.support import contents, processes

EXPORT = old.FOLDER / "findings.jsonl"


def is_postgres(database):
    return database.startswith("postgres")


def restored(folder, database):
    if is_postgres(database):
        with psycopg.connect(database) as connection:
            connection.execute((folder / "findings.sql").read_text("utf-8"))
    else:
        shutil.copyfile(folder / "findings.db", database)
    return database


@pytest.fixture
def old_database(database):
    return restored(old.FOLDER, database)


@pytest.fixture
def root(repo):
    repo.git("remote", "add", "origin", old.REMOTE)
    repo.write(old.NEWER_CODE)
    return repo.root


def opened(root, database, codebase=None, embedder=None):
    embedder = embedder or old.WordCounts()
    return CodebaseMemory(codebase, root=root, database=database, embedder=embedder)


def fresh(memory):
    findings = memory.list_all()
    assert {finding["status"] for finding in findings} == {"fresh"}
    return sorted(contents(findings))


def assert_whole(memory):
    assert fresh(memory) == sorted([old.UPDATED, old.RIGHT, old.CHAIN[2], old.CONFIRMED])
    (updated,) = memory.anchored_in("billing.py")
    assert (updated["finding_type"], updated["metadata"]) == ("gotcha", old.METADATA)
    histories = {each["content"]: memory.history(each["id"]) for each in memory.list_all()}
    assert contents(histories[old.UPDATED]) == [old.OUTDATED]
    assert contents(histories[old.RIGHT]) == [old.WRONG]
    assert contents(histories[old.CHAIN[2]]) == [old.CHAIN[1], old.CHAIN[0]]
    assert memory.recall("which key does evict drop first")[0]["content"] == old.RIGHT


def assert_corrections_follow_the_code(memory):
    old.write(memory.root, old.MIDDLE_CODE)
    assert fresh(memory) == sorted([old.OUTDATED, old.RIGHT, old.CHAIN[1], old.CONFIRMED])
    old.write(memory.root, old.OLDER_CODE)
    assert fresh(memory) == sorted([old.OUTDATED, old.RIGHT, old.CHAIN[0], old.CONFIRMED])
    recalled = contents(memory.recall("is charge idempotent"))
    assert old.OUTDATED in recalled
    assert old.UPDATED not in recalled


def test_a_database_opens_whole_and_keeps_its_vectors(root, old_database, tmp_path):
    embedder = old.WordCounts()
    with opened(root, old_database, embedder=embedder) as memory:
        assert_whole(memory)
        assert not [text for text in embedder.embedded if old.UPDATED in text or old.RIGHT in text]
        assert_corrections_follow_the_code(memory)
        memory.export_file(tmp_path / "again.jsonl")
    lines = [json.loads(line) for line in (tmp_path / "again.jsonl").read_bytes().splitlines()]
    assert (len(lines), sum("forgotten" in line for line in lines)) == (9, 1)
    with opened(root, old_database, "other") as memory:
        assert contents(memory.list_all()) == contents(memory.recall("jeudi")) == [old.ELSEWHERE]


def test_an_export_opens_whole(root, database):
    with opened(root, database) as memory:
        memory.import_file(EXPORT)
        assert_whole(memory)
        assert_corrections_follow_the_code(memory)


class State(NamedTuple):
    format: int
    rows: dict


def every_row(database):
    """Return the format and the rows of each table, read without stilltrue."""
    if is_postgres(database):
        connection = psycopg.connect(database, options="-c search_path=stilltrue")
        tables = "SELECT tablename FROM pg_tables WHERE schemaname = 'stilltrue'"
        version = "SELECT max(version) FROM stilltrue_format"
    else:
        connection = sqlite3.connect(database)
        tables = "SELECT name FROM sqlite_master WHERE type = 'table'"
        version = "PRAGMA user_version"
    with closing(connection):
        rows = {
            table: sorted(connection.execute(f"SELECT * FROM {table}").fetchall(), key=repr)
            for (table,) in connection.execute(tables).fetchall()
        }
        return State(connection.execute(version).fetchone()[0], rows)


def open_until_killed(root, database, statements):
    """Open the database, and die without warning once that many statements have run."""
    done = count(1)

    def deadly(execute):
        def counting(*arguments):
            rows = execute(*arguments)
            if next(done) == statements:
                os.kill(os.getpid(), signal.SIGKILL)
            return rows

        return counting

    SqliteStore.execute = deadly(SqliteStore.execute)
    SqliteStore._execute_many = deadly(SqliteStore._execute_many)
    Server.execute, Server.execute_many = deadly(Server.execute), deadly(Server.execute_many)
    opened(root, database).close()


def states_left_by_kills(root, database):
    """Kill an opener after each statement in turn. Return the states seen, and the kills."""
    states, kills = [every_row(database)], [0]
    while True:
        arguments = (root, database, kills[-1] + 1)
        process = multiprocessing.get_context("fork").Process(
            None, open_until_killed, args=arguments
        )
        process.start()
        process.join()
        assert process.exitcode in (0, -signal.SIGKILL)
        kills[-1] += 1
        if (state := every_row(database)) != states[-1]:
            states.append(state)
            kills.append(0)  # a step was committed, so the next opener runs other statements
        elif process.exitcode == 0:
            return states, sum(kills)


@pytest.mark.skipif(os.name != "posix", reason="needs fork and SIGKILL")
def test_a_kill_after_any_statement_loses_nothing(root, old_database):
    with ProcessPoolExecutor(1, processes) as pool:  # this process has threads, so cannot fork
        states, kills = pool.submit(states_left_by_kills, root, old_database).result()
    first, *later = states
    assert kills > 20
    assert (first.format, {state.format for state in later}) == (1, {FORMAT})
    for state in later:
        assert state.rows.keys() == later[-1].rows.keys()
        assert stored(state) == stored(first)
    with opened(root, old_database) as memory:
        assert_whole(memory)
        assert_corrections_follow_the_code(memory)


def stored(state):
    """Return what format 1 kept of each finding, but for its `state`, which is derived."""
    return sorted(row[:2] + row[3:12] for row in state.rows["findings"]), state.rows["vectors"]


def open_and_store(root, database, start, text):
    start.wait()
    with opened(root, database) as memory:
        return memory.store(text)


def test_processes_may_migrate_at_once(root, old_database):
    texts = [f"Process {number} was here." for number in range(4)]
    with processes.Manager() as manager, ProcessPoolExecutor(len(texts), processes) as pool:
        start = manager.Barrier(len(texts), timeout=60)
        runs = [pool.submit(open_and_store, root, old_database, start, text) for text in texts]
        ids = [run.result() for run in runs]
    with opened(root, old_database) as memory:
        assert contents(map(memory.get, ids)) == texts
        assert all(map(memory.forget, ids))
        assert_whole(memory)


def test_the_default_models_vectors_are_kept_and_other_scripts_get_new_keywords(database):
    with CodebaseMemory(
        languages.CODEBASE, database=restored(languages.FOLDER, database)
    ) as memory:
        assert memory.reindex() == 0
        for query, answer in languages.ANSWERS.items():
            assert contents(memory.recall(query)) == [answer]
