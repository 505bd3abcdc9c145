import json
from pathlib import Path

import pytest

from stilltrue.notes import lint
from tests.host_support import stilltrue

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def outdated(repo):
    repo.write({"src/a.py": "", "src/b.py": "b = 1", "AGENTS.md": "- `src/a.py`\n- `src/b.py`\n"})
    repo.commit()
    repo.delete("src/a.py")
    return repo


def test_text_json_and_exit_codes(outdated):
    done = stilltrue(outdated.root / "src", "lint")
    assert done.stdout == "AGENTS.md:1 stale: `src/a.py` was removed in an uncommitted change\n"
    assert (done.returncode, done.stderr) == (0, "Checked 2 statements in 1 file: 1 stale.\n")
    done = stilltrue(outdated.root / "src", "lint", "../AGENTS.md", "--json", "--fail-on", "stale")
    assert (done.returncode, json.loads(done.stdout)) == (1, lint(outdated.root))
    done = stilltrue(outdated.root, "lint", "--json", "--format", "github")
    assert (done.returncode, done.stdout) == (2, "")


def test_a_shallow_clone_is_said_once_and_fails_only_on_request(outdated, tmp_path):
    outdated.delete("src/b.py")
    outdated.commit()
    outdated.git("clone", "--depth=1", outdated.root.as_uri(), tmp_path / "shallow")
    done = stilltrue(tmp_path / "shallow", "lint", "--fail-on", "suspect")
    (line,) = done.stdout.splitlines()
    assert "git fetch --unshallow" in line
    assert (done.returncode, done.stderr) == (0, "Checked 2 statements in 1 file: 2 unverified.\n")
    assert stilltrue(tmp_path / "shallow", "lint", "--fail-on", "unverified").returncode == 1


def test_annotations_are_escaped_and_start_at_the_repositorys_top(repo):
    repo.write({"app/src/a.py": "", "app/a,b%/AGENTS.md": "See\n`src/a.py`."})
    repo.commit()
    repo.git("rm", "app/src/a.py")
    repo.git("commit", "--message=100%0A \x1b[2J")
    done = stilltrue(repo.root, "lint", "--root", "app", "--format", "github")
    assert done.stdout == (
        "::error file=app/a%2Cb%25/AGENTS.md,line=1,endLine=2,title=Stale statement::`src/a.py` "
        f'was removed in {repo.git("rev-parse", "HEAD")[:7]} "100%250A \\x1b[2J"\n'
    )


def test_check_annotates_a_finding_on_one_line(repo, memory):
    repo.write({"a.py": "\ndef wait():\n    sleep(120)\n"})
    memory.store("`wait` takes 120 seconds.\n::error::100%", file_path="a.py")
    repo.edit("a.py", "120", "600")
    (line,) = stilltrue(repo.root, "check", "--format", "github").stdout.splitlines()
    assert line.startswith("::error file=a.py,line=2,endLine=2,title=Contradicted finding::[")
    assert "seconds.%0A> ::error::100%25%0A" in line


def test_fix_says_what_it_rewrote_and_reports_the_rest(outdated):
    outdated.git("mv", "src/b.py", "src/c.py")
    assert "`--fix` can rewrite 1 reference." in stilltrue(outdated.root, "lint").stderr
    done = stilltrue(outdated.root, "lint", "--fix", "--json", "--fail-on", "stale")
    assert done.stderr.startswith("AGENTS.md:2 fixed: `src/b.py` is now `src/c.py`\n")
    assert (done.returncode, [alarm["line"] for alarm in json.loads(done.stdout)]) == (1, [1])


def test_a_file_outside_is_found_from_the_working_directory(outdated):
    (outdated.root.parent / "MEMORY.md").write_text("`src/a.py`")
    done = stilltrue(outdated.root / "src", "lint", "../../MEMORY.md")
    assert "/MEMORY.md:1 stale: `src/a.py` was removed" in done.stdout
