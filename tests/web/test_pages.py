import re

import pytest
from starlette.testclient import TestClient

from stilltrue.web import make_app
from stilltrue.web.selection import PAGE_SIZE
from tests.web.document import Document, press, settled

MARKUP = "\"'></textarea></title><marquee onstart=alert(1)>{{ 7 * 7 }}"


@pytest.fixture
def ids(repo, memory, stale):
    """One finding of each status."""
    suspect = memory.store("This module starts the server.", file_path="app.py")
    repo.edit("app.py", "PORT = 80", "PORT = 81")
    return {
        "stale": stale,
        "suspect": suspect,
        "unverified": memory.store("Releases are cut on Mondays."),
        "fresh": memory.store("`issue` returns a plain dict.", file_path="auth/tokens.py"),
    }


def test_an_empty_store_tells_what_to_do(client):
    text = Document(client.get("/")).text
    assert "No findings yet" in text
    assert "stilltrue init" in text


def test_the_overview_counts_by_status_and_folder(client, ids):
    page = Document(client.get("/"))
    assert page.listed == list(ids.values())
    assert "Review 1 stale" in page.text
    assert page.tallies == {
        "/?path=auth": "1 stale, 1 fresh",
        "/file?path=app.py": "1 suspect",
        "/?path=%28no+file%29": "1 unverified",
    }


@pytest.mark.parametrize(
    ("query", "statuses"),
    [
        ("status=suspect", ["suspect"]),
        ("type=gotcha", ["stale"]),
        ("type=unheard-of", []),
        ("path=auth/", ["stale", "fresh"]),
        ("path=auth&status=fresh", ["fresh"]),
        ("path=tokens.py", ["fresh"]),
        ("path=.\\auth\\tokens.py", ["fresh"]),
        ("path=aut", []),
        ("path=(no file)", ["unverified"]),
        ("q=which weekday do we ship a release", ["unverified"]),
        ("q=which weekday do we ship a release&path=auth", []),
        ("q=onday", ["unverified"]),
        ("status=fresh&page=9", ["fresh"]),
        ("status=fresh&page=last", ["fresh"]),
    ],
)
def test_filters(client, ids, query, statuses):
    assert Document(client.get(f"/?{query}")).listed == [ids[status] for status in statuses]


def test_an_id_can_be_searched_for(client, ids):
    assert ids["fresh"] in Document(client.get("/", params={"q": ids["fresh"][:8]})).listed


def test_pages_hold_every_finding_once(client, memory):
    memory.store_many({"content": f"Note {number}."} for number in range(PAGE_SIZE + 1))
    first, second = (Document(client.get(f"/?page={page}")).listed for page in (1, 2))
    assert len(second) == 1
    assert first + second == [finding["id"] for finding in memory.list_all()]


def test_a_search_counts_every_match_before_it_filters(client, repo, memory):
    memory.store_many({"content": f"Tokens expire, says note {n}."} for n in range(260))
    text = "`issue` makes a dict, a plain one with a lifetime, by which a token will expire ({})."
    stale = {memory.store(text.format(n), file_path="auth/tokens.py") for n in range(2)}
    repo.edit("auth/tokens.py", "return", "yield")
    assert "262 findings for" in settled(client, "/?q=when+do+tokens+expire").text
    assert set(Document(client.get("/?q=when+do+tokens+expire&status=stale")).listed) == stale


def test_a_finding_counts_in_every_file_that_it_is_anchored_in(client, repo, memory):
    id = memory.store("`Session.close` forgets what `issue` gave.")
    repo.edit("auth/tokens.py", "return", "yield")
    for address in ("/file?path=auth/tokens.py", "/?path=auth/tokens.py", "/?path=auth"):
        assert Document(client.get(address)).listed == [id]
    assert Document(client.get("/file?path=app.py")).links("stale") == [
        "/file?path=auth/session.py"
    ]
    memory.store("It starts the server.", file_path="app.py")
    assert Document(client.get("/")).tallies["/?path=auth"] == "1 stale"


def test_the_way_back_from_a_finding_leads_to_its_page_of_the_list(client, memory):
    memory.store_many({"content": f"Note {number}."} for number in range(PAGE_SIZE + 1))
    (last,) = Document(client.get("/?type=note&page=2")).links("row")
    page = Document(client.get(last))
    assert page.address_of_key("u") == "/?type=note&page=2"
    assert Document(client.get(page.address_of_key("k"))).address_of_key("u") == "/?type=note"


def test_a_file_row_keeps_the_filters(client, memory, ids):
    memory.store("`Session.close` drops the token.", file_path="auth/session.py")
    (address,) = Document(client.get("/?type=gotcha")).tallies
    page = Document(client.get(address))
    assert page.listed == [ids["stale"]]
    assert "1 of 2 findings on this file: gotcha" in page.text


def test_a_stale_finding_shows_its_diff_code_and_metadata(client, stale):
    response = client.get(f"/findings/{stale}")
    text = Document(response).text
    assert "Session.refresh changed" in text
    assert (
        "\N{MINUS SIGN} self.token = issue(lifetime=60) + self.token = issue(lifetime=300)" in text
    )
    assert '<span class="changed">300</span>' in response.text
    assert "5 def refresh(self): 6 self.token = issue(lifetime=300)" in text
    assert "def close" not in text
    assert '["é"]' in text


def test_a_deleted_file_keeps_its_findings_and_dependents(client, repo, stale):
    repo.delete("auth/session.py")
    assert "It is gone." in Document(client.get(f"/findings/{stale}")).text
    page = Document(client.get("/file?path=auth/session.py"))
    assert page.listed == [stale]
    assert page.links("node") == ["/file?path=app.py"]


def test_a_file_shows_its_neighbours_by_status(client, ids):
    page = Document(client.get("/file?path=session.py"))
    assert page.links("suspect") == ["/file?path=app.py"]
    assert page.links("fresh") == ["/file?path=auth/tokens.py"]
    assert page.listed == [ids["stale"]]


def test_a_folder_leads_to_its_findings(client, ids):
    assert Document(client.get("/file?path=auth")).listed == [ids["stale"], ids["fresh"]]


def test_a_folder_that_is_no_project_has_no_drawing(memory, stale):
    page = Document(TestClient(make_app(memory, None)).get("/file?path=auth/session.py"))
    assert (page.listed, page.links("node")) == ([stale], [])


@pytest.mark.parametrize(
    ("address", "status", "message"),
    [
        ("/findings/feedbeef", 404, "There is no finding feedbeef"),
        ("/findings/%00", 400, "is not text"),
        ("/file?path=nowhere.py", 404, "is not a file of this repository"),
        ("/file?path=%00", 400, "is not text"),
        ("/nowhere", 404, "There is no page at this address"),
        ("/static/nothing.css", 404, "There is no page at this address"),
        ("/check", 405, "Nothing was changed"),
        ("/?status=rotten", 400, "The status must be one of"),
        (f"/?q={'long' * 3000}", 400, "the limit is 8,000"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_address_gets_a_clear_error(client, stale, address, status, message):
    response = client.get(address)
    assert response.status_code == status
    assert message in Document(response).text
    assert "Back to the findings" in Document(response).text


def test_no_secret_and_nothing_outside_the_repository_is_shown(client, repo, memory):
    repo.write({"../outside.py": "private = 'words'\n", "app.env": "DEBUG=1\n"})
    outside = memory.store("It is elsewhere.", file_path="../outside.py")
    inside = memory.store("It holds the settings.", file_path="app.env")
    repo.write({"app.env": "DEBUG=2\nURL=postgresql://app:hunter2hunter2@db/app\n"})
    for address in (f"/findings/{outside}", "/file?path=../outside.py"):
        assert "words" not in client.get(address).text
    text = Document(client.get(f"/findings/{inside}")).text
    assert "DEBUG=2" in text
    assert "hunter2" not in text


def test_what_users_wrote_stays_text(client, repo, memory):
    path = "a&b #'{{x}}%41/é;.py"
    repo.write({path: f"import app\n\ndef shout():\n    return '''{MARKUP}'''\n"})
    content = f"`shout` {MARKUP} `<marquee>` \x1b[31m \u202e"
    old = memory.store(f"At first, {content}", file_path=path)
    id = memory.store(
        content, finding_type=MARKUP, metadata={MARKUP: MARKUP, "all": [MARKUP]}, replaces=old
    )
    repo.edit(path, "return", "raise")
    (file,) = Document(client.get("/file?path=app.py")).links("stale")
    responses = [
        client.get("/"),
        client.get(file),
        client.get(f"/findings/{id}"),
        client.get("/", params={"q": MARKUP, "path": MARKUP, "type": MARKUP}),
        client.get("/file", params={"path": MARKUP}),
        press(client, id, "correct", content=MARKUP * 200, file_path=MARKUP),
        client.post("/findings/feedbeef/correct", data={"content": MARKUP}),
        press(client, id, "confirm"),
    ]
    for page in map(Document, responses):
        assert "<marquee onstart=alert(1)>{{ 7 * 7 }}" in page.text
        assert "marquee" not in [tag for tag, _ in page.elements]
    assert r"\x1b[31m \u202e" in Document(responses[0]).text
    assert Document(responses[1]).listed == [id]


def test_a_page_may_load_nothing_from_elsewhere(client, stale):
    for address in ("/", f"/findings/{stale}", "/file?path=app.py", "/findings/feedbeef"):
        response = client.get(address)
        assert "default-src 'none'" in response.headers["content-security-policy"]
        assert "frame-ancestors 'none'" in response.headers["content-security-policy"]
        for tag, attributes in Document(response).elements:
            if tag in ("link", "script", "img"):
                assert client.get(attributes.get("src") or attributes["href"]).status_code == 200


def test_contradicted_findings_come_first_and_have_a_filter(client, repo, memory, stale):
    other = memory.store("`PORT` is where it listens.", file_path="app.py")
    repo.edit("app.py", "80", "81")
    assert Document(client.get("/")).listed == [stale, other]
    page = Document(client.get("/?status=contradicted"))
    assert page.listed == [stale]
    assert "Review 1 contradicted" in page.text
    text = Document(client.get(f"/findings/{stale}")).text
    assert "Contradicted: it says 60, and Session.refresh now has 300" in text


def test_the_filter_leads_to_the_drawing_of_a_file_without_findings(client, stale):
    assert "/file?path=app.py" in Document(client.get("/?path=app.py")).links("primary")
    assert "drawing" not in Document(client.get("/?path=auth&type=none")).text


def test_a_forgotten_successor_is_not_linked_to(client, memory, stale):
    second = memory.store("`Session.refresh` is the second.", replaces=stale)
    third = memory.store("`Session.refresh` is the third.", replaces=second)
    memory.forget(second)
    page = client.get(f"/findings/{stale}").text
    assert f"/findings/{second}" not in page
    assert f'"/findings/{third}">Open' in page
    memory.forget(third)
    page = client.get(f"/findings/{stale}").text
    assert "has since been forgotten" in page
    assert f"/findings/{second}" not in page


def test_correct_is_the_highlighted_button_on_a_contradicted_finding(client, stale):
    buttons = [it for tag, it in Document(client.get(f"/findings/{stale}")).elements]
    keys = [it.get("aria-keyshortcuts") for it in buttons if it.get("class") == "primary"]
    assert list(filter(None, keys)) == ["e"]


def test_evidence_is_indented_and_does_not_repeat_the_diff(client, repo, memory, stale):
    def evidence():
        section = client.get(f"/findings/{stale}").text.partition('id="evidence-title"')[2]
        return re.sub("<[^>]*>", "", section.partition("</section>")[0])

    assert "lifetime=300" in memory.get(stale)["evidence"]
    assert "lifetime=300" not in evidence()
    memory.confirm(stale)
    repo.edit("auth/tokens.py", "'lifetime': lifetime", "'lifetime': lifetime * 2")
    assert "6        self.token = issue(lifetime=300)" in evidence()
