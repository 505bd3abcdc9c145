"""Files that are missing from the disk without being gone from the project."""

import subprocess

import pytest

from stilltrue.checkout import Checkout

SPARSE = "is outside this sparse checkout"


@pytest.mark.parametrize("option", ["--no-sparse-index", "--sparse-index"])
def test_outside_a_sparse_checkout(repo, option):
    repo.write({"app/in/a.py": "", "app/out/deep/b.py": ""})
    repo.commit()
    checkout = Checkout(repo.root)
    assert checkout.why_hidden("app/out/deep/b.py") == ""
    repo.git("sparse-checkout", "set", "--cone", option, "app/in")
    repo.delete("app/in/a.py")
    assert checkout.why_hidden("app/out/deep/b.py") == checkout.why_hidden("app/out") == SPARSE
    assert Checkout(repo.root / "app").why_hidden("out/deep/b.py") == SPARSE
    for gone in ("app/in/a.py", "app/out/never.py", "../elsewhere.py", "a\0b", "x" * 5000 + "/y"):
        assert checkout.why_hidden(gone) == ""


def test_in_a_submodule_that_is_not_initialised(repo):
    inner = repo.add_submodule("libs/pay", {"a.py": ""})
    checkout = Checkout(repo.root)
    assert checkout.why_hidden("libs/pay/gone.py") == ""
    inner.add_submodule("core", {"b.py": ""})
    inner.git("submodule", "deinit", "core")
    assert "submodule libs/pay/core," in checkout.why_hidden("libs/pay/core/b.py")
    repo.git("submodule", "deinit", "--force", "libs/pay")
    reason = "is in the submodule libs/pay, which is not initialised"
    assert checkout.why_hidden("libs/pay/a.py") == reason
    repo.git("rm", "libs/pay")
    assert checkout.why_hidden("libs/pay/a.py") == ""


def test_git_is_not_asked_for_each_path_outside_a_sparse_checkout(repo, monkeypatch):
    repo.write({"out/a.py": "", "out/b.py": ""})
    repo.commit()
    repo.git("sparse-checkout", "set", "in")
    checkout = Checkout(repo.root)
    assert checkout.why_hidden("out/a.py") == SPARSE
    assert checkout.why_hidden("c.py") == ""  # only git can say whether this one is ignored
    monkeypatch.delattr(subprocess, "run")
    assert checkout.why_hidden("out/b.py") == SPARSE


def test_without_git_nothing_is_hidden(tmp_path):
    assert Checkout(tmp_path).why_hidden("a.py") == ""
