import os
from urllib.parse import urlsplit

import pytest
from huggingface_hub import constants

from tests.repository import Repository

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# Read on import, because each test runs without the STILLTRUE_* variables.
_SERVER = os.environ.get("STILLTRUE_TEST_POSTGRES")


@pytest.fixture(autouse=True)
def _away_from_the_users_data(tmp_path_factory, monkeypatch):
    """Give each test its own home, database, cache and working directory."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("STILLTRUE_", "GIT_", "XDG_", "ANTHROPIC_", "CLAUDE")):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("HF_HUB_CACHE", constants.HF_HUB_CACHE)  # the model downloads only once
    monkeypatch.setenv("STILLTRUE_DATABASE", str(home / "findings.db"))
    monkeypatch.setenv("STILLTRUE_CACHE", str(home / "cache"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    return Repository.create(tmp_path / "repo")


@pytest.fixture
def memory(repo):
    """A memory of `repo`, with the real embedding model."""
    from stilltrue import CodebaseMemory

    with CodebaseMemory(root=repo.root) as opened:
        yield opened


@pytest.fixture(scope="session")
def postgres_server():
    """A superuser's connection to the server that is there for the tests."""
    if not _SERVER:
        pytest.skip("no PostgreSQL server: run `.ci/postgres uv run pytest`")
    import psycopg

    with psycopg.connect(_SERVER, autocommit=True) as connection:
        yield connection


@pytest.fixture
def postgres_url(postgres_server):
    """The URL of a new, empty database."""
    name = f"stilltrue_test_{os.urandom(6).hex()}"
    postgres_server.execute(f"CREATE DATABASE {name}")
    yield urlsplit(_SERVER)._replace(path=f"/{name}").geturl()
    postgres_server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, tmp_path_factory):
    """The path or URL of a database that nothing has used yet."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return str(tmp_path_factory.mktemp("database") / "findings.db")
