"""Which files belong to a project."""

import shutil

import pytest

from stilltrue.checkout.listing import list_files
from tests.repository import Repository

KEPT = [".gitignore", "a b/é.py", "keep.log", "src/.gitignore", "src/build/x.py", "src/own.log"]
LEFT_OUT = "a.log build/x.py src/gen.py node_modules/m/i.js src/__pycache__/a.pyc env/pyvenv.cfg"


@pytest.mark.parametrize("git", ["untracked", "no repository", "no program"])
def test_the_same_files_with_and_without_git(repo, monkeypatch, git):
    repo.write(dict.fromkeys([*KEPT, *LEFT_OUT.split(), "env/lib/site.py"], ""))
    repo.write({".gitignore": "*.log\r\n!keep.log\r\n/build/\r\n"})
    repo.write({"src/.gitignore": "\ufeffgen.py\n!own.log"})
    if git == "no repository":
        shutil.rmtree(repo.root / ".git")
    elif git == "no program":
        monkeypatch.setenv("PATH", "")
    assert list_files(repo.root) == KEPT


def test_a_tracked_file_counts_though_ignored_and_not_once_deleted(repo):
    repo.write({"a.log": "", "gone.py": ""})
    repo.commit()
    repo.write({".gitignore": "*.log"})
    repo.delete("gone.py")
    assert list_files(repo.root) == [".gitignore", "a.log"]


@pytest.fixture(params=["git", "no program"])
def listed(request, monkeypatch):
    def listed(root):
        with monkeypatch.context() as patch:
            if request.param == "no program":
                patch.setenv("PATH", "")
            return list_files(root)

    return listed


def test_a_submodule_is_listed_by_its_own_rules(repo, listed):
    inner = repo.add_submodule("libs/in ner", {".gitignore": "b.py", "a.py": ""})
    inner.write({"b.py": "", "new.py": ""})
    own = [".gitignore", "a.py", "new.py"]
    assert listed(repo.root) == [".gitmodules", *(f"libs/in ner/{name}" for name in own)]
    assert listed(repo.root / "libs") == [f"in ner/{name}" for name in own]


def test_other_worktrees_and_clones_are_left_out_even_once_committed(repo, listed):
    repo.write({"m.py": ""})
    repo.commit()
    repo.git("worktree", "add", ".claude/worktrees/w")
    repo.git("clone", ".", "copy")
    assert listed(repo.root) == ["m.py"]
    repo.commit()
    assert listed(repo.root) == ["m.py"]


def test_a_plain_folder_holds_its_clones_but_not_their_worktrees(tmp_path, listed):
    for name in ("api", "web"):
        clone = Repository.create(tmp_path / name)
        clone.write({"m.py": ""})
        clone.commit()
    clone.git("worktree", "add", "inside")
    clone.git("worktree", "add", "../beside")
    clone.git("clone", ".", "copy")
    assert listed(tmp_path) == ["api/m.py", "web/m.py"]


def test_shared_findings_are_not_code(repo, listed):
    repo.write(dict.fromkeys([".stilltrue/a.md", "app/.stilltrue/b.json", "my.stilltrue/c"], ""))
    repo.commit()
    assert listed(repo.root) == ["my.stilltrue/c"]


def test_a_root_that_an_outer_repository_ignores(repo):
    repo.write({".gitignore": "scratch/", "scratch/a.py": ""})
    assert list_files(repo.root / "scratch") == ["a.py"]


def test_the_variables_of_a_git_hook_do_not_redirect_the_listing(repo, tmp_path, monkeypatch):
    other = Repository.create(tmp_path / "other")
    other.write({"other.py": ""})
    repo.write({"own.py": ""})
    monkeypatch.setenv("GIT_DIR", str(other.root / ".git"))
    monkeypatch.setenv("GIT_WORK_TREE", str(other.root))
    assert list_files(repo.root) == ["own.py"]
