"""Hooks that run out of time. No test is timed: each look at the deadline takes one second."""

import asyncio
import sqlite3
from contextlib import closing
from itertools import count

import pytest

from stilltrue import CodebaseMemory, ImportGraph, deadline
from stilltrue.agent_tools import hook_runs
from stilltrue.agent_tools.conversation import Conversation
from stilltrue.agent_tools.graphs import graph_on_demand
from stilltrue.checkout import Checkout
from stilltrue.checkout.git import run_git
from stilltrue.integrations import claude_sdk_hooks
from stilltrue.integrations.gemini_hooks import GeminiEvent
from stilltrue.symbols.cache import SymbolCache
from stilltrue.symbols.index import SymbolIndex

NOTE = "`total` rounds down."
CART = "def total(items):\n    return sum(items)\n"
NO_TIME = "There was no time to"
USERS = 12


def looks(number):
    return deadline.within(number, count().__next__)


@pytest.fixture
def trusted_stamps(monkeypatch):
    """Without this, caches keep nothing of a file that was written a moment ago."""
    monkeypatch.setattr("stilltrue.checkout.files._TIMESTAMP_STEP_NS", 0)


@pytest.fixture
def agent(repo, memory):
    users = {f"user_{n}.py": "from cart import total\n\ntotal([])\n" for n in range(USERS)}
    repo.write(users | {"cart.py": CART, "AGENTS.md": "Run `run.py`.\n", "run.py": ""})
    repo.commit()
    memory.store(NOTE, file_path="cart.py")

    def conversation(session="one", **options):
        return Conversation(session, memory, graph_on_demand(repo.root), **options)

    return conversation


def test_what_a_read_did_not_reach_is_said_and_comes_with_the_next(agent):
    with looks(0):
        assert agent().after_read("cart.py") == f"{NO_TIME} check the findings on cart.py."
    assert NOTE in agent().after_read("cart.py")
    assert agent().after_read("cart.py") == ""


def test_a_briefing_without_its_importers_keeps_its_findings(agent):
    with looks(20):
        first = agent().after_read("cart.py")
    assert NOTE in first
    assert "Imported by" not in first
    assert first.endswith(f"{NO_TIME} find importers and tests.")
    second = agent().after_read("cart.py")
    assert "Imported by: user_0.py" in second
    assert NOTE not in second


def test_a_file_is_not_done_with_while_some_findings_are_unreached(agent, memory):
    with deadline.within(60):
        conversation = agent()
        deadline.note_unreached("take in 1 finding")
        assert conversation.after_read("cart.py").endswith(f"{NO_TIME} take in 1 finding.")
    memory.store("`total` takes no generator.", file_path="cart.py")
    assert "takes no generator" in agent().after_read("cart.py")


def test_an_opening_with_no_time_to_lint_says_so_and_subagents_do_not_wait(agent, repo):
    repo.delete("run.py")
    with looks(0):
        opening = agent().opening()
    assert "Findings stored: 1" in opening
    assert f"{NO_TIME} check the project's instructions" in opening
    with deadline.within(60):
        assert NO_TIME in agent(subagent="a").opening()
        assert "AGENTS.md:1 stale" in agent("two").opening()


def test_wherever_a_stop_is_cut_short_it_says_so_once(agent, repo):
    sessions = [*range(0, 64, 8), 4000]
    for number in sessions:
        agent(str(number)).after_shell("./fix")
    repo.edit("cart.py", "sum", "max")
    answers = []
    for number in sessions:
        with looks(number):
            answers.append(agent(str(number)).before_stop())
            assert agent(str(number)).before_stop() == ""
    assert all(NOTE in answer or NO_TIME in answer for answer in answers)
    assert any("check 1 of 1 findings" in answer for answer in answers)
    assert NOTE in answers[-1]


@pytest.mark.parametrize(("cut_short", "is_retried"), [(1, True), (2, False)])
def test_a_stop_that_was_cut_short_is_tried_once_more(agent, repo, cut_short, is_retried):
    agent().after_shell("./fix")
    repo.edit("cart.py", "sum", "max")
    for _ in range(cut_short):
        with looks(0):
            assert NO_TIME in agent().before_stop()
        assert agent().before_stop() == ""
    assert (NOTE in agent().before_stop()) == is_retried
    assert agent().before_stop() == agent().before_stop() == ""


def test_wherever_an_edit_hook_is_cut_short_it_is_whole_or_says_so(agent, repo):
    repo.edit("cart.py", "(items):", "(items, tax):")
    answers = []
    for number in [*range(0, 300, 12), 4000]:
        with looks(number):
            answers.append(agent(str(number)).after_edit("cart.py"))
    for answer in answers:
        is_whole = NOTE in answer and answer.count("user_") == USERS
        assert is_whole or NO_TIME in answer, answer
    assert NO_TIME in answers[0]
    assert NO_TIME not in answers[-1]


def test_an_edit_is_not_blamed_for_an_earlier_change_when_time_was_short(agent, repo):
    repo.edit("cart.py", "sum", "max")
    with looks(0):
        agent().before_edit("cart.py")
    assert agent().after_edit("cart.py") == ""


def test_a_search_that_fails_is_named_once_and_the_others_go_on(agent, repo, monkeypatch):
    monkeypatch.setattr("stilltrue.guard.engine.new_uses", lambda *_: 1 / 0)
    repo.edit("cart.py", "sum", "max")
    answer = agent().after_edit("cart.py")
    assert NOTE in answer
    assert answer.endswith("new calls to code with findings: division by zero")
    assert agent().after_edit("cart.py") == ""


def test_a_search_that_was_cut_short_is_not_kept_as_the_answer(agent, repo):
    graph = ImportGraph.from_directory(repo.root)
    with looks(20), pytest.raises(deadline.OutOfTime):
        graph.users("cart.py", "total")
    assert len(graph.users("cart.py", "total")) == USERS


def finished_in_steps(work):
    """Repeat work with too little time, and return its result and how many tries it took."""
    for tries in range(1, 40):
        with looks(8), deadline.attempt("finish"):
            return work(), tries
    pytest.fail("Its work is not kept.")


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("m{}.py", "import m{previous}\n"),
        ("p/M{}.java", "package p;\nclass M{number} extends M{previous} {{}}\n"),
    ],
)
def test_a_graph_too_large_for_one_hook_is_built_by_several(repo, trusted_stamps, name, source):
    files = {name.format(n): source.format(number=n, previous=(n - 1) % 20) for n in range(20)}
    repo.write(files)
    graph, tries = finished_in_steps(lambda: ImportGraph.from_directory(repo.root))
    whole = ImportGraph().build_from_files(files)
    assert tries > 1
    assert all(graph.edges(path) == whole.edges(path) != [] for path in files)


def test_the_catalogue_of_names_is_built_by_several_hooks(repo, trusted_stamps):
    repo.write({f"m{n}.py": CART for n in range(20)})

    def declaring():
        catalogue = SymbolIndex(SymbolCache(Checkout(repo.root))).catalogue
        return catalogue.declaring("python", "total")

    files, tries = finished_in_steps(declaring)
    assert (len(files), tries > 1) == (20, True)


def test_a_large_shared_folder_is_read_by_several_hooks(repo, memory, tmp_path, monkeypatch):
    monkeypatch.setattr("stilltrue.codebase_memory.shared.loading._FILES_BETWEEN_LOOKS", 1)
    memory.store_many({"content": f"Release {n} is cut on a Friday."} for n in range(20))
    memory.share()
    monkeypatch.setenv("STILLTRUE_CACHE", str(tmp_path / "their cache"))
    with CodebaseMemory(root=repo.root, database=tmp_path / "theirs.db") as theirs:
        found, tries = finished_in_steps(lambda: theirs.survey().count())
    assert (found, tries > 1) == (20, True)


def test_git_is_ended_at_the_deadline(repo, monkeypatch):
    monkeypatch.setattr(deadline, "_GRACE_SECONDS", 0)
    with looks(0), pytest.raises(deadline.OutOfTime):
        run_git(repo.root, "status")


def test_a_locked_database_is_not_waited_for_past_the_deadline(memory, monkeypatch):
    monkeypatch.setattr(deadline, "_GRACE_SECONDS", 0)
    with closing(sqlite3.connect(memory.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        with looks(0), pytest.raises(deadline.OutOfTime):
            memory.store("Releases are cut on Fridays.")
    assert memory.store("Releases are cut on Fridays.")


def test_every_kind_of_host_sets_the_deadline(agent, repo, memory, monkeypatch):
    monkeypatch.setattr(hook_runs, "HOOK_SECONDS", 0)
    event = {"cwd": str(repo.root), "tool_input": {"file_path": "cart.py"}, "prompt": "@cart.py"}
    hooks = claude_sdk_hooks.SdkHooks(memory, None)
    gemini = GeminiEvent(event | {"hook_event_name": "AfterTool", "tool_name": "read_file"})
    sdk = dict(hooks.matchers())["UserPromptSubmit"]
    answers = [
        hooks.respond(event | {"hook_event_name": "PostToolUse", "tool_name": "Read"}),
        gemini.respond(repo.root, memory.database, None),
        asyncio.run(sdk.hooks[0](event | {"hook_event_name": "UserPromptSubmit"})),
    ]
    for answer in answers:
        assert "check the findings on cart.py" in answer["hookSpecificOutput"]["additionalContext"]
