"""When a reference counts as written, and what happens where history cannot say."""

import os
import shutil

import pytest

from stilltrue.errors import InvalidInputError
from stilltrue.notes import lint

TEXT = "Settings are loaded by `load_all`, before anything else starts.\n"
STALE = [(1, "stale", "load_all")]


@pytest.fixture
def outdated(project):
    project.save({"a.py": "def load_all(): ...\n", "CLAUDE.md": TEXT})
    project.save({"a.py": ""})
    return project


def clone(project, *options):
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", *options, project.root.as_uri(), project.root.parent / "clone")
    return type(project)(project.root.parent / "clone")


def test_rewrapping_and_rewording_keep_the_alarm(outdated):
    outdated.save({"CLAUDE.md": "Settings are loaded\nby `load_all`, first.\n"})
    assert outdated.alarms() == STALE


@pytest.mark.parametrize(
    ("note", "status"),
    [
        ("Einstellungen lädt nicht mehr `load_all`.\n", "suspect"),
        (TEXT.replace(" by", "\nby"), "stale"),
        (TEXT.replace("`,", "`, `start`,"), "stale"),
        (f"{TEXT.strip()} They are cached.\n", "stale"),
        (f"{TEXT}\nPlugins call `load_all` too.\n", "stale"),
    ],
)
def test_a_sentence_that_was_reworded_with_the_removal_may_name_it_on_purpose(
    project, note, status
):
    project.save({"a.py": "def load_all(): ...\n", "CLAUDE.md": TEXT})
    project.write({"a.py": "", "CLAUDE.md": note})
    assert project.alarms(since="HEAD")[0] == (1, status, "load_all")
    project.save()
    assert project.alarms()[0] == (1, status, "load_all")


def test_text_is_followed_to_the_file_that_it_came_from(outdated):
    outdated.write({"AGENTS.md": TEXT.replace(" by", "\nby"), "CLAUDE.md": "@AGENTS.md\n"})
    assert outdated.alarms() == STALE
    outdated.save()
    assert outdated.alarms() == STALE
    outdated.move("AGENTS.md", "app/AGENTS.md")
    outdated.save({"CLAUDE.md": ""})
    assert outdated.alarms() == STALE


def test_a_link_is_checked_once_as_its_target(outdated):
    outdated.move("CLAUDE.md", "AGENTS.md")
    (outdated.root / "CLAUDE.md").symlink_to("AGENTS.md")
    outdated.save()
    assert [alarm["file"] for alarm in lint(outdated.root)] == ["AGENTS.md"]
    assert [alarm["file"] for alarm in lint(outdated.root, ["CLAUDE.md"])] == ["AGENTS.md"]


def test_a_reference_that_was_taken_out_and_written_anew_is_dated_anew(outdated):
    outdated.save({"CLAUDE.md": ""})
    outdated.save({"CLAUDE.md": "Plugins may define `load_all`."})
    assert outdated.alarms() == []


def test_a_statement_is_dated_on_the_branch_that_wrote_it(project):
    project.save({"a.py": "def load_all(): ...\n"})
    project.git("switch", "--create", "side")
    project.save({"CLAUDE.md": TEXT})
    project.git("switch", "main")
    project.save({"a.py": ""})
    project.git("merge", "--no-edit", "side")
    assert project.alarms() == STALE


def test_an_ignored_file_is_dated_by_when_it_was_saved(project, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "1700000000 +0000")
    project.save({"a.py": "def load_all(): ...\n", ".gitignore": "*.md", "CLAUDE.local.md": TEXT})
    monkeypatch.setenv("GIT_COMMITTER_DATE", "1700002000 +0000")
    project.save({"a.py": ""})
    assert project.alarms() == []
    os.utime(project.root / "CLAUDE.local.md", (1700001000, 1700001000))
    assert project.alarms() == STALE


def test_the_users_git_configuration_changes_nothing(outdated):
    expected = outdated.reasons()
    settings = "log.follow", "log.showSignature", "diff.relative", "diff.renames", "log.decorate"
    for name in settings:
        outdated.git("config", name, "true")
    outdated.git("config", "log.showRoot", "false")
    outdated.git("config", "color.ui", "always")
    assert outdated.reasons() == expected != []


def test_a_shallow_clone_is_unverified_until_it_is_deepened(outdated):
    shallow = clone(outdated, "--depth=1")
    assert shallow.alarms() == [(1, "unverified", "load_all")]
    assert "git fetch --unshallow" in shallow.reasons()[0]
    shallow.git("fetch", "--unshallow")
    assert shallow.alarms() == STALE


def test_a_shallow_clone_reports_what_it_can_see(outdated):
    assert clone(outdated, "--depth=2").alarms() == STALE


def test_a_partial_clone_is_unverified_and_fetches_nothing(outdated):
    partial = clone(outdated, "--filter=blob:none")
    before = partial.git("count-objects", "-v")
    assert partial.alarms() == [(1, "unverified", "load_all")]
    assert "--filter" in partial.reasons()[0]
    assert partial.git("count-objects", "-v") == before


def test_a_squashed_history_is_unverified(project):
    project.save({"CLAUDE.md": TEXT, **{f"{number}.py": "" for number in range(30)}})
    project.save({"0.py": "x = 1"})
    assert project.alarms() == [(1, "unverified", "load_all")]
    assert "first commit" in project.reasons()[0]


def test_a_folder_without_history_is_unverified(outdated, tmp_path):
    copy = shutil.copytree(outdated.root, tmp_path / "copy", ignore=shutil.ignore_patterns(".git"))
    assert [alarm["status"] for alarm in lint(copy)] == ["unverified"]


def test_since_reports_only_what_the_branch_outdated(project):
    text = "- `src/a.py`\n- `src/b.py`\n- `src/c.py`\n"
    project.save({"src/a.py": "a", "src/b.py": "b", "src/c.py": "c", "AGENTS.md": text})
    project.remove("src/a.py")
    project.git("switch", "--create", "side")
    project.remove("src/b.py")
    project.save({"src/d.py": "d", "AGENTS.md": f"{text}- `src/d.py`\n"})
    project.remove("src/d.py")
    project.delete("src/c.py")
    assert [line for line, _, _ in project.alarms()] == [1, 2, 3, 4]
    assert [line for line, _, _ in project.alarms(since="main")] == [2, 3, 4]
    assert [line for line, _, _ in project.alarms(since="HEAD")] == [3]


def test_a_branch_that_only_moves_the_text_outdates_nothing(outdated):
    outdated.move("CLAUDE.md", "AGENTS.md")
    outdated.save()
    assert outdated.alarms(since="HEAD~") == []


def test_since_needs_a_commit_that_git_knows(project):
    project.write({"AGENTS.md": "Be brief."})
    assert project.alarms(since="HEAD") == []  # as a hook asks before the first commit
    project.save()
    with pytest.raises(InvalidInputError, match="no commit nowhere"):
        project.alarms(since="nowhere")
