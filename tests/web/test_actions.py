import html

import pytest

from tests.web.document import Document, correct, press


def test_confirm(client, memory, stale):
    assert "Confirmed" in Document(press(client, stale, "confirm")).text
    assert memory.get(stale)["status"] == "fresh"
    assert "Confirmed" not in Document(client.get("/")).text


def test_retire(client, memory, stale):
    page = Document(press(client, stale, "retire")).text
    assert "This finding is retired" in page
    assert "lasts 60 seconds" in page
    assert memory.list_all() == []
    assert press(client, stale, "forget").status_code == 200
    assert not memory.forget(stale)


def test_forget(client, memory, stale):
    response = press(client, stale, "forget")
    assert "Forgot the finding." in Document(response).text
    assert memory.list_all() == []


@pytest.mark.parametrize("action", ["confirm", "correct", "retire", "forget"])
def test_following_a_link_changes_nothing(client, memory, stale, action):
    before = memory.list_all()
    assert client.get(f"/findings/{stale}/{action}?content=New").status_code == 405
    assert memory.list_all() == before


@pytest.mark.parametrize("action", ["confirm", "correct", "retire", "forget"])
def test_a_request_that_does_not_say_what_was_shown_changes_nothing(client, memory, stale, action):
    before = memory.list_all()
    assert client.post(f"/findings/{stale}/{action}", data={"content": "New"}).status_code == 400
    assert memory.list_all() == before


def test_a_correction_keeps_the_file_type_and_metadata(client, memory, stale):
    page = Document(correct(client, stale, "`Session.refresh`:\r\n300 s, façade ✓\r\n"))
    (new,) = memory.list_all()
    assert new["content"] == "`Session.refresh`:\n300 s, façade ✓"
    assert (new["status"], new["replaces"]) == ("fresh", stale)
    for key in ("file_path", "finding_type", "metadata"):
        assert new[key] == memory.get(stale)[key]
    assert "lasts 60 seconds" in page.text.partition("History")[2]


def test_a_redaction_is_told(client, stale):
    response = correct(client, stale, "It uses postgresql://app:hunter2hunter2@db/app")
    assert "looked like a secret" in Document(response).text
    assert "hunter2" not in response.text


@pytest.mark.parametrize(
    ("meanwhile", "typed", "status", "message"),
    [
        (lambda memory, id: None, "Too long & more. " * 500, 400, "The text has"),
        (lambda memory, id: None, "\n ", 400, "The text is empty"),
        (lambda memory, id: memory.forget(id), "Mine & yours", 404, "has been forgotten"),
        (lambda memory, id: memory.store("Theirs", replaces=id), "Mine", 400, "taken the place"),
        (lambda memory, id: memory.close(), "Mine", 500, "closed"),
    ],
    ids=["too long", "empty", "forgotten", "replaced", "storage fails"],
)
def test_a_refused_correction_loses_nothing(
    client, memory, stale, meanwhile, typed, status, message
):
    page = Document(client.get(f"/findings/{stale}"))
    meanwhile(memory, stale)
    response = client.post(page.action("correct"), data={"content": typed})
    assert response.status_code == status
    assert message in Document(response).text
    assert f">\n{html.escape(typed)}</textarea>" in response.text


def test_code_that_is_gone_cannot_be_confirmed(client, repo, memory, stale):
    repo.delete("auth/session.py")
    response = press(client, stale, "confirm")
    assert response.status_code == 400
    assert "no code to confirm" in Document(response).text
    assert "Correct it to name the code" in Document(response).text
    assert "replaces" not in Document(response).text


def test_a_queue_moves_on_and_comes_back_to_what_was_skipped(client, repo, memory):
    for number in range(3):
        memory.store(f"Fact {number} on `issue`.", file_path="auth/tokens.py")
    repo.edit("auth/tokens.py", "return", "yield")
    first, second, third = Document(client.get("/?status=stale")).listed

    def settle(id, action):
        return press(client, id, action, "?status=stale", content="`issue`")

    assert settle(second, "confirm").url.path == f"/findings/{third}"
    assert settle(third, "forget").url.path == f"/findings/{first}"
    assert "Nothing is stale" in Document(settle(first, "correct")).text
