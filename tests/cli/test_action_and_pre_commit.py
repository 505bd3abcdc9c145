"""The scripts of the GitHub action and the entries of the pre-commit hooks, run as they are."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.host_support import PROGRAM

PROJECT = Path(__file__).parents[2]
ACTION, WORKFLOW, HOOKS = (
    yaml.safe_load((PROJECT / name).read_text("utf-8"))
    for name in ("action.yml", "examples/stilltrue.yml", ".pre-commit-hooks.yaml")
)
FILES = {
    "AGENTS.md": "See `src/old.py`.\n",
    "src/old.py": "old = 1\n",
    "pool.py": "def wait():\n    sleep(120)\n",
    "typer.py": "raise SystemExit('the project must not be imported')\n",
    ".stilltrue/findings/wait.md": "---\nfile: pool.py\n---\n`wait` takes 120 seconds.\n",
}
needs_bash = pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")


def outdate(repo):
    repo.delete("src/old.py")
    repo.edit("pool.py", "120", "600")


def run(repo, command, **variables):
    own = {k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "PRE_COMMIT"))}
    return subprocess.run(
        command, cwd=repo.root, env=own | variables, capture_output=True, encoding="utf-8"
    )


def run_step(repo, step, **variables):
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return run(repo, command, **dict.fromkeys(step["env"], "") | variables)


def run_hooks(repo, **variables):
    commands = ([sys.executable, *shlex.split(it["entry"])[1:], *it["args"]] for it in HOOKS)
    return [run(repo, command, **variables).returncode for command in commands]


@pytest.fixture
def branch(repo):
    repo.write(FILES)
    repo.commit()
    for name in ("main", "$(touch${IFS}ran)"):
        repo.git("update-ref", f"refs/remotes/origin/{name}", "HEAD")
    outdate(repo)
    repo.commit()
    return repo


@needs_bash
@pytest.mark.parametrize(
    "event",
    [
        {"GITHUB_BASE_REF": "$(touch${IFS}ran)"},
        {"GITHUB_REF": "refs/heads/topic", "BEFORE_PUSH": "0" * 40},
        {"GITHUB_REF": "refs/heads/main", "BEFORE_PUSH": "HEAD^"},
    ],
    ids=["pull request", "new branch", "push"],
)
def test_the_action_annotates_and_writes_the_summary(branch, tmp_path_factory, event):
    summary = tmp_path_factory.mktemp("runner") / "summary"
    done = run_step(
        branch,
        ACTION["runs"]["steps"][-1],
        STILLTRUE=str(PROGRAM),
        FAIL_ON=ACTION["inputs"]["fail-on"]["default"],
        ROOT=ACTION["inputs"]["root"]["default"],
        DEFAULT_BRANCH="main",
        GITHUB_STEP_SUMMARY=str(summary),
        **event,
    )
    assert done.returncode == 1, done.stderr
    error, warning = done.stdout.splitlines()
    assert error.startswith("::error file=pool.py,line=2,endLine=2,title=Contradicts a finding")
    assert warning.startswith("::warning file=AGENTS.md,line=1,")
    assert "**Contradicts a finding** at `pool.py:2`" in summary.read_text("utf-8")
    assert not (branch.root / "ran").exists()


@needs_bash
def test_the_workflow_only_reads_and_no_script_is_interpolated(branch):
    steps = WORKFLOW["jobs"]["stilltrue"]["steps"]
    assert WORKFLOW["permissions"] == {"contents": "read"}
    assert steps[1]["with"].keys() <= ACTION["inputs"].keys()
    assert not any("${{" in step.get("run", "") for step in steps + ACTION["runs"]["steps"])
    done = run_step(branch, steps[-1], STILLTRUE=str(PROGRAM), GITHUB_BASE_REF="main")
    assert (done.returncode, done.stdout.split()[0]) == (1, "AGENTS.md:1")


def test_the_hooks_check_what_pre_commit_was_asked_to(repo):
    assert all(hook["stages"] == ["pre-commit"] and not hook["pass_filenames"] for hook in HOOKS)
    repo.write(FILES)
    repo.git("add", "--all")
    assert run_hooks(repo, GIT_INDEX_FILE=".git/index") == [0, 0, 0]  # the first commit
    repo.commit()
    outdate(repo)
    repo.git("add", "--all")
    assert run_hooks(repo) == [1, 1, 1]
    repo.commit()
    assert run_hooks(repo) == [1, 1, 1]  # --all-files
    assert run_hooks(repo, GIT_INDEX_FILE=".git/index") == [
        0,
        0,
        0,
    ]  # another commit
    repo.git("commit", "--allow-empty", "--message=Later")
    assert run_hooks(repo, PRE_COMMIT_FROM_REF="HEAD~2") == [1, 1, 1]
