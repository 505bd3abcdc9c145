from types import SimpleNamespace

import pytest

from tests.settling.support import AFTER, BEFORE, NOTES


@pytest.fixture
def ids(repo, memory):
    """Three flagged findings: one that holds, one that is false, and one whose code is gone."""
    repo.write({"shop.py": BEFORE})
    repo.commit()
    stored = {name: memory.store(text, file_path="shop.py") for name, text in NOTES.items()}
    repo.write({"shop.py": AFTER})
    repo.commit()
    return SimpleNamespace(**stored)
