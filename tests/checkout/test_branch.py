"""What git says has changed."""

import pytest

from stilltrue.checkout.branch import changed_files, commits_since
from stilltrue.errors import InvalidInputError


def test_uncommitted_changes_of_every_kind(repo):
    repo.write({name: name for name in ("same", "edited", "deleted", "old", ".gitignore")})
    repo.commit()
    repo.write({"edited": "new", "né w": "", ".gitignore": "ignored", "ignored": ""})
    repo.write({"__pycache__/a.pyc": "", "ui/node_modules/a.js": ""})
    repo.delete("deleted")
    repo.git("mv", "old", "renamed")
    expected = [".gitignore", "deleted", "edited", "né w", "old", "renamed"]
    assert changed_files(repo.root) == expected


def test_before_the_first_commit(repo):
    repo.write({"staged": "", "untracked": ""})
    repo.git("add", "staged")
    assert changed_files(repo.root) == ["staged", "untracked"]


def test_since_leaves_out_what_happened_on_the_other_branch(repo):
    repo.commit()
    repo.git("branch", "feature")
    repo.write({"sub/theirs": ""})
    repo.commit()
    repo.git("switch", "feature")
    repo.write({"sub/ours": "", "top": ""})
    repo.commit()
    repo.write({"sub/draft": ""})
    assert changed_files(repo.root, "main") == ["sub/draft", "sub/ours", "top"]
    assert changed_files(repo.root / "sub", "main") == ["draft", "ours"]


@pytest.mark.parametrize("ref", ["nowhere", "--all", ""])
def test_an_unknown_ref(repo, ref):
    repo.commit()
    with pytest.raises(InvalidInputError, match="git knows no commit"):
        changed_files(repo.root, ref)


def test_a_shallow_clone_is_told_how_to_deepen(repo, tmp_path):
    repo.commit()
    repo.commit()
    repo.git("clone", "--depth=1", repo.root.as_uri(), tmp_path / "clone")
    with pytest.raises(InvalidInputError, match="--unshallow"):
        changed_files(tmp_path / "clone", "HEAD~1")


def test_outside_a_repository(tmp_path):
    with pytest.raises(InvalidInputError, match="not a repository"):
        changed_files(tmp_path)


def test_other_checkouts_and_shared_findings_are_no_change(repo):
    repo.commit()
    repo.git("worktree", "add", "inside")
    repo.write({".stilltrue/a.md": "", "a.py": ""})
    assert changed_files(repo.root) == ["a.py"]
    repo.commit()
    assert changed_files(repo.root, "HEAD~1") == ["a.py"]


def test_a_submodules_changes_are_listed_by_file(repo):
    repo.commit()
    inner = repo.add_submodule("lib", {"a.py": "", "b.py": ""})
    assert changed_files(repo.root, "HEAD~1") == [".gitmodules", "lib/a.py", "lib/b.py"]
    repo.git("config", "submodule.lib.ignore", "all")
    inner.write({"a.py": "edited", "new.py": ""})
    assert changed_files(repo.root) == ["lib/a.py", "lib/new.py"]
    repo.git("config", "--unset", "submodule.lib.ignore")
    inner.commit()
    repo.commit()
    assert changed_files(repo.root) == []
    assert changed_files(repo.root, "HEAD~1") == ["lib/a.py", "lib/new.py"]
    repo.git("submodule", "deinit", "lib")
    assert changed_files(repo.root, "HEAD~1") == ["lib"]


def test_each_commit_of_a_branch_with_its_paths(repo):
    repo.commit()
    expected, base = {}, repo.git("rev-parse", "HEAD")
    for names in (["a", "pkg/é b"], ["c"]):
        repo.write(dict.fromkeys(names, ""))
        repo.commit()
        expected[repo.git("rev-parse", "HEAD")] = set(names)
    assert commits_since(repo.root, base) == expected
