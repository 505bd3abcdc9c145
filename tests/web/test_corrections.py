"""What a correction is anchored to."""

import pytest

from tests.web.document import Document, correct

SESSION = "auth/session.py"


@pytest.mark.parametrize(
    ("before", "symbols", "after", "anchored"),
    [
        ("It drops the token.", ["close"], "It only drops the token.", {"Session.close"}),
        ("We close it late.", ["close"], "We close it early.", {"Session.close"}),
        ("It is late.", ["close"], "It precedes `refresh`.", {"Session.close", "Session.refresh"}),
        ("It is late.", ["close"], "It ignores `issue`.", {"Session.close", "issue"}),
        ("`Session.close` is late.", None, "It is early.", {"Session.close"}),
        ("`Session.close` is late.", None, "`Session.refresh` is late.", {"Session.refresh"}),
        ("It is about logins.", None, "`Session.refresh` logs in.", {"Session.refresh"}),
    ],
)
def test_it_keeps_what_was_chosen_and_adds_what_is_named(
    client, memory, before, symbols, after, anchored
):
    id = memory.store(before, file_path=SESSION, symbols=symbols)
    correct(client, id, after, file_path=SESSION)
    (new,) = memory.list_all()
    assert (new["content"], {place["symbol"] for place in new["anchors"]}) == (after, anchored)


def test_it_follows_its_text_to_another_file(client, memory, stale):
    correct(client, stale, "`issue` sets the lifetime.", file_path=" tokens.py ")
    (new,) = memory.list_all()
    assert (new["file_path"], new["symbols"]) == ("auth/tokens.py", ["issue"])


def test_its_file_can_be_cleared(client, memory, stale):
    correct(client, stale, "Logins are short.", file_path="")
    (new,) = memory.list_all()
    assert (new["file_path"], new["anchors"], new["replaces"]) == ("", [], stale)


def test_a_mistyped_file_is_refused(client, memory, stale):
    response = correct(client, stale, "Logins are short.", file_path="auth/sesion.py")
    assert "auth/sesion.py is not in this checkout" in Document(response).text
    assert 'value="auth/sesion.py"' in response.text
    assert [each["id"] for each in memory.list_all()] == [stale]


def test_it_is_not_merged_with_another_finding(client, memory, stale):
    other = memory.store("Logins are short.", file_path=SESSION)
    before = memory.list_all()
    response = correct(client, stale, "Logins are short.")
    assert "Another finding already says exactly that" in Document(response).text
    assert f'href="/findings/{other}">Open that finding' in response.text
    assert memory.list_all() == before
