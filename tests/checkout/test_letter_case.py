"""Paths on a disk that ignores case. Where the disk does not, its lookups are made to."""

import io
import os

import pytest

from stilltrue import ImportGraph
from stilltrue.checkout import Checkout
from stilltrue.checkout.roots import Worktrees

FILES = {
    "auth/Session.py": "def refresh_token(token):\n    return token.sign() + 1\n",
    "app.py": "import auth.Session\n",
}
NOTE = "`refresh_token` signs the token."


@pytest.fixture
def repo(repo):
    repo.write(FILES)
    repo.commit()
    return repo


@pytest.fixture
def ignoring_case(repo, monkeypatch):
    if (repo.root / "APP.PY").exists():
        return
    top, list_folder = f"{repo.root.parent}/", os.listdir

    def as_stored(path):
        if not isinstance(path, str | os.PathLike) or not os.fspath(path).startswith(top):
            return path
        found = top
        for name in os.fspath(path).removeprefix(top).split("/"):
            try:
                name = next((n for n in list_folder(found) if n.lower() == name.lower()), name)
            except OSError:
                return path
            found = os.path.join(found, name)
        return found

    def ignoring(call):
        return lambda path, *more, **named: call(as_stored(path), *more, **named)

    for module, name in [(os, "stat"), (os, "lstat"), (os, "listdir"), (os, "open"), (io, "open")]:
        monkeypatch.setattr(module, name, ignoring(getattr(module, name)))
    assert os.path.exists(repo.root / "APP.PY")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("AUTH/session.py", "auth/Session.py"),
        (".\\Auth\\SESSION.PY", "auth/Session.py"),
        ("Auth", "auth"),
        ("Auth/New.py", "auth/New.py"),
        ("{above}/REPO/Auth/session.py", "auth/Session.py"),
        ("{above}/REPO", "."),
    ],
)
def test_a_path_is_spelled_as_the_project_spells_it(repo, ignoring_case, typed, meant):
    assert Checkout(repo.root).relative(typed.format(above=repo.root.parent)) == meant


def test_every_spelling_leads_to_the_same_findings_and_importers(repo, ignoring_case, memory):
    id = memory.store(NOTE, file_path="AUTH/session.py")
    assert memory.get(id)["file_path"] == "auth/Session.py"
    assert [finding["id"] for finding in memory.anchored_in("Auth/SESSION.py")] == [id]
    assert ImportGraph.from_directory(repo.root).resolve("AUTH/session.py") == "auth/Session.py"
    assert Worktrees(repo.root).root_for(repo.root.parent / "REPO" / "app.py").samefile(repo.root)


def test_a_finding_follows_a_rename_to_another_case(repo, ignoring_case, memory):
    memory.store(NOTE, file_path="auth/Session.py")
    repo.git("mv", "auth/Session.py", "auth/session.py")
    (finding,) = memory.anchored_in("auth/session.py")
    assert (finding["status"], finding["file_path"]) == ("fresh", "auth/session.py")


def test_a_file_is_read_under_the_name_that_git_still_has(repo, ignoring_case):
    repo.move("auth/Session.py", "auth/session.py")

    class AsGitListsIt(Checkout):  # a real git on this disk would see the rename
        def files(self):
            return sorted(FILES)

    assert AsGitListsIt(repo.root).read_text("auth/Session.py") == FILES["auth/Session.py"]


def test_other_disks_keep_two_spellings_apart(repo):
    if (repo.root / "APP.PY").exists():
        pytest.skip("this disk ignores case")
    repo.write({"App.py": "other = 1\n"})
    checkout = Checkout(repo.root)
    assert [checkout.relative(name) for name in ("App.py", "APP.py")] == ["App.py", "APP.py"]
    assert checkout.read_text("App.py") == "other = 1\n"
