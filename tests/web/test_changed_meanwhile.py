"""A button acts only on what its page showed."""

import pytest

from tests.web.document import Document

ACTIONS = ["confirm", "correct", "retire", "forget"]


def opened(client, id):
    return Document(client.get(f"/findings/{id}"))


def press(client, page, action):
    return client.post(page.action(action), data={"content": "`Session.refresh` is mine."})


@pytest.mark.parametrize("action", ACTIONS)
def test_code_that_changed_again_is_shown_first(client, repo, memory, stale, action):
    page = opened(client, stale)
    repo.edit("auth/session.py", "lifetime=300", "lifetime=900")
    before = memory.list_all()
    refusal = press(client, page, action)
    assert (refusal.status_code, memory.list_all()) == (400, before)
    assert "has changed since you opened it" in Document(refusal).text
    assert "+ self.token = issue(lifetime=900)" in Document(refusal).text

    assert press(client, Document(refusal), action).status_code == 200
    assert "stale" not in [each["status"] for each in memory.list_all()]


@pytest.mark.parametrize(
    ("text", "path", "changed"),
    [
        ("It starts the server.", "app.py", "app.py"),
        ("It lists the ports.", "ports.txt", "ports.txt"),
        ("`server.port` is fixed.", "app.toml", "app.toml"),
        ("`PORT` is fixed.", "", "app.py"),
        ("`serve` takes the usual port.", "serve.py", "app.py"),
        ("`issue` knows nothing of `PORT`.", "auth/tokens.py", "app.py"),
    ],
    ids=["a file", "plain text", "a key", "no file", "what it uses", "a second anchor"],
)
def test_every_kind_of_anchor_is_guarded(client, repo, memory, text, path, changed):
    repo.write(
        {
            "ports.txt": "80\n",
            "app.toml": "[server]\nport = 80\n",
            "serve.py": "from app import PORT\n\ndef serve():\n    return PORT\n",
        }
    )
    id = memory.store(text, file_path=path)
    repo.edit(changed, "80", "81")
    page = opened(client, id)
    repo.edit(changed, "81", "82")
    assert press(client, page, "confirm").status_code == 400
    assert memory.get(id)["status"] != "fresh"


def test_an_edit_that_does_not_touch_its_code_is_no_obstacle(client, repo, memory, stale):
    page = opened(client, stale)
    repo.edit("auth/session.py", "class Session:", "# Why.\n\n\nclass Session:")
    repo.edit("app.py", "80", "81")
    assert press(client, page, "confirm").status_code == 200
    assert memory.get(stale)["status"] == "fresh"


@pytest.mark.parametrize("action", ACTIONS)
def test_a_replaced_finding_leads_to_the_one_that_applies(client, memory, stale, action):
    page = opened(client, stale)
    second = memory.store("`Session.refresh`, second.", replaces=stale)
    third = memory.store("`Session.refresh`, third.", replaces=second)
    refusal = Document(press(client, page, action))
    assert "Another finding has taken the place" in refusal.text
    assert refusal.action("forget").startswith(f"/findings/{third}/")
    assert [each["id"] for each in memory.history(third)] == [second, stale]


def test_history_can_be_forgotten_from_its_own_page(client, memory, stale):
    new = memory.store("`Session.refresh`, second.", replaces=stale)
    assert "Its history remains: 1 earlier text" in opened(client, new).text
    assert press(client, opened(client, stale), "forget").status_code == 200
    assert memory.history(new) == []
