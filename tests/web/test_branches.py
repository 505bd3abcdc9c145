"""The page shows the finding that applies to the code that is checked out."""

import pytest

from tests.web.document import Document, press


@pytest.fixture
def ids(repo, memory):
    """A finding on main, and its correction on the branch `longer`, which is checked out."""
    repo.commit()
    old = memory.store("`Session.refresh` asks for 60 seconds.", file_path="auth/session.py")
    repo.git("switch", "-c", "longer")
    repo.edit("auth/session.py", "lifetime=60", "lifetime=300")
    repo.commit()
    return old, memory.store("`Session.refresh` asks for 300 seconds.", replaces=old)


@pytest.mark.parametrize("address", ["/", "/?q=refresh+seconds", "/file?path=auth/session.py"])
def test_lists_follow_the_branch(repo, client, ids, address):
    old, new = ids
    assert Document(client.get(address)).listed == [new]
    repo.git("switch", "main")
    assert Document(client.get(address)).listed == [old]


def test_a_finding_says_why_it_does_not_apply(repo, client, ids):
    old, new = ids
    assert "is history in this checkout" in Document(client.get(f"/findings/{old}")).text
    repo.git("switch", "main")
    correction = Document(client.get(f"/findings/{new}")).text
    assert "about code that this checkout does not have" in correction
    assert "is history" not in correction
    assert "agents do not see it" not in Document(client.get(f"/findings/{old}")).text
    assert "Confirmed" in Document(press(client, old, "confirm")).text
