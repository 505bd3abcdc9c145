"""Lists are current, also in a memory too large to judge for every page."""

import threading

import pytest

from stilltrue import CodebaseMemory
from stilltrue.codebase_memory.review import Review
from stilltrue.errors import StorageError
from stilltrue.web import survey
from tests.web.document import Document, settled


@pytest.fixture
def large(memory, stale, monkeypatch):
    """The ids of three fresh findings that, with the stale one, make the memory count as large."""
    monkeypatch.setattr(survey, "MOST_JUDGED_FOR_EACH_PAGE", 2)
    return [memory.store(f"Fact {n} on `issue`.", file_path="auth/tokens.py") for n in range(3)]


@pytest.fixture
def background(monkeypatch):
    """An event that verdicts worked out in the background wait for."""
    released, work = threading.Event(), survey.BackgroundSurvey._work
    monkeypatch.setattr(
        survey.BackgroundSurvey, "_work", lambda self: released.wait() and work(self)
    )
    yield released
    released.set()


def test_a_small_memory_is_judged_for_every_page(client, repo, stale):
    assert Document(client.get("/?status=stale")).listed == [stale]
    repo.edit("auth/session.py", "lifetime=300", "lifetime=60")
    assert Document(client.get("/?status=stale")).listed == []


def test_the_first_page_does_not_wait_for_verdicts(client, stale, large, background):
    first = Document(client.get("/"))
    assert set(first.listed) == {stale, *large}
    assert "0 of 4 findings" in first.text
    assert first.tallies == {
        "/file?path=auth/session.py": "1 unchecked",
        "/file?path=auth/tokens.py": "3 unchecked",
    }
    for address in ("/?status=stale", "/?path=app.py"):
        assert "None so far" in Document(client.get(address)).text
    background.set()
    assert settled(client, "/?status=stale").listed == [stale]


@pytest.mark.parametrize("address", ["/findings/{}", "/file?path=auth/session.py"])
def test_what_a_page_is_about_is_judged_at_once(client, stale, large, background, address):
    assert "Contradicted: it says 60" in Document(client.get(address.format(stale))).text


def test_which_findings_exist_is_always_current(client, memory, stale, large):
    settled(client, "/")
    memory.forget(large[0])
    correction = memory.store("A better fact on `issue`.", replaces=large[1])
    new = memory.store("Releases are cut on Mondays.")
    assert set(Document(client.get("/")).listed) == {stale, large[2], correction, new}


def test_a_kept_verdict_ends_when_its_code_or_its_finding_changes(
    client, repo, memory, stale, large
):
    drawing = "/file?path=app.py"
    assert settled(client, drawing).links("stale") == ["/file?path=auth/session.py"]
    memory.confirm(stale)
    assert Document(client.get(drawing)).links("stale") == []
    for lifetime in range(301, 318):  # more confirmations than a finding keeps, all of one size
        repo.edit("auth/session.py", f"={lifetime - 1}", f"={lifetime}")
        assert Document(client.get("/?status=stale")).listed == [stale]
        memory.confirm(stale)
        assert Document(client.get("/?status=stale")).listed == []


@pytest.mark.parametrize("other", ["app.py", "login/session.py"])
def test_code_that_is_cut_and_then_pasted_is_found_by_the_next_list(
    client, repo, stale, large, other
):
    source = repo.read("auth/session.py").replace("300", "60")
    repo.write({"auth/session.py": "import os\n"})
    assert settled(client, "/?status=stale").listed == [stale]
    repo.write({other: source})
    assert Document(client.get("/?status=stale")).listed == []


@pytest.mark.parametrize("renewal", ["time", "button"])
def test_a_kept_verdict_is_renewed_even_if_it_seems_current(
    client, repo, stale, large, monkeypatch, renewal
):
    assert settled(client, "/?status=stale").listed == [stale]
    monkeypatch.setattr(Review, "is_current", lambda *_: True)
    repo.edit("auth/session.py", "300", "60")
    assert settled(client, "/?status=stale").listed == [stale]
    if renewal == "button":
        client.post("/check")
    else:
        with monkeypatch.context() as later:
            later.setattr(survey, "SECONDS_KEPT", -1)
            client.get("/")
    assert settled(client, "/?status=stale").listed == []


def test_a_failure_in_the_background_is_shown_and_then_tried_again(
    client, stale, large, background, monkeypatch
):
    judge = Review.judge

    def fail_once(review, listed):
        if not listed:
            return []
        monkeypatch.setattr(Review, "judge", judge)
        raise StorageError("The disk is gone.")

    monkeypatch.setattr(Review, "judge", fail_once)
    background.set()
    assert "The disk is gone." in settled(client, "/").text
    assert settled(client, "/?status=stale").listed == [stale]


def test_shared_findings_are_listed_as_their_files_have_them(client, repo, memory, stale, large):
    with CodebaseMemory(root=repo.root, database=repo.root.parent / "teammate.db") as teammate:
        repo.git("add", "app.py")
        edited, deleted = (teammate.store(f"Theirs, {n}.", file_path="app.py") for n in (1, 2))
        teammate.share()
    assert set(settled(client, "/?path=app.py").listed) == {edited, deleted}
    files = {id: next(repo.root.glob(f".stilltrue/**/*{id}*.md")) for id in (edited, deleted)}
    files[deleted].unlink()
    repo.edit(files[edited], "Theirs, 1.", "Reworded in review.")
    page = Document(client.get("/?path=app.py"))
    assert page.listed == [edited]
    assert "Reworded in review." in page.text
    memory.forget(edited)
    assert Document(client.get("/?path=app.py")).listed == []
