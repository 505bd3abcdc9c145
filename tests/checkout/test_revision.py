"""A commit reads as its checkout would."""

import gc
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from stilltrue.checkout import MAX_FILE_BYTES, Checkout
from stilltrue.checkout.revision import Revision
from stilltrue.errors import InvalidInputError
from tests.repository import Repository

FILES = {
    "a.py": b"\xef\xbb\xbfx = 1\r\n",
    "empty": b"",
    "binary": b"\0\n",
    "large": b"x" * (MAX_FILE_BYTES + 1),
    "pkg/deep/é b.py": b"no line end",
    ".stilltrue/note.md": b"A finding",
}
LINKS = {
    "to_file": "a.py",
    "to_folder": "pkg/deep",
    "pkg/up": "../to_file",
    "circle": "circle",
    "dangling": "nothing",
    "out": "../outside",
}


def answers(tree, path):
    return tree.exists(path), tree.is_folder(path), tree.read_bytes(path), tree.read_text(path)


@pytest.mark.parametrize("folder", [".", "pkg"])
def test_it_answers_as_the_checkout_does(repo, folder):
    repo.write({**FILES, "../outside": "secret"})
    if os.name != "nt":
        for link, target in LINKS.items():
            (repo.root / link).symlink_to(target)
    repo.add_submodule("pkg/lib", {"inner.py": "y = 2"})
    repo.git("worktree", "add", "pkg/other")
    repo.commit()
    checkout = Checkout(repo.root / folder)
    files = checkout.files()
    odd = [
        ".",
        "pkg",
        "deep",
        "to_folder/é b.py",
        "a.py/x",
        "../outside",
        "..",
        ".stilltrue/note.md",
    ]
    with Revision(checkout.root, "HEAD") as revision:
        assert revision.files() == files
        for path in [*files, *odd, str(repo.root / "a.py")]:
            assert answers(revision, path) == answers(checkout, path), path
            if path in files and checkout.read_bytes(path) is None:
                assert revision.why_unread(path) == checkout.why_unread(path), path
        assert revision.resolve("inner.py") == checkout.resolve("inner.py")


def test_it_reads_the_commit_and_the_submodule_commit_that_it_records(repo):
    repo.write({"a.py": "old", "same.py": "same"})
    inner = repo.add_submodule("lib", {"b.py": "old"})
    inner.write({"b.py": "new"})
    inner.commit()
    repo.write({"a.py": "new", "c.py": ""})
    repo.commit()
    with Revision(repo.root, "HEAD~1") as old, Revision(repo.root, "HEAD") as new:
        assert [old.read_text(path) for path in ("a.py", "lib/b.py", "c.py")] == [
            "old",
            "old",
            None,
        ]
        assert old.stamp("same.py") == new.stamp("same.py") == repo.git("rev-parse", ":same.py")
        assert old.stamp("a.py") != new.stamp("a.py")
        assert old.why_hidden("c.py") == ""
    repo.git("submodule", "deinit", "lib")
    with Revision(repo.root, "HEAD") as revision:
        assert not revision.exists("lib/b.py")
        assert (
            revision.why_hidden("lib/b.py") == "is in the submodule lib, which is not initialised"
        )


def test_a_partial_clone_fetches_nothing(repo, tmp_path):
    for text in ("old", "new"):
        repo.write({"pkg/a.py": text, "b.py": "same"})
        repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    for name, left_out in (("blobless", "blob:none"), ("treeless", "tree:0")):
        repo.git("clone", f"--filter={left_out}", repo.root.as_uri(), tmp_path / name)
    clone = Repository(tmp_path / "blobless")
    before = clone.git("count-objects", "-v")
    with Revision(clone.root, "HEAD~1") as revision:
        assert revision.read_text("pkg/a.py") is None
        assert "partial clone" in revision.why_hidden("pkg/a.py")
        assert revision.read_text("b.py") == "same"
    assert clone.git("count-objects", "-v") == before
    with pytest.raises(InvalidInputError, match="does not have the files"):
        Revision(tmp_path / "treeless", "HEAD~1")


@pytest.mark.parametrize("name", ["nowhere", "--all", "", "HEAD^{tree}"])
def test_an_unknown_commit(repo, name):
    repo.commit()
    with pytest.raises(InvalidInputError, match="git knows no commit"):
        Revision(repo.root, name)


@pytest.mark.parametrize("is_closed", [True, False])
def test_threads_share_one_process_which_ends_with_the_revision(repo, monkeypatch, is_closed):
    names = [f"{number}.py" for number in range(50)]
    repo.write({name: name for name in names})
    repo.commit()
    revision, started, start = Revision(repo.root, "HEAD"), [], subprocess.Popen

    def recorded(*arguments, **options):
        started.append(start(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", recorded)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(revision.read_text, names)) == names
    if is_closed:
        revision.close()
    else:
        del revision
        gc.collect()
    assert [process.returncode is not None for process in started] == [True]


def test_its_cache_is_apart_from_the_work_trees(repo):
    repo.commit()
    Checkout(repo.root).cache("names").save("work tree")
    with Revision(repo.root, "HEAD") as revision:
        assert revision.cache("names").load() is None
        revision.cache("names").save("commit")
    assert Checkout(repo.root).cache("names").load() == "work tree"
