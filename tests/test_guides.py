"""The README and the guides show what the commands really print, in one small repository."""

import re
import shlex
from pathlib import Path

import pytest

from tests.host_support import stilltrue

PROJECT = Path(__file__).parents[1]
GUIDES = sorted((PROJECT / "docs" / "guides").glob("*.md"))

SESSION = """\
from auth.tokens import revoke, sign


class Session:
    def refresh(self):
        return sign(self.token)

    def close(self):
        revoke(self.token)
"""
TOKENS = """\
def sign(token):
    return f"{token}.signed"


def revoke(token):
    REVOKED.add(token)


REVOKED = set()
"""
TEST = """\
from auth.session import Session


def test_refresh():
    session = Session()
    session.token = "a"
    assert session.refresh() == "a.signed"
"""
FIX = "Fix logout with a padded token\n\nSome proxies add a space, so the token stayed valid."


@pytest.fixture
def project(repo, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    repo.write(
        {
            "AGENTS.md": "# Notes\n\nTokens are signed in `auth/jwt.py`.\n",
            "pyproject.toml": "[tool.pytest.ini_options]\n",
            "auth/__init__.py": "",
            "auth/jwt.py": TOKENS,
            "auth/session.py": SESSION.replace("tokens", "jwt"),
            "tests/test_session.py": TEST,
        }
    )
    repo.commit()
    repo.git("mv", "auth/jwt.py", "auth/tokens.py")
    repo.write({"auth/session.py": SESSION})
    repo.git("commit", "--all", "--message=Support opaque tokens")
    repo.edit("auth/tokens.py", "add(token)", "add(token.strip())")
    repo.git("commit", "--all", f"--message={FIX}")
    return repo


def steady(text):
    """`text` without the ids, commits and dates that differ from run to run."""
    return re.sub(r"\b([0-9a-f]{7,12}|\d{4}-\d\d-\d\d)\b", "…", text)


def test_the_examples_show_real_output(project):
    pages = "".join(page.read_text("utf-8") for page in [PROJECT / "README.md", *GUIDES])
    examples = re.findall(r"```console\n\$ stilltrue (.*?)\n(.*?)```", pages, re.DOTALL)
    # Questions in words are put to urllib3's history, which is not here.
    waiting = [each for each in examples if not each[0].startswith('why "')]

    def check(*names):
        for name in names:
            due = [each for each in waiting if each[0].split()[0] == name]
            assert due, name
            for command, shown in due:
                printed = stilltrue(project.root, *shlex.split(command)).stdout
                assert steady(printed) == steady(shown)
                waiting.remove((command, shown))

    check("lint", "why", "impact", "remember", "recall", "brief")
    stilltrue(project.root, "remember", "On my laptop, skip the slow tests.", "--private")
    check("share")
    project.commit()
    project.edit("auth/session.py", "return", "revoke(self.token)\n        return")
    check("check")
    project.edit("auth/tokens.py", "sign(token)", "sign(token, key)")
    project.edit("auth/tokens.py", ".strip()", "")
    check("guard", "tests")
    assert not waiting


def test_the_guides_are_short_enough_to_read_in_one_sitting():
    assert len(GUIDES) == 6
    assert sum(len(page.read_text("utf-8").split()) for page in GUIDES) <= 3500
