import os
import time

import pytest

from stilltrue.notes import cached_lint, lint
from stilltrue.notes.fixing import apply_fixes
from stilltrue.notes.linter import run_linter


@pytest.fixture
def memory(project, tmp_path):
    """A host's memory, saved before a path was moved and a function removed."""
    project.save({"src/a.py": "A = 1\n", "b.py": "def load_all(): ...\n", "topic.md": "t"})
    file = tmp_path / "memory" / "MEMORY.md"
    file.parent.mkdir()
    root = project.root.as_posix()
    file.write_text(f"- `src/a.py`\n- `load_all`\n- [More](topic.md)\n- `{root}/src/a.py`\n")
    file.with_name("topic.md").touch()
    project.git("mv", "src", "lib")
    project.git("rm", "b.py", "topic.md")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 100} +0000")
        project.save()
    return file


def test_a_file_outside_is_judged_against_the_project(project, memory):
    for name in (memory, memory.parent, "../memory/MEMORY.md"):
        alarms = lint(project.root, [name])
        assert [(it["line"], it["status"]) for it in alarms] == [(n, "stale") for n in (1, 2, 4)]
        assert {it["file"] for it in alarms} == {memory.resolve().as_posix()}


def test_saving_it_again_hides_nothing(project, memory):
    os.utime(memory, (time.time() + 200,) * 2)
    assert len(project.alarms(memory)) == 3


def test_its_cached_answer_follows_an_edit(project, memory):
    assert len(cached_lint(project.root, str(memory))) == 3
    assert cached_lint(project.root) == []
    memory.write_text("Nothing.")
    assert cached_lint(project.root, str(memory)) == []


def test_fixing_it_keeps_its_date_and_its_other_alarms(project, memory):
    before, saved = memory.read_text(), memory.stat().st_mtime_ns
    list(apply_fixes(run_linter(project.root, [memory])))
    assert memory.read_text() == before.replace("src/a.py", "lib/a.py")
    assert memory.stat().st_mtime_ns == saved
    assert project.alarms(memory) == [(2, "stale", "load_all")]


def test_a_link_out_of_the_project_is_still_not_followed(project, memory):
    (project.root / "AGENTS.md").symlink_to(memory)
    assert project.alarms() == []
