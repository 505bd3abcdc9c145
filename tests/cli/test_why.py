"""why, as a process."""

import json

import pytest

from tests.history_support import CAP, QUESTION, REASON, with_reasons
from tests.host_support import stilltrue


@pytest.fixture
def root(repo):
    return with_reasons(repo).root


def test_it_gives_the_reason_its_standing_and_its_place(root, repo, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    id, date = repo.git("log", "-1", "--format=%H %as").split()
    done = stilltrue(root, "why", QUESTION, "--top-k", 1)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == (
        f"{id[:8]} ({date}) still stands\n> {CAP}\n>\n> {REASON}\n  at net/retry.py:2 in wait_for\n"
    )


def test_a_runner_up_gets_one_line_and_its_hash_gives_the_rest(root, repo, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    first = repo.git("rev-parse", "HEAD~1")[:8]
    answer = stilltrue(root, "why", "retry.py", "what did a hostile server do?").stdout
    assert REASON in answer
    assert answer.endswith(f"shows one):\n{first} still stands > Add the client\n")
    whole = stilltrue(root, "why", first).stdout
    assert whole.startswith(f"{first} (")
    assert CAP not in whole
    assert whole in stilltrue(root, "why", "retry.py").stdout


@pytest.mark.parametrize(
    ("arguments", "subject"),
    [
        (["is", "Retry-After", "capped"], CAP),
        (["retry.py"], CAP),
        (["net/retry.py:2"], CAP),
        (["retry.py:6:5"], "Add the client"),
        (["retry.py", "--symbol", "jitter"], "Add the client"),
        (["--symbol", "jitter"], "Add the client"),
        (["--symbol", "wait_for", "what did a hostile server do?"], CAP),
        (["retry.py", "what did a hostile server do?"], CAP),
    ],
)
def test_a_question_or_a_place(root, arguments, subject):
    done = stilltrue(root / "net", "why", *arguments, "--json")
    assert json.loads(done.stdout)[0]["subject"] == subject


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["retry.py:99"], "no line 99"),
        (["gone.py:1"], "gone.py is not"),
        (["retry.py", "--symbol", "wait"], "does not define wait"),
        ([" "], "empty"),
    ],
)
def test_bad_input_is_named(root, arguments, message):
    done = stilltrue(root, "why", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_missing_file_is_searched_for_as_words(root):
    done = stilltrue(root, "why", "zebra/quagga.xyz")
    assert (done.returncode, done.stdout) == (0, "")
    assert "is no file of this checkout" in done.stderr
    assert "No commit fits" in done.stderr


def test_init_builds_the_index(root):
    assert "Indexed 2 commits." in stilltrue(root, "init", "cursor").stdout


@pytest.mark.parametrize("command", ["why", "impact"])
def test_a_symbol_alone_must_have_one_file(root, repo, command):
    repo.write(
        {"tests/test_retry.py": "def wait_for(): ...\n", "net/poll.py": "def jitter(): ...\n"}
    )
    assert "net/retry.py" in stilltrue(root / "net", command, "--symbol", "wait_for").stdout
    for symbol, complaint in [("jitter", "net/poll.py, net/retry.py"), ("nap", "was not found")]:
        done = stilltrue(root, command, "--symbol", symbol)
        assert done.returncode == 2
        assert complaint in done.stderr
