"""A contradiction is given where the code plainly disagrees with the text, and nowhere else."""

import random

import pytest

from stilltrue.freshness.claims.statement import FindingText

WAITS = {
    "a.py": "def wait():\n    return sleep(120)\n",
    "a.ts": "export function wait(): void { sleep(120); }\n",
    "a.js": "function wait() { sleep(120); }\n",
    "a.go": "package a\n\nfunc wait() { sleep(120) }\n",
    "a.rs": "fn wait() { sleep(120); }\n",
    "A.java": "class A { void wait() { sleep(120); } }\n",
    "A.kt": "fun wait() { sleep(120) }\n",
    "A.cs": "class A { void wait() { sleep(120); } }\n",
    "a.c": "void wait(void) { sleep(120); }\n",
    "a.cpp": "void wait() { sleep(120); }\n",
    "a.rb": "def wait\n  sleep(120)\nend\n",
    "a.php": "<?php\nfunction wait() { sleep(120); }\n",
    "a.swift": "func wait() { sleep(120) }\n",
}
CLIENT = """\
import requests

METHODS = ["get", "put", "head"]
TIMEOUT_MS = 10_000


def send(url, retries=3, verify=True):
    log_request(url)
    reply = requests.get(url, mode="strict", attempts=retries, pool=3)
    return reply.body
"""


@pytest.fixture
def after(repo, memory):
    """Store a text on a file, edit the file, and give the contradiction."""

    def contradiction(text, old, new, path="client.py", source=CLIENT):
        repo.write({path: source})
        repo.commit()
        id = memory.store(text, file_path=path)
        repo.edit(path, old, new)
        finding = memory.get(id)
        assert finding["status"] != "fresh"
        return finding["contradiction"]

    return contradiction


@pytest.mark.parametrize("path", WAITS)
def test_a_replaced_number_in_every_language(after, path):
    said = after("`wait` sleeps for 120 seconds.", "120", "600", path, WAITS[path])
    assert said.replace("A.", "") == "it says 120, and `wait` now has 600"


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("`send` makes 3 retries.", "retries=3", "retries=5", "it says 3, and `send` now has 5"),
        ("`TIMEOUT_MS` is 10 seconds.", "10_000", "30_000", "it says 10 seconds, and"),
        ('`send` uses "strict" mode.', "strict", "lax", 'now has "lax"'),
        ("In `send`, mode defaults to strict.", "strict", "lax", 'now has "lax"'),
        ("In `send`, verify is on by default.", "True", "False", "now has False"),
        (
            "`send` never closes the url.",
            "    return",
            "    close(url)\n    return",
            "calls `close`",
        ),
    ],
)
def test_contradicted(after, text, old, new, expected):
    assert expected in after(text, old, new)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("`send` makes 3 retries.", "pool=3", "pool=4"),
        ("`TIMEOUT_MS` is 10000.", "10_000", "int(1e4)"),
        ("`TIMEOUT_MS` is 10000.", "10_000", "10 * SECOND"),
        ("`TIMEOUT_MS` is 10000, and should be 30000.", "10_000", "30_000"),
        ("`TIMEOUT_MS` used to be 10000.", "10_000", "30_000"),
        ("`send` has no jitter.", "pool=3)", "pool=4)  # jitter would help"),
        ("`send` fails if there is no proxy.", "pool=3", "pool=3, proxy=proxy"),
        ("Don't pass cookies to `send`.", "pool=3", "pool=3, cookies=None"),
        ('`send` uses "strict" mode.', "strict", "Strict"),
        ("`send` leaves retries to a strict server.", "strict", "lax"),
        ("`METHODS` includes get, put and head.", '"head"', '"head", "trace"'),
        ("`send` calls `log_request` first.", "log_request(url)", "_log_request(url)"),
    ],
)
def test_not_contradicted(after, text, old, new):
    assert after(text, old, new) == ""


def test_a_detail_that_went_into_a_helper_or_a_constant_still_holds(after):
    old = CLIENT[CLIENT.index("def send") : CLIENT.index(", attempts")]
    new = old.replace('"strict"', "MODE").replace("log_request", "begin")
    helpers = 'MODE = "strict"\ndef begin(url):\n    log_request(url)\n'
    assert after('`send` calls `log_request`, in "strict" mode.', old, helpers + new) == ""


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "MAX_WAIT = 120\ndef wait(n):\n    sleep(min(n, MAX_WAIT))\n"),
        ("a.py", "class A:\n    CAP: int = 120\n    def wait(self):\n        sleep(self.CAP)\n"),
        ("a.ts", "const CAP = 120_000\nexport function wait() { sleep(CAP) }\n"),
        ("a.go", "package a\nconst limit = 120\nfunc wait() { sleep(limit) }\n"),
        ("a.rs", "const CAP: u64 = 120;\nfn wait() { sleep(CAP); }\n"),
        ("A.java", "class A {\n final long CAP = 120L;\n void wait() { sleep(CAP); }\n}\n"),
    ],
)
def test_a_value_in_a_constant_that_the_code_uses(after, path, source):
    assert "now has 600" in after("`wait` sleeps at most 120 seconds.", "120", "600", path, source)


def test_a_definition_that_is_gone(after):
    old = CLIENT[CLIENT.index("def send") :]
    assert after("`send` retries.", old, "") == "it names `send`, which is gone"


def test_a_definition_that_went_elsewhere_as_a_private_one_is_not_gone(after, repo):
    repo.write({"other.py": "def _send(request):\n    yield from request\n"})
    assert after("`send` retries.", CLIENT[CLIENT.index("def send") :], "") == ""


def test_a_path_that_is_gone(repo, memory):
    repo.write({"dev-requirements.txt": "pytest\n"})
    id = memory.store("Test dependencies are in dev-requirements.txt.")
    (repo.root / "dev-requirements.txt").unlink()
    assert memory.get(id)["contradiction"] == "it names dev-requirements.txt, which is gone"


def test_it_follows_the_code_back_and_forth(repo, memory):
    repo.write({"a.py": WAITS["a.py"]})
    id = memory.store("`wait` sleeps for 120 seconds.", file_path="a.py")
    for old, new in (("120", "600"), ("600", "900")):
        repo.edit("a.py", old, new)
        assert memory.get(id)["contradiction"].endswith(new)
    repo.edit("a.py", "900", "120")
    assert memory.get(id)["contradiction"] == ""


def test_a_value_in_a_manifest(after):
    source = '[project]\nname = "a"\nrequires-python = ">=3.8"\n'
    said = after("`requires-python` is 3.8.", "3.8", "3.10", "pyproject.toml", source)
    assert said.startswith("it says 3.8, and ")
    assert said.endswith('now has ">=3.10"')


@pytest.mark.parametrize(
    ("path", "source"),
    [("config.yaml", "pin_code: 1234\n"), ("settings.toml", "pin_code = 1234\n")],
)
def test_a_file_that_may_hold_secrets_is_not_quoted(after, path, source):
    said = after("`pin_code` is 1234 in tests.", "1234", "987654", path, source)
    assert said.endswith("now has another value")
    assert "987654" not in said


def test_a_key_that_is_gone_but_not_one_that_has_moved_or_is_unreadable(after):
    source = "[tool.lint]\nline-length = 100\nfix = true\n"
    text, path = "`line-length` is set in pyproject.toml.", "pyproject.toml"
    said = after(text, "line-length = 100\n", "", path, source)
    assert said == "it names `line-length`, which is gone from pyproject.toml"
    assert after(text, "tool.lint", "tool.lint.format", path, source) == ""
    assert after(text, "]", "", path, source) == ""


def test_an_unquoted_setting(after):
    said = after("`log_level` is info.", "info", "debug", "config.yaml", "log_level: info\n")
    assert said == 'it says "info", and `log_level` now has another value'


def test_a_secret_in_code_is_not_quoted(after):
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    assert key not in after('`send` uses "strict" mode.', "strict", key)


def test_a_contradicted_finding_ranks_below_a_stale_one(repo, memory):
    repo.write({"a.py": WAITS["a.py"]})
    texts = ("`wait` sleeps 120 seconds.", "`wait` sleeps some seconds on the calling thread.")
    contradicted, stale = (memory.store(text, file_path="a.py") for text in texts)
    assert [each["id"] for each in memory.recall("wait sleeps")] == [contradicted, stale]
    repo.edit("a.py", "120", "600")
    assert [each["id"] for each in memory.recall("wait sleeps")] == [stale, contradicted]


def test_any_text_can_be_read():
    pieces = [*"\"'`/*#\\\n (),.", "no ", "n't ", "0x", "1e99", "9" * 50, "v1.", "é", "²", '"""']
    generator = random.Random(12)
    for _ in range(500):
        text = "".join(generator.choices(pieces, k=25))
        statement = FindingText(text)
        assert all(each in text for each in (*statement.names, *statement.numbers.values()))
        assert all(denial.phrase in statement.text for denial in statement.denials)
