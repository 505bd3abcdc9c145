import subprocess
import sys

import pytest

from stilltrue import deadline
from stilltrue.checkout import files
from stilltrue.notes import cached_lint, lint
from stilltrue.notes.cached import lint_and_cache

HIT = """
import sys
from stilltrue.checkout import files
from stilltrue.notes import cached_lint
files._TIMESTAMP_STEP_NS = 0
print(len(cached_lint(sys.argv[1])), {"subprocess", "markdown_it"} & set(sys.modules))
"""


@pytest.fixture
def cached(project, monkeypatch):
    monkeypatch.setattr(files, "_TIMESTAMP_STEP_NS", 0)  # or new files are not trusted for 2 s
    text = "- `src/a.txt`\n- `src/b.txt`\n- `load_all`\n- React 18\n"
    code = {"c.py": "def load_all(): ...\n", "package.json": '{"react": "18"}'}
    project.save({"src/a.txt": "a", "src/b.txt": "b", "AGENTS.md": text, **code})
    project.delete("src/a.txt")
    assert len(cached_lint(project.root)) == 1
    return project


def test_a_hit_starts_no_process_and_loads_no_parser(cached):
    cached.write({"unrelated.py": ""})
    command = [sys.executable, "-c", HIT, cached.root]
    assert subprocess.check_output(command, text=True).strip() == "1 set()"


@pytest.mark.parametrize(
    "change",
    [
        lambda project: project.delete("src/b.txt"),
        lambda project: project.write({"src/a.txt": "a"}),
        lambda project: project.write({"c.py": ""}),
        lambda project: project.write({"package.json": '{"react": "19.0"}'}),
        lambda project: project.write({"AGENTS.md": ""}),
        lambda project: project.write({"CLAUDE.md": "`src/a.txt`"}),
        lambda project: project.write({".cursor/rules/a.mdc": "`src/a.txt`"}),
        lambda project: project.save(),
    ],
)
def test_a_change_that_alters_the_answer_is_noticed(cached, change):
    before = cached_lint(cached.root)
    change(cached)
    assert cached_lint(cached.root) == lint(cached.root) != before


def test_an_answer_about_files_that_were_just_written_is_kept_and_still_checked(project):
    project.save({"src/a.txt": "a", "src/b.txt": "b", "AGENTS.md": "`src/a.txt`"})
    project.delete("src/a.txt")
    alarms = lint_and_cache(project.root).alarms
    with deadline.within(0):
        assert cached_lint(project.root) == alarms != []
    project.write({"AGENTS.md": "`src/b.txt`"})
    assert cached_lint(project.root) == []
