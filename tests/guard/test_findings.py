"""The remarks on findings and instructions: `touches`, `contradicts`, `calls` and `instruction`."""

import pytest

from stilltrue import CodebaseMemory
from stilltrue.guard import guard

URLS = """
    LIMIT = 30


    def log_url(url):
        url = url.strip()
        return url.split("@")[-1]


    def show_url(url):
        return url.split("@")[-1]


    def expand(pattern):
        return pattern[:LIMIT]
"""
IN_STEP = "`log_url` and `show_url` both strip credentials, and must stay in step."
HANGS = "`expand` loops forever on an unclosed brace."
APP = "from urls import expand\n\n\ndef first(a):\n    return expand(a)\n"


@pytest.fixture
def said(repo, memory):
    repo.write({"urls.py": URLS, "app.py": APP})
    repo.commit()

    def remarks(since=None):
        return guard(repo.root, since=since, memory=memory)

    return remarks


def places(remarks):
    return [(each["kind"], each["path"], each["line"]) for each in remarks]


def line_of(repo, path, text):
    return next(n for n, line in enumerate(repo.read(path).split("\n"), 1) if text in line)


@pytest.mark.parametrize("was_stale", [False, True])
def test_a_change_to_one_of_two_places_names_the_other(repo, memory, said, was_stale):
    id = memory.store(IN_STEP, file_path="urls.py")
    if was_stale:
        repo.edit("urls.py", "def show_url(url):\n", "def show_url(url):\n    url = str(url)\n")
        repo.commit()
    assert said() == []
    repo.edit("urls.py", 'strip()\n    return url.split("@")[-1]', "strip()\n    return url")
    [only] = said()
    assert places([only]) == [("touches", "urls.py", line_of(repo, "urls.py", "strip()") + 1)]
    assert only["finding"] == id
    assert "log_url changed. It also rests on `show_url` (urls.py:" in only["message"]
    assert only["message"].endswith(f"> {IN_STEP}")
    repo.commit()
    assert said() == []
    assert said("HEAD~1") == [only]
    memory.confirm(id)
    assert said("HEAD~1") == []


@pytest.mark.parametrize("was_stale", [False, True])
@pytest.mark.parametrize("way", ["comment", "neighbour", "move"])
def test_a_change_that_leaves_the_code_alone_is_no_touch(repo, memory, said, was_stale, way):
    memory.store("`log_url` strips credentials.", file_path="urls.py")
    if was_stale:
        repo.edit("urls.py", "url.strip()", "url.lower()")
        repo.commit()
    if way == "move":
        repo.move("urls.py", "links.py")
    elif way == "comment":
        repo.edit("urls.py", "    url = url", "    # tidy\n    url  =  url")
    else:
        repo.edit("urls.py", "pattern[:LIMIT]", "pattern")
    assert [each for each in said() if each["finding"]] == []


def test_a_stale_finding_is_contradicted_by_a_value_in_another_file(repo, memory, said):
    repo.write({"limits.py": "TRIES = 3\n"})
    repo.write({"net.py": "from limits import TRIES\n\n\ndef send():\n    return go(TRIES)\n"})
    repo.commit()
    memory.store("`send` gives up after `TRIES` = 3 tries.", file_path="net.py")
    repo.edit("net.py", "    return", "    log()\n    return")
    repo.commit()
    repo.edit("limits.py", "3", "5")
    assert places(said()) == [("contradicts", "limits.py", 1)]
    assert len(memory.outdated_since("HEAD")) == 1
    repo.commit()
    repo.edit("net.py", "log()", "trace()")
    [only] = said()
    assert (only["kind"], "already contradicted" in only["message"]) == ("touches", True)
    assert memory.outdated_since("HEAD") == []


@pytest.mark.parametrize(
    ("text", "call", "kind"),
    [
        ("`show_url` never calls `expand`, so it cannot hang.", "expand(url)", "contradicts"),
        ("`show_url` does not call `expand()`.", "expand(url)", "contradicts"),
        ("`show_url` never calls `expand`.", "url.expand()", "touches"),
        ("`show_url` never calls `expand` twice.", "expand(url)", "touches"),
        ("If it is empty, `show_url` never calls `expand`.", "expand(url)", "touches"),
    ],
)
def test_a_call_that_a_finding_denies_by_name(repo, memory, said, text, call, kind):
    memory.store(text, file_path="urls.py")
    repo.edit("urls.py", "show_url(url):\n    return url", f"show_url(url):\n    return {call}")
    assert [each["kind"] for each in said()] == [kind]


def test_a_change_to_a_callee_is_remarked_on_where_it_was_made(repo, memory, said):
    memory.store("`first` returns at once.", file_path="app.py")
    repo.edit("urls.py", "pattern[:LIMIT]", "pattern[:LIMIT] * 2")
    assert places(said()) == [("touches", "urls.py", line_of(repo, "urls.py", "* 2"))]


def test_deleted_code_is_remarked_on_once(repo, memory, said):
    id = memory.store("`show_url` strips credentials.", file_path="urls.py")
    repo.edit("urls.py", 'def show_url(url):\n    return url.split("@")[-1]\n', "")
    assert [each["finding"] for each in said()] == [id]
    repo.commit()
    repo.edit("urls.py", "30", "31")
    assert said() == []


@pytest.mark.parametrize("way", ["share", "export_file"])
def test_a_branch_that_adds_a_contradicted_finding(repo, memory, said, tmp_path, way):
    id = memory.store("`LIMIT` is 30.", file_path="urls.py")
    repo.edit("urls.py", "30", "50")
    repo.commit()
    repo.git("switch", "--create", "feature")
    assert said("main") == []
    memory.share([id]) if way == "share" else memory.export_file()
    repo.commit()
    with CodebaseMemory(root=repo.root, database=tmp_path / "ci.db") as in_ci:
        [only] = guard(repo.root, since="main", memory=in_ci)
        assert (only["kind"], only["path"], only["finding"]) == ("contradicts", "urls.py", id)
        assert [each["id"] for each in in_ci.outdated_since("main")] == [id]
        assert guard(repo.root, memory=in_ci) == []


@pytest.mark.parametrize(
    "source",
    [
        "from urls import expand\n\n\ndef second(b):\n    return expand(b)\n",
        "from urls import expand as grow\n\n\ndef second(b):\n    return grow(b)\n",
        "import urls\n\n\ndef second(b):\n    return urls.expand(b)\n",
    ],
)
def test_a_new_call_brings_warnings_first_even_stale_ones(repo, memory, said, source):
    warning = memory.store(HANGS, file_path="urls.py")
    description = memory.store("`expand` returns a string.", file_path="urls.py")
    memory.store("`log_url` strips credentials.", file_path="urls.py")
    repo.edit("urls.py", "pattern[:LIMIT]", "pattern.strip()[:LIMIT]")
    repo.commit()
    repo.write({"new.py": source})
    assert places(said()) == [("calls", "new.py", 5)] * 2
    assert [each["finding"] for each in said()] == [warning, description]


@pytest.mark.parametrize(
    "files",
    [
        {"app.py": APP.replace("expand(a)", "expand(\n        a + a\n    )")},
        {"app.py": APP.replace("first", "renamed")},
        {"app.py": "", "moved.py": "import os\n" + APP},
        {"new.py": "def expand(a):\n    return a\n\n\nexpand(1)\n"},
        {"new.py": "from urls import expand  # expand(1)\n"},
    ],
    ids=["reworded", "renamed", "moved", "namesake", "import"],
)
def test_what_is_no_new_call(repo, memory, said, files):
    memory.store(HANGS, file_path="urls.py")
    repo.write(files)
    assert said() == []


def test_a_contradicted_finding_is_not_brought_to_a_new_use(repo, memory, said):
    memory.store("`LIMIT` is 30.", file_path="urls.py")
    repo.write({"new.py": "from urls import LIMIT\n\nprint(LIMIT)\n"})
    assert places(said()) == [("calls", "new.py", 3)]
    repo.edit("urls.py", "30", "50")
    assert [each["kind"] for each in said()] == ["contradicts"]


@pytest.mark.parametrize(
    ("library", "user"),
    [
        (
            ("glob.ts", "export class Glob {\n  expand(p: string) { return p }\n}\n"),
            ("a.ts", "import { Glob } from './glob'\nfunction f(g: Glob) { g.expand('') }\n"),
        ),
        (
            ("glob.go", "package p\ntype Glob struct{}\nfunc (g Glob) expand() {}\n"),
            ("a.go", "package p\nfunc f(g Glob) { g.expand() }\n"),
        ),
        (
            ("Glob.java", "class Glob {\n  void expand() {}\n}\n"),
            ("A.java", "class A {\n  void f(Glob g) { g.expand(); }\n}\n"),
        ),
        (
            ("glob.py", "class Glob:\n    def expand(self):\n        pass\n"),
            ("a.py", "def f(g):\n    g.expand()\n"),
        ),
    ],
)
def test_a_new_call_to_a_method(repo, memory, library, user):
    repo.write(dict([library]))
    repo.commit()
    memory.store("`Glob.expand` hangs.", file_path=library[0])
    repo.write(dict([user]))
    assert places(guard(repo.root, memory=memory)) == [("calls", user[0], 2)]


def test_only_the_statements_that_this_change_outdates(repo, said):
    rules = "- Print with `show_url`.\n- Start at `tools/run.py`.\n- See `tools/other.py`.\n"
    repo.write({"AGENTS.md": rules, "tools/run.py": "", "tools/other.py": "", "tools/x.py": ""})
    repo.commit()
    repo.delete("tools/other.py")
    repo.commit()
    repo.edit("urls.py", "show_url", "display")
    repo.delete("tools/run.py")
    assert places(said()) == [("instruction", "AGENTS.md", 1), ("instruction", "AGENTS.md", 2)]
