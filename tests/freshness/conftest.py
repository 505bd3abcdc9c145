import pytest

from stilltrue import CodebaseMemory
from stilltrue.checkout import Checkout
from stilltrue.freshness import Code, Snapshot


@pytest.fixture
def status(memory):
    """The status of a finding, then its reason after a colon if it has one."""

    def of(id):
        finding = memory.get(id)
        return ": ".join(filter(None, (finding["status"], finding["reason"])))

    return of


@pytest.fixture
def memory(repo):
    """No verdict depends on a vector, so these tests do not wait for the model."""
    with CodebaseMemory(root=repo.root, embedder=lambda texts: [[1.0]] * len(texts)) as opened:
        yield opened


@pytest.fixture
def look(repo):
    """Gives a snapshot of `repo` as it is now, as a new process would take it."""
    return lambda: Snapshot(Code(Checkout(repo.root)))
