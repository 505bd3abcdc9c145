"""Seeded histories, in which what became of each fix is known."""

import random

import pytest

from stilltrue import History

FATES = {
    "kept": "stands",
    "reformatted": "stands",
    "moved": "stands",
    "renamed": "stands",
    "reapplied": "stands",
    "halved": "partly",
    "rewritten": "gone",
    "deleted": "gone",
    "reverted": "reverted",
    "undone": "reverted",
}


def function(name, lines):
    return "".join(
        [f"def {name}(job):\n", *(f"    {line}\n" for line in lines), "    return job\n"]
    )


def calls(chance, count):
    return [
        f"job.step_{chance.randrange(10**6)}('{chance.random():.6f}', job)" for _ in range(count)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_standing_follows_what_later_commits_did(repo, commit, seed):  # noqa: C901
    chance = random.Random(seed)
    fates = chance.sample(sorted(FATES), len(FATES))
    before = {fate: calls(chance, chance.randint(2, 5)) for fate in fates}
    commit("Start", {f"{fate}.py": function(fate, before[fate]) for fate in fates})
    fixes, added = {}, {fate: calls(chance, chance.choice([2, 4, 6])) for fate in fates}
    after = {fate: before[fate][chance.randint(0, 1) :] + added[fate] for fate in fates}
    for fate in fates:
        fixes[fate] = commit(f"Fix the {fate} job", {f"{fate}.py": function(fate, after[fate])})
    homes = {fate: f"{fate}.py" for fate in fates}
    for fate in chance.sample(fates, len(fates)):
        path, lines = f"{fate}.py", after[fate]
        if fate == "reformatted":
            text = (
                function(fate, lines).replace("('", '(\n        "').replace("', job", '",\n job,\n')
            )
            repo.write({path: text})
        elif fate == "moved":
            homes[fate] = "other.py"
            repo.write(
                {path: "import os\n" * 30, "other.py": "A = 1\n" * 90 + function(fate, lines)}
            )
        elif fate == "renamed":
            homes[fate] = "pkg/new name é.py"
            repo.move(path, homes[fate])
        elif fate in ("reverted", "reapplied"):
            repo.git("revert", "--no-edit", fixes[fate])
            if fate == "reapplied":
                repo.git("revert", "--no-edit", "HEAD")
        elif fate == "undone":
            repo.write({path: function(fate, before[fate])})
        elif fate == "halved":
            repo.write({path: function(fate, lines[: -len(added[fate]) // 2])})
        elif fate == "rewritten":
            repo.write({path: function(fate, calls(chance, 4))})
        elif fate == "deleted":
            repo.delete(path)
        commit("Carry on")

    found = {each["commit"]: each for each in History(repo.root).search("job", top_k=50)}

    assert {fate: found[fixes[fate]]["standing"] for fate in fates} == FATES
    for fate in fates:
        places = found[fixes[fate]]["places"]
        assert bool(places) == (FATES[fate] in ("stands", "partly"))
        for place in places:
            assert (place["path"], place["symbol"]) == (homes[fate], fate)
            line = repo.read(place["path"]).split("\n")[place["line"] - 1]
            assert added[fate][0].partition("(")[0] in line


@pytest.mark.parametrize(
    ("old", "new", "later", "standing"),
    [
        ("limit = read(10)", "limit = read(30)", "limit = read(300)", "gone"),
        ("limit = read(size) + 1", "limit = read(size)", "limit = read(size) + 1", "reverted"),
        (
            "open(host, port, wait=10)",
            "open(host, port, wait=30)",
            "open(host, port, wait=9)",
            "gone",
        ),
        ("open(host, port)", "open(host, port, wait=30)", "open(server, port, wait=30)", "stands"),
        ("close(the_socket)", "", "", "stands"),
        ("go(a_socket)\ngo(a_socket)", "go(a_socket)", "go(a_socket)", "stands"),
        ("close(the_socket)", "", "close(the_socket)", "reverted"),
    ],
)
def test_small_edits(repo, commit, old, new, later, standing):
    ids = [
        commit(message, {"a.py": f"import os\n{line}\n"})
        for message, line in (("Start", old), ("Fix the overflow", new), ("Carry on", later))
    ]
    best = History(repo.root).search("overflow")[0]
    assert (best["commit"], best["standing"]) == (ids[1], standing)


GUARD = "if not field.is_valid():\n    field.assign(create(field.kind()))"
CONNECT = "connect(host, port, timeout=30, verify=True)"


@pytest.mark.parametrize(
    ("old", "new", "later", "standing"),
    [
        pytest.param("", GUARD, GUARD.replace("field", "value"), "stands", id="renamed"),
        pytest.param(
            "", "'server_hostname',  # str", "server_hostname: str | None", "stands", id="typed"
        ),
        pytest.param(
            "",
            "if status == 303 or (status <= 302 and has_body):",
            "if (\n    status == 303\n    or (status <= 302 and has_body and not strict)\n):",
            "stands",
            id="wrapped, with another condition",
        ),
        pytest.param(
            "if kind := guess_from_name(uri):",
            "if is_text(uri) and (kind := guess_from_name(uri)):",
            "if is_text(uri) and (kind := Types.lookup(uri)):",
            "stands",
            id="only the rest of the line was changed",
        ),
        pytest.param("", CONNECT, CONNECT.replace("30", "60"), "gone", id="another number"),
        pytest.param("", CONNECT, CONNECT.replace("True", "False"), "gone", id="the opposite"),
        pytest.param(
            "",
            "cache.store(request, response)",
            "log(response, request)\nstore = open_file(cache)",
            "gone",
            id="the same words in other code",
        ),
        pytest.param(
            "",
            "check_the_first(job)\nreport_progress(job)\nwait_for_a_slot(job)",
            "check_the_first(job)\nreport_progress(job)",
            "partly",
            id="a third was deleted",
        ),
    ],
)
def test_lines_that_were_edited_since(repo, commit, old, new, later, standing):
    for message, lines in (("Start", old), ("Fix the overflow", new), ("Carry on", later)):
        commit(message, {"a.py": f"import os\n{lines}\n"})
    assert History(repo.root).search("overflow")[0]["standing"] == standing


def test_a_line_is_found_among_many_like_it_after_a_move_and_an_edit(repo, commit):
    others = "".join(f"register_handler(application, step_{n})\n" for n in range(40))
    commit("Start", {"a.py": others})
    commit("Fix the overflow", {"a.py": f"{others}register_handler(application, cap)\n"})
    commit("Split", {"a.py": "", "b.py": f"{others}register_handler(application, cap, first)\n"})
    best = History(repo.root).search("overflow")[0]
    assert best["standing"] == "stands"
    assert [(each["path"], each["line"]) for each in best["places"]] == [("b.py", 41)]


def test_a_few_edited_lines_tell_for_a_long_change(repo, commit):
    lines = [f"job.step_{n}(source_{n}, target_{n})\n" for n in range(60)]
    commit("Fix the overflow", {"a.py": "".join(lines)})
    history = History(repo.root)
    for count, standing in (60, "stands"), (27, "partly"), (6, "gone"):
        repo.write({"a.py": "".join(lines[:count]).replace(")", ", strict)")})
        assert history.search("overflow")[0]["standing"] == standing


def test_the_work_tree_counts_before_it_is_committed(repo, commit):
    commit("Start", {"a.py": "import os\n"})
    commit("Fix the overflow", {"a.py": "import os\nLIMIT = os.cpu_count()\n"})
    history = History(repo.root)
    repo.write({"a.py": "import os\n"})
    assert history.search("overflow")[0]["standing"] == "gone"
    repo.write({"b.py": b"\xef\xbb\xbfLIMIT = os.cpu_count()\r\n"})
    assert history.search("overflow")[0]["places"] == [
        {"path": "b.py", "symbol": "LIMIT", "line": 1}
    ]


@pytest.mark.parametrize(
    ("now", "standing"),
    [
        ("    if job.attempts > most:\n        give_up(job)\n", "stands"),
        ("    # A job that can never work would hold its worker for ever.\n", "gone"),
        ("    if job.size > 1:\n        split(job)\n", "gone"),
    ],
)
def test_a_change_is_its_code_and_not_its_comments(repo, commit, now, standing):
    commit("Start", {"job.py": "def run(job):\n    job()\n"})
    lines = "    # A job that can never work would hold its worker for ever.\n"
    lines += "    if job.attempts > most:\n        give_up(job)\n"
    commit("Fix a hang", {"job.py": f"def run(job):\n{lines}    job()\n"})
    commit("Go on", {"job.py": f"def run(job):\n{now}    job()\n"})
    assert History(repo.root).search("hang", 1)[0]["standing"] == standing


def test_code_that_is_moved_between_two_questions_is_found(repo, commit):
    code = "def run(job):\n    job.give_up_after(attempts=3)\n"
    commit("Fix a hang", {"job.py": f"{code}    job.report_progress(every=10)\n"})
    commit("Be quiet", {"job.py": code})
    history = History(repo.root)
    assert history.search("hang", 1)[0]["places"][0]["path"] == "job.py"
    (repo.root / "job.py").rename(repo.root / "worker.py")
    assert history.search("hang", 1)[0]["places"][0]["path"] == "worker.py"


def test_a_line_that_the_file_has_twice_is_placed_by_the_lines_beside_it(repo, commit):
    write = function("write", ["send_header(job)", "job.sent += len(job.body)"])
    commit("Start", {"out.py": write + function("flush", ["job.socket.flush_all()"])})
    fixed = function("flush", ["send_header(job)", "job.socket.flush_all()"])
    commit("Fix the lost status", {"out.py": write + "\n" * 4 + fixed})
    (found,) = History(repo.root).search("lost status", top_k=1)
    assert found["places"] == [{"path": "out.py", "symbol": "flush", "line": 10}]


def test_a_question_on_a_definition_finds_a_commit_whose_line_was_edited_since(repo, commit):
    def version(message, *lines):
        commit(message, {"tags.py": function("add", [*lines, "job.store(job.name)"])})

    version("Start")
    version("Limit the attributes", "if job.attribute_count > MOST_ATTRIBUTES: return None")
    version("Use a reader", "if job.reader.attribute_count > MOST_ATTRIBUTES: return None")
    found = History(repo.root).of("tags.py", "add", query="why is there a limit?", top_k=1)
    assert [each["subject"] for each in found] == ["Limit the attributes"]
