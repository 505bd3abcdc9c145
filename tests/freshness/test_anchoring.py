import os
from pathlib import Path

import pytest

from stilltrue.errors import InvalidInputError

SESSION = """\
    from typing import overload

    from auth.tokens import issue_token

    MAX_AGE = 30

    def get(key):
        return key

    def load_user(name):
        return name

    class Session:
        @property
        def user_id(self):
            return self._id

        @user_id.setter
        def user_id(self, value):
            self._id = value

        def refresh(self):
            return issue_token()

        def close(self):
            return None

    class AdminSession(Session):
        def refresh(self):
            return None

    @overload
    def parse_age(value: int) -> int: ...
    def parse_age(value):
        return int(value)
    """


@pytest.fixture(autouse=True)
def project(repo):
    repo.write(
        {
            "auth/__init__.py": "",
            "auth/session.py": SESSION,
            "auth/tokens.py": "def issue_token():\n    return 1\n",
            "billing.py": "def charge_card():\n    return 2\n",
            "docs/setup.md": "Install it.\n",
        }
    )


def anchors(memory, text, **options):
    places = memory.get(memory.store(text, **options))["anchors"]
    return [f"{place['path']} {place['symbol']}".strip() for place in places]


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("load_user is slow", ["load_user"]),
        ("`get` never fails", ["get"]),
        ("get() never fails", ["get"]),
        ("MAX_AGE is in days", ["MAX_AGE"]),
        ("AdminSession never expires", ["AdminSession"]),
        ("Session.refresh is not safe to retry.", ["Session.refresh"]),
        ("`refresh` is not safe to retry", ["Session.refresh", "AdminSession.refresh"]),
        ("Call `self.close()` first", ["Session.close"]),
        ("session.load_user is slow", ["load_user"]),
        ("调用load_user之前要加锁", ["load_user"]),
        ("You get a refresh when you close it", [""]),
        ("Session handling is slow", [""]),
        ("not_defined_anywhere is slow", [""]),
    ],
)
def test_only_names_written_as_code_narrow_the_anchor(memory, text, symbols):
    expected = [f"auth/session.py {symbol}".strip() for symbol in symbols]
    assert anchors(memory, text, file_path="auth/session.py") == expected


def test_code_in_other_files_adds_to_the_whole_file_anchor(memory):
    text = "Calls issue_token before charge_card, as docs/setup.md says."
    assert anchors(memory, text, file_path="auth/session.py") == [
        "auth/session.py",
        "auth/tokens.py issue_token",
        "billing.py charge_card",
        "docs/setup.md",
    ]


def test_without_a_file_what_the_text_names_is_the_anchor(memory):
    assert anchors(memory, "charge_card is not idempotent") == ["billing.py charge_card"]
    assert anchors(memory, "tokens.py must stay small") == ["auth/tokens.py"]


def test_symbols_override_the_text(memory):
    found = anchors(memory, "load_user is slow", file_path="session.py", symbols=["close"])
    assert found == ["auth/session.py Session.close"]


def test_an_unknown_symbol_is_refused_with_suggestions(memory):
    with pytest.raises(InvalidInputError, match=r"Did you mean Session\.refresh"):
        memory.store("Slow", file_path="auth/session.py", symbols=["Session.refrsh"])
    assert memory.list_all() == []


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("user_id", "self._id = value", "self._id = 0", "stale"),
        ("parse_age", "value: int", "value: str", "suspect"),
    ],
)
def test_overloads_and_accessors_count_together(memory, repo, name, old, new, expected):
    id = memory.store(f"{name} is odd", file_path="auth/session.py")
    repo.edit("auth/session.py", old, new)
    assert memory.get(id)["status"] == expected


def test_a_folder_is_anchored_by_its_existence(memory, repo, status):
    id = memory.store("The docs are Markdown.", file_path="docs/")
    repo.write({"docs/more.md": "More."})
    assert status(id) == "fresh"
    repo.move("docs", "site/docs")
    assert status(id) == "stale: the folder docs is gone (there is now site/docs)"


def test_with_no_code_to_check_it_is_unverified(memory, repo, status):
    repo.write({"logo.png": b"\x89PNG\0\0"})
    assert status(memory.store("We release on Fridays.")).startswith("unverified: it names no")
    assert status(memory.store("Big.", file_path="logo.png")).startswith("unverified: logo.png")
    planned = memory.store("Will hold the queue.", file_path="queue.py")
    assert status(planned) == "unverified: queue.py is not a file in this checkout"
    repo.write({"queue.py": "x = 1\n"})
    assert memory.get(planned)["status"] == "unverified"
    assert memory.confirm(planned)["status"] == "fresh"


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_nothing_outside_the_root_is_read(memory, repo):
    outside = repo.root.parent / "outside.py"
    outside.write_text("def hidden_thing():\n    return 'not ours'\n")
    (repo.root / "link.py").symlink_to(outside)
    for path in ("../outside.py", outside, "link.py"):
        finding = memory.get(memory.store("hidden_thing in ../outside.py", file_path=path))
        assert (finding["status"], finding["symbols"]) == ("unverified", [])


def test_only_hashes_are_kept_of_what_is_not_source(memory, repo):
    repo.write({".env": "REGION=north-plover\nDEBUG=1\n"})
    id = memory.store("REGION picks the cluster.", file_path=".env")
    repo.edit(".env", "north", "south")
    assert (memory.get(id)["status"], memory.get(id)["diff"]) == ("stale", "")
    database = Path(memory.database)
    assert all(b"plover" not in f.read_bytes() for f in database.parent.glob(f"{database.name}*"))


@pytest.mark.parametrize("symbol", ["Cart::total", "Cart#total", "self.total", "shop.Cart.total()"])
def test_a_symbol_may_be_spelled_as_in_prose(memory, repo, symbol):
    repo.write({"shop.py": "class Cart:\n    def total(self): ...\n    def clear(self): ...\n"})
    id = memory.store("It rounds down.", file_path="shop.py", symbols=[symbol])
    assert [each["symbol"] for each in memory.get(id)["anchors"]] == ["Cart.total"]
