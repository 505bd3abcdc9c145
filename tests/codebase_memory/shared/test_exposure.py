"""What git was not given stays out of git. All secrets are fake."""

import json
import re

import pytest

from stilltrue.clients.doctor import examine
from stilltrue.errors import StilltrueWarning
from tests.codebase_memory.team import clone, listed, memory_of
from tests.repository import Repository

pytestmark = pytest.mark.filterwarnings("ignore::stilltrue.errors.StilltrueWarning")

PAY = "from local import KEY\n\ndef charge(card):\n    return card.bill(KEY)\n"
IGNORED = ".env\nlocal.py\nlocal.yml\ndist/\n"
LOGIN = 'def connect():\n    return login("admin", "%s")\n'
ABOUT_ENV = "`charge` needs `DB_PASSWORD` to be set in `.env`."

# The files that are committed, those written after, the finding and its file, and later edits.
CASES = {
    "ignored .env": ({}, {".env": "DB_PASSWORD=%s\n"}, ABOUT_ENV, "pay.py", {}),
    "ignored code": ({}, {"local.py": LOGIN}, "`connect` differs.", "local.py", {}),
    "names in ignored code": ({}, {"local.py": "def %s(): pass\n"}, "It differs.", "local.py", {}),
    "used constant": (
        {".gitignore": ""},
        {"local.py": 'KEY = "%s"\n'},
        "`charge` bills.",
        "pay.py",
        {},
    ),
    "ignored key": ({}, {"local.yml": "pin: %s\n"}, "`pin` is needed.", "local.yml", {}),
    "untracked code": ({}, {"try.py": LOGIN}, "`connect` logs in.", "try.py", {}),
    "edited settings": (
        {"a.yml": "pin: 1\n"},
        {"a.yml": "pin: %s\n"},
        "`pin` is set.",
        "a.yml",
        {},
    ),
    "pasted and removed": (
        {"db.py": LOGIN % ""},
        {"db.py": LOGIN},
        "`connect` logs in.",
        "db.py",
        {"db.py": LOGIN % ""},
    ),
    "pasted beside it and removed": (
        {"db.py": LOGIN % ""},
        {"db.py": LOGIN % "" + 'PIN = "%s"\n'},
        "`connect` logs in.",
        "db.py",
        {"db.py": LOGIN % ""},
    ),
    "pasted and still there": (
        {"db.py": 'password = ""\n'},
        {"db.py": 'password = "%s"\n'},
        "`password` is read once.",
        "db.py",
        {},
    ),
}


def project(folder, files=()):
    repo = Repository.create(folder)
    repo.write({"pay.py": PAY, ".gitignore": IGNORED, **dict(files)})
    repo.commit()
    return repo


def shared_text(repo):
    files = (repo.root / ".stilltrue").rglob("*.json*")
    return "".join(sorted(file.read_text() for file in files))


@pytest.mark.parametrize("way", ["share", "export"])
@pytest.mark.parametrize("case", CASES)
def test_what_is_written_is_the_same_whatever_the_secret(tmp_path, case, way):
    committed, written, text, path, later = CASES[case]
    seen = []
    for secret in ("Fake91xQ7a", "Fake27zK4b"):
        repo = project(tmp_path / secret, committed)
        repo.write({name: each.replace("%s", secret) for name, each in written.items()})
        with memory_of(repo) as memory:
            id = memory.store(text, file_path=path)
            repo.write(later)
            before = listed(memory)
            if way == "share":
                assert memory.share([id]) == [id]
                assert memory.share([id]) == memory.unshared() == []
            else:
                memory.export_file()
                first = shared_text(repo)
                memory.export_file()
                assert shared_text(repo) == first
            assert listed(memory) == before
        seen.append(re.sub(rf'{id}|"\d{{4}}-[^"]*"', "", shared_text(repo)))
        assert "fingerprint" in seen[-1]
        assert '"source"' not in seen[-1]
    assert seen[0] == seen[1]


def test_a_stash_does_not_give_a_file_to_git(tmp_path):
    repo = project(tmp_path / "shop")
    repo.write({".env": "DB_PASSWORD=fake\n"})
    repo.git("stash", "--all")
    repo.git("stash", "apply")
    with memory_of(repo) as memory:
        memory.store(ABOUT_ENV, file_path="pay.py")
        memory.share()
    assert json.loads(shared_text(repo))["anchors"][-1]["fingerprint"] == "withheld"


def test_no_single_line_of_a_committed_env_file_is_hashed(tmp_path):
    repo = project(tmp_path / "shop", {".gitignore": "", ".env": "A=b\nDB_PASSWORD=fake\n"})
    with memory_of(repo) as memory:
        memory.store(ABOUT_ENV, file_path="pay.py")
        memory.share()
    named = json.loads(shared_text(repo))["anchors"][-1]["named"]
    assert set(named.values()) == {"withheld"}
    repo.commit()
    with memory_of(clone(repo, tmp_path / "other")) as memory:
        assert listed(memory) == {ABOUT_ENV: "fresh"}


@pytest.mark.parametrize(
    "text", [ABOUT_ENV, "`charge` is built into `dist/app.js`.", "`charge` is built into `dist/`."]
)
def test_an_ignored_file_that_is_absent_is_not_gone(tmp_path, text):
    repo = project(tmp_path / "shop")
    repo.write({".env": "DB_PASSWORD=fake\n", "dist/app.js": "let a = 1\n"})
    with memory_of(repo) as memory:
        id = memory.store(text, file_path="pay.py")
        memory.share()
    repo.commit()
    other = clone(repo, tmp_path / "other")
    with memory_of(other) as memory:
        assert listed(memory) == {text: "unverified"}
        other.edit("pay.py", "bill", "credit")
        assert listed(memory) == {text: "stale"}
        memory.confirm(id)
        assert listed(memory) == {text: "fresh"}


def test_a_clone_judges_code_that_uses_a_private_constant_as_far_as_it_can(tmp_path):
    repo = project(tmp_path / "shop", {".gitignore": ""})
    repo.write({"local.py": "KEY = 1\n"})
    with memory_of(repo) as memory:
        memory.store("`charge` bills.", file_path="pay.py")
        memory.share()
        repo.write({"local.py": "KEY = 2\n"})
        assert listed(memory) == {"`charge` bills.": "suspect"}
    repo.delete("local.py")
    repo.commit()
    other = clone(repo, tmp_path / "other")
    other.write({"local.py": "KEY = 3\n"})
    with memory_of(other) as memory:
        assert listed(memory) == {"`charge` bills.": "unverified"}


def test_a_new_file_is_shared_in_full_once_git_has_it(tmp_path):
    repo = project(tmp_path / "shop")
    repo.write({"db.py": LOGIN % ""})
    with memory_of(repo) as memory:
        id = memory.store("`connect` logs in.", file_path="db.py")
        with pytest.warns(StilltrueWarning, match="not been given db.py"):
            memory.share()
        repo.commit()
        assert memory.share() == [id]
        assert memory.share() == []
    repo.commit()
    with memory_of(clone(repo, tmp_path / "other")) as memory:
        assert listed(memory) == {"`connect` logs in.": "fresh"}


@pytest.mark.parametrize("is_export", [False, True])
def test_exposing_anchors_are_reported_and_replaced_on_two_branches_that_merge(tmp_path, is_export):
    def faults():
        checks = examine(repo.root, lambda: memory_of(repo))
        return [each.state for each in checks if each.subject == "sharing" and each.remedy]

    repo = project(tmp_path / "shop")
    repo.write({".env": "DB_PASSWORD=fake\n"})
    with memory_of(repo) as memory:
        memory.store(ABOUT_ENV, file_path="pay.py")
        memory.share()
        memory.export_file(tmp_path / "whole.jsonl")
    line = (tmp_path / "whole.jsonl").read_text()
    (whole,) = json.loads(line)["anchors"]
    if is_export:
        repo.write({".stilltrue/findings.jsonl": line})
    else:
        (file,) = (repo.root / ".stilltrue/anchors").iterdir()
        file.rename(file.with_name(file.name[:-11] + "000000.json")).write_text(json.dumps(whole))
    repo.commit()
    for branch in ("one", "two"):
        repo.git("checkout", "-b", branch, "main")
        assert faults() == [".stilltrue/ holds source or guessable hashes of .env, pay.py"]
        with memory_of(repo) as memory:
            with pytest.warns(StilltrueWarning, match="rotate"):
                memory.share()
            assert memory.share() == []
        repo.write({branch: ""})
        repo.commit()
    repo.git("merge", "--no-edit", "one")
    assert faults() == []
    assert whole["anchors"][-1]["named"]["DB_PASSWORD"] not in shared_text(repo)
    assert "card.bill" not in shared_text(repo)
