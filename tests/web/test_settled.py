import html
import re

from stilltrue.settling.applying import Settler
from stilltrue.settling.waiting import waiting
from tests.web.document import Document


def confirm_by_model(memory, id):
    (case,) = waiting(memory, [id]).cases
    answer = {"token": case.token, "verdict": "holds", "quote": "issue(lifetime="}
    assert Settler(memory, "<my-model>").apply(id, [answer])["result"] == "confirmed"


def test_what_a_model_settled_is_listed_with_its_quote_and_can_be_undone(client, memory, stale):
    assert "No model has settled" in client.get("/settled").text
    confirm_by_model(memory, stale)
    assert "settled by <my-model>" in Document(client.get(f"/findings/{stale}")).text
    page = client.get("/settled")
    for shown in ("Confirmed", "by <my-model>", "issue(lifetime="):
        assert shown in Document(page).text
    button = html.unescape(re.search(r'action="([^"]*/undo[^"]*)"', page.text)[1])
    assert "Undone" in Document(client.post(button)).text
    assert memory.get(stale)["status"] == "stale"

    confirm_by_model(memory, stale)
    assert client.post(button).status_code == 400
    assert memory.get(stale)["status"] == "fresh"
