"""The tables, in a schema of their own so that the database can be shared."""

import psycopg

from stilltrue.codebase_memory.stores.migration import (
    FORMAT,
    statements_after,
    texts_with_outdated_keywords,
)
from stilltrue.codebase_memory.stores.postgres.index import ServerIndex
from stilltrue.codebase_memory.stores.postgres.server import SCHEMA, Server, cause_of
from stilltrue.errors import StorageError

_OLDEST_PGVECTOR = [0, 7]

# `index` explains these. `{vector}` is pgvector's type, with no dimension, so any model fits.
_SEARCH_SCHEMA = (
    """CREATE TABLE collections (
        codebase TEXT PRIMARY KEY, size BIGINT NOT NULL, length BIGINT NOT NULL)""",
    """CREATE TABLE keywords (
        finding TEXT COLLATE "C", codebase TEXT, length INTEGER NOT NULL, terms BIGINT[] NOT NULL,
        PRIMARY KEY (finding, codebase))""",
    "CREATE TABLE terms (term BIGINT PRIMARY KEY, texts INTEGER NOT NULL)",
    """CREATE TABLE postings (
        term BIGINT, count INTEGER NOT NULL, length INTEGER NOT NULL, finding TEXT COLLATE "C",
        PRIMARY KEY (term, finding) INCLUDE (count, length))
        WITH (autovacuum_vacuum_insert_scale_factor = 0.02)""",  # keeps its scans index-only
    """CREATE TABLE spaces (
        id INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY, codebase TEXT NOT NULL,
        model TEXT NOT NULL, size BIGINT NOT NULL, UNIQUE (codebase, model))""",
    """CREATE TABLE vectors (
        space INTEGER, finding TEXT COLLATE "C", vector {vector} NOT NULL,
        PRIMARY KEY (finding, space))""",
    """CREATE TABLE sketches (
        space INTEGER, finding TEXT COLLATE "C", signs BIT VARYING NOT NULL,
        PRIMARY KEY (finding, space))""",
    "CREATE INDEX sketches_by_space ON sketches (space)",
)


_GRANTS_LIKE_FINDINGS = f"""SELECT concat_ws(' ',
        'GRANT', privilege_type, 'ON', quote_ident(?), 'TO',
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
    FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
    WHERE oid = '{SCHEMA}.findings'::regclass"""


def prepare(server: Server) -> None:
    """Create the tables or bring them up to date, in the caller's transaction."""
    if statements_after(_format(server), server.location):
        server.lock("")  # of several that start at once, the first does it
        if not _format(server):
            _create(server)
        _migrate(server)
    server.vector_schema = _pgvector_schema(server)


def _migrate(server: Server) -> None:
    before = _tables(server)
    owners = """SELECT tableowner::text FROM pg_tables
        WHERE schemaname = ? AND tablename = 'findings' AND NOT pg_has_role(tableowner, 'USAGE')"""
    if others := server.execute(owners, SCHEMA):
        raise StorageError(
            f"{server.location} is in an earlier format, and only {others[0][0]}, who owns its "
            "tables, can bring it up to date. Run `stilltrue doctor` once as that user."
        )
    found = _format(server)
    for statement in statements_after(found, server.location):
        server.execute(statement)
    if found in (1, 2):
        for codebase, texts in texts_with_outdated_keywords(server.execute).items():
            server.lock(codebase)
            ServerIndex(server, codebase).update_keywords(texts)
    for table in _tables(server) - before:  # or an upgrade would lock teammates out
        for (grant,) in server.execute(_GRANTS_LIKE_FINDINGS, table):
            server.execute(grant)
    server.execute(f"UPDATE {SCHEMA}.stilltrue_format SET version = {FORMAT}")


def _format(server: Server) -> int:
    """Read the database's format, which is 0 if it has no tables for findings yet."""
    if not (tables := _tables(server)):
        return 0
    if "stilltrue_format" not in tables:
        raise StorageError(
            f"{server.location} has a schema named {SCHEMA} that holds another program's tables. "
            "Choose another database."
        )
    ((found,),) = server.execute(f"SELECT coalesce(max(version), 1) FROM {SCHEMA}.stilltrue_format")
    return int(found)


def _tables(server: Server) -> set[str]:
    rows = server.execute("SELECT tablename::text FROM pg_tables WHERE schemaname = ?", SCHEMA)
    return {name for (name,) in rows}


def _create(server: Server) -> None:
    vector = server.execute("SELECT quote_ident(?) || '.vector'", _pgvector_schema(server))[0][0]
    # `IF NOT EXISTS` would need the right to create one even where an administrator has.
    if not server.execute("SELECT 1 FROM pg_namespace WHERE nspname = ?", SCHEMA):
        server.execute(f"CREATE SCHEMA {SCHEMA}")
    server.execute(f"CREATE TABLE {SCHEMA}.stilltrue_format AS SELECT 0 AS version")
    for statement in _SEARCH_SCHEMA:
        server.execute(statement.format(vector=vector))


def _pgvector_schema(server: Server) -> str:
    """Where the extension is, after adding it to the database if need be."""
    installed = """SELECT nspname::text, extversion FROM pg_extension
        JOIN pg_namespace ON pg_namespace.oid = extnamespace WHERE extname = 'vector'"""
    if not (rows := server.execute(installed)):
        _add_pgvector(server)
        rows = server.execute(installed)
    ((schema, version),) = rows
    if [int(part) for part in version.split(".")[:2]] < _OLDEST_PGVECTOR:
        raise StorageError(
            f"{server.location} has pgvector {version}, and 0.7 or later is needed. "
            "Upgrade it on the server, then run: ALTER EXTENSION vector UPDATE"
        )
    return str(schema)


def _add_pgvector(server: Server) -> None:
    with server.transaction() as connection:
        try:
            # Not in our schema, where dropping that would take other programs' vectors with it.
            connection.execute("CREATE EXTENSION vector SCHEMA public")
        except psycopg.Error as error:
            raise StorageError(
                f"{server.location} lacks pgvector, which could not be added: {cause_of(error)}. "
                "With pgvector installed on the server, have an administrator run this in the "
                "database: CREATE EXTENSION vector"
            ) from error
