import os
import random
import re
from contextlib import closing
from pathlib import Path

import pytest

import stilltrue
from stilltrue.checkout import file_history
from stilltrue.checkout.branch import changed_files, commits_since
from stilltrue.checkout.clone import MissingHistoryError
from stilltrue.checkout.commits import log
from stilltrue.checkout.git_folder import common_folder, own_folder
from stilltrue.checkout.objects import Objects
from stilltrue.errors import InvalidInputError


def commit(repo, files, subject="Change"):
    repo.write(files)
    repo.git("add", "--all")
    repo.git("commit", f"--message={subject}")
    return repo.git("rev-parse", "HEAD")


def clone(repo, folder, kind):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", f"--filter={kind}", repo.root.as_uri(), folder)
    return folder


def test_no_other_package_runs_git():
    source = Path(stilltrue.__file__).parent
    runs_git = re.compile(r'\b(run_git|git_output|git_paths|git_command)\b|\["git",|gitdir:')
    running = {
        file.relative_to(source).parts[0]
        for file in source.rglob("*.py")
        if runs_git.search(file.read_text("utf-8"))
    }
    assert running == {"checkout"}


@pytest.mark.parametrize(
    "setting",
    [
        "i18n.logOutputEncoding UTF-16",
        "i18n.commitEncoding ISO-8859-1",
        "log.showRoot false",
        "log.follow true",
        "color.ui always",
        "diff.renames copies",
    ],
)
def test_a_users_settings_change_nothing(repo, setting):
    commit(repo, {"a.py": "x = 1\n"}, "Start")
    repo.move("a.py", "é b.py")
    commit(repo, {}, "Déplacer")
    expected = list(log(repo.root))
    assert (expected[0].subject, list(expected[0].changes)) == ("Déplacer", ["a.py", "é b.py"])
    repo.git("config", *setting.split())
    assert list(log(repo.root)) == expected
    assert len(list(log(repo.root, paths=["é b.py"]))) == 1


def test_a_touched_file_is_no_change_and_the_index_is_left_alone(repo):
    base = commit(repo, {"a.py": "1\n", "b.py": "1\n", "c.py": "1\n", "d.py": "1\n"})
    repo.git("branch", "base", base)
    commit(repo, {"b.py": "2\n"})
    repo.write({"c.py": "2\n"})
    for name in ("a.py", "b.py"):
        os.utime(repo.root / name, (10**9, 10**9))
    index = (repo.root / ".git/index").read_bytes()
    assert changed_files(repo.root) == ["c.py"]
    assert changed_files(repo.root, "base") == ["b.py", "c.py"]
    assert (repo.root / ".git/index").read_bytes() == index


def test_a_treeless_clone_fetches_nothing_and_says_what_it_lacks(repo, tmp_path):
    base = commit(repo, {"a.py": "1\n"})
    commit(repo, {"a.py": "2\n"})
    folder = clone(repo, tmp_path / "clone", "tree:0")
    objects = repo.git("-C", folder, "count-objects", "-v")
    commits_since(folder, base)
    with pytest.raises(MissingHistoryError):
        list(log(folder))
    with pytest.raises(InvalidInputError, match="partial"):
        changed_files(folder, base)
    assert repo.git("-C", folder, "count-objects", "-v") == objects


def test_reading_goes_on_past_a_missing_blob(repo, tmp_path):
    commit(repo, {"a.py": "1\n"})
    commit(repo, {"a.py": "2\n"})
    folder = clone(repo, tmp_path / "clone", "blob:none")
    new, old = file_history.versions(folder, "a.py", 9)
    with closing(Objects(folder)) as objects:
        assert [objects.text(old), objects.text(new)] == [None, "2\n"]


@pytest.mark.parametrize("edges", [(0, 100), (0, 2, 5), (0, 1)])
def test_pages_and_the_search_beyond_them_list_what_git_does(repo, monkeypatch, edges):
    monkeypatch.setattr(file_history, "_PAGE_EDGES", edges)
    paths = random.Random(0).choices(["a.py", "b/[c].py", "b/c.py"], k=9)
    ids = [commit(repo, {path: f"{number}\n"}) for number, path in enumerate(paths)]
    for path in set(paths):
        expected = [id for id, changed in zip(ids, paths, strict=True) if changed == path]
        assert [it.id for it in file_history.commits_changing(repo.root, path)] == expected[::-1]


def test_the_git_folders_of_a_linked_worktree(repo, tmp_path):
    commit(repo, {"a.py": ""})
    repo.git("worktree", "add", tmp_path / "other")
    assert own_folder(tmp_path / "other").samefile(repo.root / ".git/worktrees/other")
    assert common_folder(tmp_path / "other").samefile(repo.root / ".git")
    assert common_folder(tmp_path) is None
