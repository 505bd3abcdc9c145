"""One contract for both stores: a test that takes `database` or `memory` runs on each."""

import pytest

from stilltrue import CodebaseMemory


@pytest.fixture
def memory(repo, database):
    """A memory of `repo`, with the real embedding model."""
    with CodebaseMemory(root=repo.root, database=database) as opened:
        yield opened
