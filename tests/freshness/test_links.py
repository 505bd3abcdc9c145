"""Findings about code that a linked folder gives a second path."""

import pytest

from stilltrue.guard import guard

PAY = "def charge(x):\n    return x + 1\n"
IMPORTERS = {
    "ts": ("import { MAX } from './shared/lim'\nexport function getMax() { return MAX }\n",
           "export const MAX = 30\n"),
    "py": ("from .shared.lim import MAX\ndef getMax():\n    return MAX\n", "MAX = 30\n"),
}  # fmt: skip


def link(repo, path, target):
    (repo.root / path).unlink(missing_ok=True)
    try:
        (repo.root / path).symlink_to(target, target_is_directory=True)
    except OSError:
        pytest.skip("this system does not let the tests make links")


@pytest.fixture(params=IMPORTERS)
def importing(request, repo, memory):
    """Gives the id of a finding on code that imports through a link, and the files' suffix."""
    suffix = request.param
    user, library = IMPORTERS[suffix]
    repo.write({f"app/a.{suffix}": user, f"common/lim.{suffix}": library})
    repo.write({f"next/lim.{suffix}": library.replace("30", "5"), "app/__init__.py": ""})
    link(repo, "app/shared", "../common")
    return memory.store("`getMax` returns 30.", file_path=f"app/a.{suffix}"), suffix


def test_an_import_is_followed_through_a_linked_folder(repo, status, importing):
    id, suffix = importing
    assert status(id) == "fresh"
    repo.edit(f"common/lim.{suffix}", "30", "5")
    assert status(id) == f"suspect: getMax uses MAX (common/lim.{suffix}), which changed"


def test_a_link_that_leads_elsewhere_is_noticed(repo, status, importing):
    link(repo, "app/shared", "../next")
    assert status(importing[0]).startswith("suspect")


@pytest.mark.parametrize(("stored", "edited"), [("current", "v1"), ("v1", "current")])
def test_a_finding_is_found_by_either_path(repo, memory, stored, edited):
    repo.write({"v1/pay.py": PAY, "v2/pay.py": PAY})
    link(repo, "current", "v1")
    id = memory.store("`charge` adds 1.", file_path=f"{stored}/pay.py")
    repo.edit("v1/pay.py", "+ 1", "+ 2")
    assert [each["id"] for each in memory.anchored_in(f"{edited}/pay.py")] == [id]
    assert [each["id"] for each in memory.resting_on(["v1/pay.py"])] == [id]
    assert memory.anchored_in("v2/pay.py") == memory.resting_on(["v2/pay.py"]) == []


def test_guard_sees_each_change_to_a_finding_that_was_stored_through_a_link(repo, memory):
    repo.write({"v1/pay.py": PAY})
    link(repo, "current", "v1")
    id = memory.store("`charge` adds a fee.", file_path="current/pay.py")
    for fee in "23":
        repo.commit()
        repo.write({"v1/pay.py": PAY.replace("1", fee)})
        assert [each["finding"] for each in guard(repo.root, memory=memory)] == [id]
