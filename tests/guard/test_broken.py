"""Each case is a project in which `«old¦new»` marks the change, and `BROKEN` the lines to find."""

import itertools
import re

import pytest

from stilltrue import deadline
from stilltrue.guard.broken import BrokenSearch
from stilltrue.guard.change import change_of_file, change_since
from tests.guard.broken_cases import CASES

_CHANGE = re.compile(r"«(.*?)¦(.*?)»", re.DOTALL)


def apply(repo, case):
    """Commit a case's earlier files, write its later ones, and return the lines that it marks."""
    _, *parts = re.split(r"(?m)^--- (.*)\n", case)
    sides = [
        {
            _CHANGE.sub(side, path): _CHANGE.sub(side, text)
            for path, text in zip(parts[::2], parts[1::2], strict=True)
        }
        for side in (r"\1", r"\2")
    ]
    before, after = ({path: text for path, text in side.items() if path} for side in sides)
    repo.write(before)
    repo.commit()
    for path in before.keys() - after.keys():
        repo.delete(path)
    repo.write(after)
    lines = (
        (path, *each) for path, text in after.items() for each in enumerate(text.split("\n"), 1)
    )
    return sorted((path, number) for path, number, line in lines if "BROKEN" in line)


def broken_in(repo):
    with change_since(repo.root) as change:
        return sorted(BrokenSearch(change).remarks(), key=lambda it: (it["path"], it["line"]))


@pytest.mark.parametrize("name", CASES)
def test_the_marked_lines_are_broken_and_no_others(repo, name):
    marked = apply(repo, CASES[name])
    remarks = broken_in(repo)
    assert [(each["path"], each["line"]) for each in remarks] == marked, remarks


def many_callers(good, bad):
    files = {f"good_{n}.py": "from cart import total\ntotal([1])\n" for n in range(good)}
    return files | {f"late_{n}.py": "from cart import total\ntotal([1], 2)\n" for n in range(bad)}


def test_good_callers_hide_no_broken_one_and_are_counted(repo):
    old = "def total(items, rate=0):\n    return 1\n"
    repo.write({"cart.py": old.replace(", rate=0", ""), **many_callers(80, 5)})
    search = BrokenSearch(change_of_file(repo.root, "cart.py", old))
    remarks = list(search.remarks())
    assert [each["path"] for each in remarks] == [f"late_{n}.py" for n in range(5)]
    message = "this call of `total` passes 2 arguments by position, and it takes 1"
    assert {each["message"] for each in remarks} == {message}
    assert search.other_callers == {("cart.py", "total"): 80}


def test_at_the_deadline_what_was_found_is_kept_and_the_rest_is_noted(repo):
    old = "def total(items, rate=0):\n    return 1\n"
    repo.write({"cart.py": old.replace(", rate=0", ""), **many_callers(0, 40)})
    counts = set()
    for looks in range(0, 600, 40):
        found, search = [], BrokenSearch(change_of_file(repo.root, "cart.py", old))
        with deadline.within(looks, itertools.count().__next__) as unreached, deadline.attempt("x"):
            found.extend(search.remarks())
        assert len(found) == 40 or unreached
        counts.add(len(found))
    assert 40 in counts
    assert counts - {0, 40}


def test_many_changed_names_are_all_searched(repo):
    names = [f"step_{n}" for n in range(60)]
    definitions = "".join(f"def {name}(a«¦, b»): pass\n" for name in names)
    calls = "".join(f"steps.{name}(1)  # BROKEN\n" for name in names)
    marked = apply(repo, f"--- steps.py\n{definitions}--- run.py\nimport steps\n{calls}")
    assert [(each["path"], each["line"]) for each in broken_in(repo)] == marked
