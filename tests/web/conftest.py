import subprocess
import sys

import pytest
from starlette.testclient import TestClient

from stilltrue import CodebaseMemory
from stilltrue.agent_tools.graphs import graph_on_demand
from stilltrue.web import make_app

SESSION = """\
    from auth.tokens import issue


    class Session:
        def refresh(self):
            self.token = issue(lifetime=60)

        def close(self):
            self.token = None
    """


@pytest.fixture
def repo(repo):
    repo.write(
        {
            "auth/session.py": SESSION,
            "auth/tokens.py": "def issue(lifetime):\n    return {'lifetime': lifetime}\n",
            "app.py": "from auth.session import Session\n\nPORT = 80\n",
        }
    )
    return repo


@pytest.fixture
def memory(repo, database):
    """A memory of `repo`, once on SQLite and once on PostgreSQL."""
    with CodebaseMemory(root=repo.root, database=database) as opened:
        yield opened


@pytest.fixture
def stale(repo, memory):
    """The id of a finding whose code has changed."""
    id = memory.store(
        "`Session.refresh` asks for a token that lasts 60 seconds.",
        file_path="auth/session.py",
        finding_type="gotcha",
        metadata={"agent": "reviewer", "tags": ["é"]},
    )
    repo.edit("auth/session.py", "lifetime=60", "lifetime=300")
    return id


@pytest.fixture
def client(repo, memory):
    return TestClient(make_app(memory, graph_on_demand(repo.root)))


@pytest.fixture
def link(repo, database, monkeypatch):
    """What a running `stilltrue ui` printed."""
    monkeypatch.setenv("STILLTRUE_DATABASE", database)
    command = [sys.executable, "-m", "stilltrue", "ui", "--no-browser"]
    with subprocess.Popen(command, cwd=repo.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()
