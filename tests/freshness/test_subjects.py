"""A finding rests on what it is about, and not on its examples, conditions or advice."""

import pytest

from stilltrue import StilltrueError

READER = "def with_default(value):\n    keep(value)\ndef find(label):\n    raise KeyError(label)\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A missing label throws even if `with_default` was called.", "suspect"),
        ("If `with_default` was called, a missing label still throws.", "suspect"),
        ("When `with_default` gets None, it keeps that.", "fresh"),
        ("`with_default` keeps None if it is given.", "fresh"),
    ],
)
def test_a_name_in_a_condition_does_not_narrow_it(repo, memory, text, expected):
    repo.write({"r.py": READER})
    id = memory.store(text, file_path="r.py")
    repo.edit("r.py", "raise KeyError(label)", "return None")
    assert memory.get(id)["status"] == expected


@pytest.mark.parametrize("example", ["{a,b", "a*b", "[name", '"name"'])
def test_an_example_anchors_nothing(repo, memory, example):
    repo.write({"t.py": "def expand(p):\n    return [p]\n", "sample.py": "b = 2\nname = 3\n"})
    finding = memory.get(memory.store(f"`expand` loops on `{example}`.", file_path="t.py"))
    assert [each["symbol"] for each in finding["anchors"]] == ["expand"]


@pytest.mark.parametrize(
    ("text", "file_path", "expected"),
    [
        ("Every fix needs an entry in CHANGELOG.md.", "", "fresh"),
        ("Add a CHANGELOG entry for each change.", "CHANGELOG.md", "fresh"),
        ("Before a release, update CHANGELOG.md.", "CHANGELOG.md", "fresh"),
        ("Update CHANGELOG.md, which has no entries yet.", "", "suspect"),
        ("CHANGELOG.md is empty.", "", "suspect"),
    ],
)
def test_following_a_convention_does_not_flag_it(repo, memory, text, file_path, expected):
    repo.write({"CHANGELOG.md": "# CHANGES\n"})
    id = memory.store(text, file_path=file_path)
    repo.write({"CHANGELOG.md": "# CHANGES\n- A fix\n"})
    assert memory.get(id)["status"] == expected


def test_a_command_is_no_claim_about_the_file_that_it_is_given(repo, memory):
    repo.write({"tests/test_t.py": "import pytest\n"})
    id = memory.store("Run `pytest tests/test_t.py` for glob changes: it is quick.")
    repo.write({"tests/test_t.py": "import pytest\npytestmark = pytest.mark.slow\n"})
    assert memory.get(id)["status"] == "fresh"


def test_a_note_on_tools_rests_on_their_keys_in_the_manifest(repo, memory):
    repo.write({"package.json": '{"scripts": {"check": "tsc", "release": "np"}}'})
    id = memory.store("Types are checked with tsc (`npm run check`).")
    assert memory.get(memory.store("We release on Fridays."))["status"] == "unverified"
    repo.edit("package.json", '"np"', '"semantic"')
    assert memory.get(id)["status"] == "fresh"
    repo.edit("package.json", "tsc", "tsgo")
    assert memory.get(id)["status"] == "stale"


def test_a_correction_may_name_deleted_code_only_as_deleted(repo, memory):
    repo.write({"r.py": READER})
    id = memory.store("`with_default` keeps a value.", file_path="r.py")
    repo.write({"r.py": READER[READER.index("def find") :]})
    with pytest.raises(StilltrueError, match=r"with_default, which is gone from r\.py"):
        memory.store("Call `with_default` before `find`.", replaces=id)
    new = memory.store("`with_default` was removed, so `find` always raises.", replaces=id)
    assert memory.get(new)["status"] == "fresh"
