import json
import re

import pytest

from stilltrue import deadline
from stilltrue.integrations.claude_memory import memory_file
from stilltrue.notes import cached_lint
from tests.host_support import stilltrue


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    monkeypatch.delenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY", raising=False)
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    return tmp_path / "claude"


def test_the_opening_hook_checks_the_memory_that_a_session_loads(repo, home):
    repo.write({"src/a.py": "A = 1\n"})
    repo.commit()
    file = home / "projects" / re.sub(r"[\W_]", "-", str(repo.root)) / "memory/MEMORY.md"
    file.parent.mkdir(parents=True)
    file.write_text("- Start in `src/a.py`.\n")
    repo.delete("src/a.py")

    def told(name, **fields):
        event = {"session_id": "s", "cwd": str(repo.root), "hook_event_name": name, **fields}
        return stilltrue(repo.root, "hook", stdin=json.dumps(event)).stdout

    assert "MEMORY.md:1 stale: `src/a.py` was removed" in told("SessionStart")
    assert "MEMORY.md" not in told("SubagentStart", agent_id="a")


def test_worktrees_share_a_memory_which_only_the_users_own_settings_move(repo, home, tmp_path):
    repo.write({".claude/settings.json": json.dumps({"autoMemoryDirectory": str(tmp_path)})})
    repo.commit()
    repo.git("worktree", "add", tmp_path / "other")
    assert memory_file(tmp_path / "other") == memory_file(repo.root)
    assert memory_file(repo.root).is_relative_to(home)
    repo.write({".claude/settings.local.json": json.dumps({"autoMemoryDirectory": str(tmp_path)})})
    assert memory_file(repo.root) == tmp_path / "MEMORY.md"
    repo.write({".claude/settings.json": '{"autoMemoryEnabled": false}'})
    assert memory_file(repo.root) is None


def test_init_leaves_the_answer_for_the_first_hook(repo, home):
    repo.write({"src/a.py": "A = 1\n", "AGENTS.md": "`src/a.py`"})
    repo.commit()
    repo.delete("src/a.py")
    assert stilltrue(repo.root, "init").returncode == 0
    with deadline.within(0):
        assert len(cached_lint(repo.root)) == 1
