import pytest

from tests.web.document import Document, press

TEXT = "`Session.refresh` asks for 300 seconds."


@pytest.mark.parametrize("action", ["confirm", "correct", "retire"])
@pytest.mark.parametrize("is_shared", [False, True])
def test_an_action_is_undone_and_can_be_done_again(client, repo, memory, action, is_shared):
    repo.commit()
    id = memory.store("`Session.refresh` lasts a minute.", file_path="auth/session.py")
    if is_shared:
        memory.share()
    repo.edit("auth/session.py", "lifetime=60", "lifetime=300")
    before = memory.list_all()
    for _ in range(2):
        page = Document(press(client, id, action, "?status=stale", content=TEXT))
        assert "stale" not in [each["status"] for each in memory.list_all()]
        answer = client.post(page.action("undo"))
        assert answer.url.path == f"/findings/{id}"
        assert "Undone" in Document(answer).text
        assert memory.list_all() == before


def test_a_later_change_is_not_undone(client, repo, memory, stale):
    button = Document(press(client, stale, "confirm")).action("undo")
    repo.edit("auth/session.py", "300", "400")
    memory.confirm(stale)
    assert "changed again since" in Document(client.post(button)).text
    assert memory.get(stale)["status"] == "fresh"


def test_no_undo_is_offered_that_would_lose_anchors_or_cannot_work(client, memory, stale):
    memory.confirm(stale)
    assert "/undo" not in press(client, stale, "confirm").text
    assert "/undo" not in press(client, stale, "forget").text


def test_an_undone_correction_says_so(client, memory, stale):
    button = Document(press(client, stale, "correct", content=TEXT)).action("undo")
    (correction,) = memory.list_all()
    client.post(button)
    assert "correction was undone" in Document(client.get(f"/findings/{correction['id']}")).text
