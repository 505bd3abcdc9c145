import pytest

from stilltrue.errors import PathError, StilltrueWarning
from stilltrue.notes import lint

INSTRUCTIONS = [
    ".agents/skills/a/references/b.md",
    ".cursor/rules/a/b.mdc",
    ".cursorrules",
    ".github/copilot-instructions.md",
    ".github/instructions/a.instructions.md",
    ".serena/memories/a.md",
    "AGENTS.md",
    "GEMINI.md",
    "a b/é/CLAUDE.md",
    "skills/a/SKILL.md",
]
OTHERS = ["CHANGELOG.md", "README.md", "docs/a.md", "tests/fixtures/AGENTS.md"]


def test_which_files_are_checked(project):
    def files(*named):
        return [alarm["file"] for alarm in lint(project.root, *named)]

    project.save({"src/a.py": "", **dict.fromkeys(INSTRUCTIONS + OTHERS, "See `src/a.py`.")})
    project.remove("src/a.py")
    assert files() == INSTRUCTIONS
    assert files([project.root / "CHANGELOG.md", "docs"]) == ["CHANGELOG.md", "docs/a.md"]
    assert set(files(["."])) & set(OTHERS) == {"README.md", "docs/a.md"}
    assert files([]) == []


def test_the_record_of_one_job_is_only_suspect(project):
    names = "2026-03-01-fix.md", "explanation.md", "phase2_plan.md"
    project.save({"src/a.py": "", **{f".serena/memories/{name}": "`src/a.py`" for name in names}})
    project.remove("src/a.py")
    assert [status for _, status, _ in project.alarms()] == ["suspect", "stale", "suspect"]


@pytest.mark.parametrize("name", ["missing.md", "../missing.md"])
def test_a_named_file_must_exist(project, name):
    with pytest.raises(PathError, match="is not a file in"):
        lint(project.root, [name])


def test_an_unreadable_file_is_unverified_and_the_rest_are_checked(project):
    project.save({"a/b.py": "", "AGENTS.md": "`a/b.py`".encode("utf-16"), "CLAUDE.md": "`a/b.py`"})
    project.remove("a/b.py")
    assert project.alarms() == [(1, "unverified", ""), (1, "stale", "a/b.py")]
    assert "not UTF-8" in project.reasons()[0]


def test_gemini_settings_that_cannot_be_parsed_are_named_with_the_cause(project):
    project.save({".gemini/settings.json": '{"context":\n{"fileName" "RULES.md"}}'})
    with pytest.warns(StilltrueWarning, match=r"settings\.json cannot be read .*line 2"):
        assert lint(project.root) == []
