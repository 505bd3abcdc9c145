import itertools
import random

import pytest

from stilltrue import deadline
from stilltrue.checkout import blame
from stilltrue.errors import collect_warnings
from stilltrue.guard import guard
from stilltrue.guard.change import change_of_file, change_since
from stilltrue.guard.undoes import undone_fixes
from tests.repository import Repository

POOL = """\
def close(pool, timeout):
    pool.closing = True
    for worker in pool.workers:
        worker.join(timeout)
    pool.workers.clear()


def size(pool):
    return len(pool.workers)
"""
JOIN = "        worker.join(timeout)\n"
WAKE = "        if worker.is_waiting():\n            worker.queue.put_nowait(None)\n"
FIXED = POOL.replace(JOIN, WAKE + JOIN)
TEST = "def test_size():\n    pass\n"
MESSAGE = "Fix a deadlock when the pool closes\n\nA waiting worker never saw the flag."


def commit(repo, message, files):
    repo.write(files)
    repo.git("add", "--all")
    repo.git("commit", f"--message={message}")
    return repo.git("rev-parse", "HEAD")


def undone(repo, files):
    repo.write(files)
    with change_since(repo.root) as change:
        return list(undone_fixes(change))


def commits_undone(repo, files):
    return [each["commit"] for each in undone(repo, files)]


@pytest.fixture
def fix(repo):
    commit(repo, "Add a pool", {"pool.py": POOL, "tests/test_pool.py": TEST})
    tests = f"{TEST}\n\ndef test_close_wakes_workers():\n    pass\n"
    return commit(repo, MESSAGE, {"pool.py": FIXED, "tests/test_pool.py": tests})


def test_it_names_the_fix_with_its_tests_and_reason(repo, fix, memory):
    repo.write({"pool.py": POOL})
    message = (
        f'This takes back {fix:.7} "Fix a deadlock when the pool closes", which is tested by'
        " `tests/test_pool.py::test_close_wakes_workers`. > A waiting worker never saw the flag."
    )
    place = {"path": "pool.py", "line": 4}
    expected = {"kind": "undoes", **place, "message": message, "finding": "", "commit": fix}
    assert guard(repo.root, memory=memory) == [expected]


HELPER = "def wake(each):\n    if each.is_waiting():\n        each.queue.put_nowait(None)\n"
CALLING = FIXED.replace(WAKE, "        wake(worker)\n")
SIZE = POOL[POOL.index("def size") :]
HARMLESS = {
    "to a helper": {"pool.py": f"{CALLING}\n\n{HELPER}"},
    "to a helper elsewhere": {"pool.py": f"from wake import wake\n{CALLING}", "wake.py": HELPER},
    "to a helper that is not written yet": {"pool.py": CALLING},
    "to a caller": {"pool.py": POOL, "app.py": f"def stop(pool):\n    for worker in pool:\n{WAKE}"},
    "to another file": {"pool.py": SIZE, "closing.py": FIXED.replace(SIZE, "")},
    "gone with its function": {"pool.py": SIZE},
    "rewrapped": {"pool.py": FIXED.replace("(None)", "(\n                None,\n            )")},
    "a variable renamed": {"pool.py": FIXED.replace("worker.", "w.").replace("worker in", "w in")},
    "mended in another way": {"pool.py": FIXED.replace(WAKE, "        worker.interrupt()\n")},
    "rewritten whole": {
        "pool.py": f"def close(pool, timeout):\n    pool.workers.clear()\n    drain()\n\n\n{SIZE}"
    },
    "edited": {"pool.py": FIXED.replace("put_nowait", "put")},
}


@pytest.mark.parametrize("files", HARMLESS.values(), ids=HARMLESS)
def test_a_fix_that_moves_or_is_rewritten_is_not_undone(repo, fix, files):
    assert undone(repo, files) == []


HARMFUL = {
    "commented out": {"pool.py": FIXED.replace(WAKE, WAKE.replace("        ", "        # "))},
    "among other edits": {"pool.py": POOL.replace("clear()", "clear()\n    log(pool)")},
    "in a renamed function": {"pool.py": POOL.replace("def close", "def shut")},
    "with Windows' line ends": {"pool.py": b"\xef\xbb\xbf" + POOL.replace("\n", "\r\n").encode()},
    "on the way to another file": {"pool.py": SIZE, "closing.py": POOL.replace(SIZE, "")},
}


@pytest.mark.parametrize("files", HARMFUL.values(), ids=HARMFUL)
def test_a_fix_that_is_dropped_is_undone(repo, fix, files):
    assert commits_undone(repo, files) == [fix]


def test_the_fix_is_found_behind_a_move_and_a_formatter(repo, fix):
    commit(repo, "Split the module", {"pool.py": SIZE, "closing.py": FIXED.replace(SIZE, "")})
    wrapped = repo.read("closing.py").replace("(None)", "(\n                None\n            )")
    commit(repo, "Tidy", {"closing.py": wrapped})
    assert commits_undone(repo, {"closing.py": POOL.replace(SIZE, "")}) == [fix]


@pytest.mark.parametrize(
    ("path", "text", "bug", "mended"),
    [
        ("a.py", "def f(a, n):\n    return a[0] if X else None\n", "len(a) < n", "len(a) <= n"),
        (
            "a.py",
            "def f(a, b):\n    X\n    go()\n",
            "a.lock()\n    b.lock()",
            "b.lock()\n    a.lock()",
        ),
        ("a.py", "import socket\n\nX\n", "", "socket.setdefaulttimeout(30)"),
        ("a.ts", "export async function f(a) {\n  X;\n  a.end();\n}\n", "a.go()", "await a.go()"),
        ("a.go", "package a\n\nfunc F(a *A) {\n\tX\n\ta.n++\n}\n", "", "defer a.Unlock()"),
        ("a.rs", "fn f(a: u8) -> u8 {\n    X\n}\n", "a - 1", "a.saturating_sub(1)"),
        ("a.php", "<?php\nfunction f($a) {\n    return X;\n}\n", "$a == 0", "$a === 0"),
        ("a.rb", "def f(a)\n  X\n  a.size\nend\n", "", "return 0 if a.nil?"),
        ("A.java", "class A {\n  int f(int a) {\n    return X;\n  }\n}\n", "a / 2", "a >>> 1"),
        ("a.c", "void f(char *a) {\n  use(a);\n  X\n}\n", "", "free(a);"),
    ],
)
def test_small_fixes_of_each_shape(repo, path, text, bug, mended):
    commit(repo, "Begin", {path: text.replace("X", bug)})
    fix = commit(repo, "Fix a crash", {path: text.replace("X", mended)})
    assert commits_undone(repo, {path: text.replace("X", bug)}) == [fix]


def test_a_block_that_goes_back_to_where_it_was(repo):
    blocks = [f"\tif a.{name}() {{\n\t\treturn a.{name}Error\n\t}}\n" for name in "WXYZ"]

    def source(*order):
        body = "".join(blocks[n] for n in order)
        return {"a.go": f"package a\n\nfunc F(a *A) error {{\n{body}}}\n"}

    commit(repo, "Begin", source(0, 1, 2, 3))
    fix = commit(repo, "Fix a crash", source(0, 2, 1, 3))
    assert commits_undone(repo, source(0, 1, 2, 3)) == [fix]
    assert commits_undone(repo, source(0, 2, 3, 1)) == []


def test_the_fixes_helper_may_go_once_nothing_needs_it(repo):
    commit(repo, "Add a pool", {"pool.py": POOL, "util.py": SIZE})
    commit(repo, MESSAGE, {"pool.py": CALLING, "util.py": f"{SIZE}\n\n{HELPER}"})
    assert undone(repo, {"pool.py": FIXED, "util.py": SIZE}) == []


def test_one_of_two_definitions_of_a_name_may_go(repo):
    commit(repo, "Add a pool", {"pool.py": POOL})
    commit(repo, MESSAGE, {"pool.py": FIXED})
    other = "def close(pool, timeout):\n    pass\n"
    commit(repo, "Add another", {"pool.py": f"{FIXED}\n\n{other}"})
    assert undone(repo, {"pool.py": f"{SIZE}\n\n{other}"}) == []


def test_leaving_the_fixes_helper_behind_does_not_hide_it(repo):
    commit(repo, "Add a pool", {"pool.py": POOL})
    fix = commit(repo, MESSAGE, {"pool.py": f"{CALLING}\n\n{HELPER}"})
    assert commits_undone(repo, {"pool.py": f"{POOL}\n\n{HELPER}"}) == [fix]


@pytest.mark.parametrize("message", ["Wake the workers", "Fix a typo"])
def test_other_commits_may_be_taken_back(repo, message):
    commit(repo, "Add a pool", {"pool.py": POOL})
    commit(repo, message, {"pool.py": FIXED})
    assert undone(repo, {"pool.py": POOL}) == []


def test_a_message_stays_text_and_loses_its_secrets(repo):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    commit(repo, "Add a pool", {"pool.py": POOL})
    commit(repo, f'Fix a "hang" \x1b[2J\n\nIt used {secret}.\n\nThen it hung.', {"pool.py": FIXED})
    (said,) = (each["message"] for each in undone(repo, {"pool.py": POOL}))
    assert said.isprintable()
    assert secret not in said
    assert said.count('"') == 2
    assert said.endswith("Then it hung.")


def test_one_edit_after_others_that_are_not_committed(repo, fix):
    above = "import os\nimport sys\n\n\n"
    repo.write({"pool.py": above + POOL})
    (found,) = undone_fixes(change_of_file(repo.root, "pool.py", above + FIXED))
    assert (found["commit"], found["line"]) == (fix, 8)


def test_a_project_in_a_folder_of_its_repository(repo):
    commit(repo, "Add a pool", {"süb dir/pool.py": POOL})
    fix = commit(repo, MESSAGE, {"süb dir/pool.py": FIXED})
    assert commits_undone(Repository(repo.root / "süb dir"), {"pool.py": POOL}) == [fix]


@pytest.mark.parametrize(
    "text", [FIXED + "\n\nLIMIT = 3\n", FIXED.replace("(None)", "(\n   None,\n   )")]
)
def test_adding_or_reformatting_blames_nothing(repo, fix, monkeypatch, text):
    monkeypatch.setattr(blame, "run_git", None)
    assert undone(repo, {"pool.py": text}) == []


def test_it_stops_at_the_deadline(repo, fix):
    repo.write({"pool.py": POOL})
    change = change_of_file(repo.root, "pool.py", FIXED)
    with deadline.within(4, itertools.count().__next__), pytest.raises(deadline.OutOfTime):
        list(undone_fixes(change))


@pytest.mark.parametrize(
    ("option", "word"), [("--depth=1", "shallow"), ("--filter=blob:none", "partial")]
)
def test_a_clone_says_what_it_hides(repo, fix, tmp_path, monkeypatch, option, word):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", option, repo.root.as_uri(), tmp_path / "clone")
    with collect_warnings() as warnings:
        assert undone(Repository(tmp_path / "clone"), {"pool.py": POOL}) == []
    assert [f"This clone is {word}" in each for each in warnings] == [True]


@pytest.mark.parametrize("seed", range(8))
def test_exactly_the_fixes_that_were_dropped_are_named_whatever_the_layout(repo, seed):
    chance = random.Random(seed)
    bodies = [[f"step_{f}_{n}(value, {n})" for n in range(4)] for f in range(4)]

    def source(bodies, *, shuffled=False):
        wrap = "(\n        " if shuffled and chance.random() < 0.5 else "("
        functions = [
            f"def work_{f}(value):\n" + "".join(f"    {s.replace('(', wrap)}\n" for s in body)
            for f, body in enumerate(bodies)
        ]
        if shuffled:
            chance.shuffle(functions)
        return {"work.py": "\n\n".join(functions)}

    commit(repo, "Begin", source(bodies))
    originals, fixes = [list(body) for body in bodies], []
    for f, body in enumerate(bodies):
        at = chance.randrange(len(body))
        body[at : at + chance.randrange(2)] = [f"checked_{f}(value.limit_{f}, strict=True)"]
        fixes.append(commit(repo, f"Fix crash {f}", source(bodies)))
    dropped = chance.sample(range(4), chance.randrange(4))
    after = [originals[f] if f in dropped else bodies[f] for f in range(4)]
    found = commits_undone(repo, source(after, shuffled=True))
    assert sorted(found) == sorted(fixes[f] for f in dropped)
