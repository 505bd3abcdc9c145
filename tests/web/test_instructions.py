"""The page lists what `lint` finds."""

import pytest
from starlette.testclient import TestClient

from stilltrue.web import make_app
from tests.web.document import Document


@pytest.fixture
def instructions(repo):
    repo.write({"AGENTS.md": "# Notes\n\nSee `auth/tokens.py` <marquee>, 1 < 2.\n"})
    repo.commit()


@pytest.mark.parametrize("address", ["/instructions", "/instructions/summary"])
def test_an_outdated_statement_is_listed_until_it_is_edited(client, repo, instructions, address):
    repo.move("auth/tokens.py", "auth/tickets.py")
    repo.commit()
    page = Document(client.get(address))
    assert "AGENTS.md:3" in page.text
    assert "auth/tickets.py" in page.text
    assert "marquee" not in [tag for tag, _ in page.elements]
    repo.edit("AGENTS.md", "tokens", "tickets")
    assert "AGENTS.md:3" not in Document(client.get(address)).text


def test_it_says_what_was_checked(client, instructions):
    text = Document(client.get("/instructions")).text
    assert "in AGENTS.md against the code" in text
    assert "None was found outdated" in text


def test_it_says_when_there_is_nothing_to_check(client, memory):
    assert "No instructions to check" in Document(client.get("/instructions")).text
    outside = TestClient(make_app(memory, None))
    assert "is in no repository" in Document(outside.get("/instructions")).text
