"""A finding leads to the users of its definition."""

import pytest
from starlette.testclient import TestClient

from stilltrue.web import make_app
from tests.web.document import Document


@pytest.fixture
def id(repo, memory):
    return memory.store("`issue` returns a plain dict.", file_path="auth/tokens.py")


def users_page(client, id):
    (address,) = Document(client.get(f"/findings/{id}")).links("users")
    return Document(client.get(address))


def test_it_lists_the_lines_and_the_first_tests(client, repo, id):
    test = "from auth.tokens import issue\n\ndef test_issue():\n    assert issue('<marquee>')\n"
    repo.write({"test_tokens.py": test, "other.py": "# issue\ndef issue(): ...\nissue()\n"})
    page = users_page(client, id)
    assert "auth/session.py:6 in Session.refresh self.token = issue(lifetime=60)" in page.text
    assert "assert issue('<marquee>')" in page.text
    assert "Tests to run first test_tokens.py::test_issue" in page.text
    assert "other.py" not in page.text


def test_a_removed_definition_shows_who_still_uses_it(client, repo, id):
    repo.write({"auth/tokens.py": "LIFETIME = 60\n"})
    page = users_page(client, id)
    assert "Who still uses issue" in page.text
    assert "auth/session.py:6" in page.text


def test_there_is_no_link_without_a_definition_or_a_repository(client, repo, memory, id):
    repo.write({"app.toml": "[server]\nport = 80\n"})
    for text, path in [("It starts.", "app.py"), ("`server.port` is fixed.", "app.toml")]:
        other = memory.store(text, file_path=path)
        assert Document(client.get(f"/findings/{other}")).links("users") == []
    assert Document(TestClient(make_app(memory, None)).get(f"/findings/{id}")).links("users") == []


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("", "The path is empty"),
        ("path=nowhere.py&symbol=issue", "nowhere.py"),
        ("path=auth/tokens.py&symbol=unheard_of", "unheard_of"),
    ],
)
def test_a_bad_address_gets_a_clear_error(client, query, message):
    response = client.get(f"/users?{query}")
    assert response.status_code in (400, 404)
    assert message in Document(response).text
