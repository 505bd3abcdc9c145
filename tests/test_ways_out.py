"""What stilltrue quotes holds no secret, and no command for a CI runner."""

import json
import re

import pytest

from stilltrue.agent_tools import make_code_tools
from stilltrue.checkout import Checkout
from stilltrue.errors import PathError, collect_warnings, warn
from stilltrue.notes import cached_lint
from stilltrue.redaction import MARK, redact
from stilltrue.web.excerpts import excerpt
from tests.host_support import stilltrue

pytestmark = pytest.mark.filterwarnings("ignore::stilltrue.errors.StilltrueWarning")

TOKEN = "ghp_" + "FAKE0fake1FAKE2fake3FAKE4fake5FAKE67"
SOURCE = 'def connect():\n    password: Final[str] = "swordfish"\n    return login(password, 30)\n'
COMMAND = re.compile(r"^\s*::|##(?:vso)?\[", re.MULTILINE)


@pytest.mark.parametrize("before", range(0, 80, 20))
def test_lint_quotes_no_part_of_a_token_in_a_subject_or_statement(repo, before):
    repo.write({"AGENTS.md": f"- Run `tools/run.py` with {TOKEN}.\n", "tools/run.py": "a = 1"})
    repo.commit()
    repo.delete("tools/run.py")
    repo.git("commit", "--all", "--message", f"Drop{'.' * before} {TOKEN}")
    (alarm,) = cached_lint(repo.root)
    assert MARK in alarm["text"]
    assert "ghp_" not in json.dumps(alarm)


@pytest.mark.parametrize("old", ["swordfish", "30"])
def test_a_finding_shows_no_assigned_password(repo, memory, old):
    repo.write({"db.py": SOURCE})
    repo.commit()
    memory.store("`connect` passes its `password` and 30 to `login`.", file_path="db.py")
    repo.edit("db.py", old, "swordfishes" if old == "swordfish" else "60")
    (finding,) = memory.list_all()
    assert finding["status"] == "stale"
    assert MARK in finding["evidence"] + finding["diff"]
    assert "swordfish" not in json.dumps(finding)


def test_the_page_and_the_code_tools_show_no_assigned_password(repo):
    repo.write({"db.py": SOURCE})
    tools = make_code_tools(repo.root)
    place = {"path": "db.py", "symbol": "connect", "line": 1, "end_line": 3}
    for shown in (
        str(excerpt(Checkout(repo.root), place).lines),
        tools.get("read_file").execute_sync({"path": "db.py"}).output,
        tools.get("search_code").execute_sync({"text": "Final"}).output,
    ):
        assert MARK in shown
        assert "swordfish" not in shown
    assert "db.py" not in tools.get("search_code").execute_sync({"text": "swordf"}).output


@pytest.mark.parametrize("code", ['char password[32] = "§";', 'Password { get; set; } = "§";'])
def test_a_declaration_that_a_finding_quotes_is_redacted(code):
    assert redact(code.replace("§", "swordfish")) == code.replace("§", MARK)


@pytest.mark.parametrize("line_break", ["\n", "\r", "\r\n", "\u2028"])
def test_a_warning_is_one_line(line_break):
    with collect_warnings() as warnings:
        warn(f"a{line_break}::error::b")
    assert warnings == ["a\\n::error::b"]


@pytest.mark.parametrize("text", ["a\n::error::b", "a\n  ::error::b", "a ##[error]b", "##vso[a]b"])
def test_no_output_gives_a_runner_a_command(repo, text):
    header = f"---\nfile: a.py\nsymbols: [{json.dumps(text)}]\n---\n"
    repo.write({"a.py": "a = 1", ".stilltrue/findings/a.md": f"{header}A note.\n"})
    repo.write({".stilltrue/findings/b.md": f"---\nfile: a.py\n---\n{text}\n"})
    for arguments in (["list"], ["list", "--json"], ["lint", text]):
        done = stilltrue(repo.root, *arguments)
        assert re.search(r"(?:::|\])b", done.stdout + done.stderr)
        assert not COMMAND.search(done.stdout + done.stderr)
        if "--json" in arguments:
            assert text in [finding["content"] for finding in json.loads(done.stdout)]


def test_warnings_and_errors_are_redacted():
    with collect_warnings() as warnings:
        warn(f"git said: {TOKEN}")
    assert [*warnings, str(PathError(f"git said: {TOKEN}"))] == [f"git said: {MARK}"] * 2
