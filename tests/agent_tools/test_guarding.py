"""What `guard` says to an agent after an edit and at the stop."""

import os
import time

import pytest

from stilltrue.agent_tools import shell
from stilltrue.agent_tools.conversation import Conversation
from stilltrue.agent_tools.graphs import graph_on_demand
from stilltrue.agent_tools.remark_lines import format_remarks
from stilltrue.guard.remark import KINDS, remark

SHOP = {
    "pyproject.toml": "[tool.pytest.ini_options]\n",
    "cart.py": "def total(tax):\n    return tax\n\n\ndef empty():\n    return 0\n",
    "app.py": "from cart import empty, total\n\ntotal(1)\ntotal(*more)\nempty()\n",
    "test_cart.py": "import cart\n\n\ndef test_total():\n    assert cart.total(*[1])\n",
}
NO_TEST = "No test has been run"


@pytest.fixture
def agent(repo, memory):
    repo.write(SHOP)
    repo.commit()

    def conversation():
        return Conversation("one", memory, graph_on_demand(repo.root))

    conversation().opening()
    return conversation


@pytest.fixture
def edit(repo, agent):
    def told(old, new, path="cart.py"):
        agent().before_edit(path)
        repo.edit(path, old, new)
        return agent().after_edit(path)

    return told


def test_broken_calls_are_named_once_and_the_others_are_counted(edit):
    told = edit("total(tax)", "total(tax, fee)")
    assert "\n- broken app.py:3: " in told
    assert "app.py:4" not in told
    assert "`total` has 2 other uses" in told
    assert edit("return tax", "return tax + fee") == ""


def test_a_new_signature_that_breaks_nothing_for_sure_only_counts_its_uses(edit):
    told = edit("total(tax)", "total(tax, fee=0)")
    assert told.startswith("`total` has 3 uses")
    assert edit("fee=0", "fee=0, tip=0") == ""


def test_the_edit_that_mends_a_syntax_error_is_judged_with_the_one_that_made_it(edit):
    assert edit("def empty():", "def empty(size:") == ""
    assert "- broken app.py:5: " in edit("(size:", "(size):")


def test_an_edit_is_not_blamed_for_earlier_changes(edit, repo):
    repo.edit("cart.py", "def empty", "def blank")
    assert edit("total(tax)", "total(\n    tax,\n)") == ""


def test_the_stop_repeats_only_what_is_still_broken(agent, edit):
    edit("total(tax)", "total(tax, fee)")
    edit("def empty", "def blank")
    edit("total(1)", "total(1, 2)", "app.py")
    said = agent().before_stop()
    assert "`empty`" in said
    assert "app.py:3" not in said
    assert agent().before_stop() == ""


def test_a_new_call_is_told_at_the_edit_and_not_at_the_stop(agent, edit, memory):
    memory.store(note := "`empty` hangs on Fridays.", file_path="cart.py")
    assert note in edit("total(1)", "total(empty())", "app.py")
    assert edit("total(*more)", "total(*more, empty())", "app.py") == ""
    agent().after_shell("pytest")
    assert agent().before_stop() == ""


def test_the_stop_gives_the_first_tests_unless_some_ran_since_the_change(agent, edit, repo):
    edit("return tax", "return 2 * tax")
    said = agent().before_stop()
    assert said.startswith(NO_TEST)
    assert "test_cart.py::test_total" in said.split("\n")[1]
    assert agent().before_stop() == agent().before_stop() == ""

    edit("2 *", "3 *")
    agent().after_shell(said.split("\n")[1])
    assert agent().before_stop() == ""

    agent().after_shell("pytest")
    repo.edit("cart.py", "3 *", "4 *")
    os.utime(repo.root / "cart.py", (time.time() + 1,) * 2)
    agent().after_shell("sed -i s/3/4/ cart.py")
    assert NO_TEST in agent().before_stop()


def test_comments_and_documents_need_no_tests(agent, edit, repo):
    edit("return tax", "return tax  # as it is")
    repo.write({"README.md": "A shop.\n"})
    assert agent().before_stop() == ""


def test_an_ignored_file_is_guarded_and_never_copied(agent, edit, repo, memory):
    repo.write({".gitignore": ".env\nlocal.py\n", ".env": "NAME=unusual\n"})
    repo.write({"local.py": "def port():\n    return 1\n"})
    memory.store(note := "`port` is fixed.", file_path="local.py")
    edit("NAME", "TITLE", ".env")
    assert note in edit("return 1", "return free()", "local.py")
    assert note in agent().before_stop()
    for folder, _, names in os.walk(os.environ["STILLTRUE_CACHE"]):
        assert all(b"=unusual" not in repo.root.joinpath(folder, it).read_bytes() for it in names)


def test_no_kind_and_no_broken_place_is_crowded_out():
    remarks = [remark(kind, f"f{n}.py", n, f"Why {n}.") for kind in KINDS for n in range(20)]
    text, shown = format_remarks(remarks)
    assert all(f"\n- {kind} " in f"\n{text}" for kind in KINDS)
    assert all(f"f{n}.py:{n}" in text.partition("- undoes")[0] for n in range(20))
    assert text.endswith(f"({len(remarks) - len(shown)} more; `stilltrue guard` lists them)")
    assert text.count("\n") < 12


@pytest.mark.parametrize(
    "command",
    [
        *("pytest -q", "uv run python -m pytest x", "cd web && npm run test:unit", "go test ./..."),
        *("./gradlew :app:testDebugUnitTest", "cargo nextest run", "bundle exec rspec", "tox"),
        *("bash -lc 'npx vitest run | tail'", "./run_tests.sh", "make check", "mvn verify"),
        "stilltrue tests --commands | sh",
    ],
)
def test_a_command_that_runs_tests(command):
    assert shell.parse(command).runs_tests


@pytest.mark.parametrize(
    "command",
    [
        *("cat tests/test_a.py", "git add tests", "pip install pytest", "test -f a", "make"),
        *("sed -i s/a/b/ test_a.py", "ruff check tests", "stilltrue tests", "python latest.py"),
    ],
)
def test_a_command_that_runs_no_tests(command):
    assert not shell.parse(command).runs_tests


def test_an_edit_of_a_constant_reaches_a_finding_and_one_of_a_callee_does_not(edit, repo, memory):
    repo.write({"limits.py": "TRIES = 3\n"})
    user = "from cart import total\nfrom limits import TRIES\n\ndef send():\n    total(TRIES)\n"
    repo.write({"net.py": user})
    repo.commit()
    memory.store("`send` gives up after `TRIES` = 3 tries.", file_path="net.py")
    assert edit("return tax", "return 2 * tax") == ""
    assert "- contradicts limits.py:1 " in edit("3", "5", "limits.py")
