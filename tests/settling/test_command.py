"""`stilltrue settle`, with small programs for readers."""

import json
import os
import shlex
import subprocess
import sys
import time

import pytest

from tests.host_support import PROGRAM, stilltrue
from tests.settling.support import CORRECTION, as_lines, good_answers, state


def reader(repo, code):
    """Write a script, and name it as a user in the repository would."""
    repo.write({"reader.py": f"import os, sys, time\n{code}\n"})
    return f"{shlex.quote(sys.executable)} reader.py"


def test_cases_answers_and_undo(repo, memory, ids, tmp_path):
    before = state(memory)
    memory.share([ids.gone])
    cases = [json.loads(it) for it in stilltrue(repo.root, "settle", "--cases").stdout.splitlines()]
    assert [list(case) for case in cases] == [["id", "token", "text"]] * 3
    answers = good_answers(memory, ids)
    assert {case["token"] for case in cases} == {answer["token"] for answer in answers}
    file = tmp_path / "answers.jsonl"
    file.write_text(as_lines(answers) + '{"id": "cut", "verdict": "ho', "utf-16", newline="\r\n")

    tried = stilltrue(repo.root, "settle", "--answers", file, "--dry-run")
    assert "Would settle 3 of 3" in tried.stderr
    assert "Passed over 1 answer" in tried.stderr
    assert state(memory) == before
    done = stilltrue(repo.root, "settle", "--answers", "-", "--json", stdin=as_lines(answers))
    assert [it["result"] for it in json.loads(done.stdout)] == ["confirmed", "corrected", "retired"]
    assert "settled by answers" in stilltrue(repo.root, "show", ids.true).stdout
    again = stilltrue(repo.root, "settle", "--answers", file)
    assert (again.returncode, again.stdout.count("nothing to settle")) == (1, 3)
    memory.share()
    assert stilltrue(repo.root, "settle", "--undo", *vars(ids).values()).returncode == 0
    assert state(memory) == before
    shared = stilltrue(repo.root, "share").stdout
    assert f"[{ids.gone}] (no longer retired)" in shared
    assert f"(undone) shop.py: {CORRECTION}" in shared


def test_a_command_reads_the_prompt_in_an_empty_folder(repo, memory, ids):
    reply = f"Here you are:\n{as_lines(good_answers(memory, ids))}"
    checks = "'return 45' in sys.stdin.read() and not os.listdir() and sys.argv[1] == 'run'"
    command = reader(repo, f"assert {checks}\nprint({reply!r})") + " run"
    repo.write({"run": "A script that has the name of the reader's argument."})
    assert "Would send 3" in stilltrue(repo.root, "settle", "--with", command, "--dry-run").stderr
    done = stilltrue(repo.root, "settle", "--with", command)
    assert done.stderr.startswith("Sending 3 findings and their code to ")
    assert "Settled 3 of 3" in done.stderr
    assert memory.get(ids.true)["settled_by"] == command


@pytest.mark.parametrize(
    ("code", "exit_code", "said"),
    [
        ("print('I cannot help with that.')", 1, "holds no answer: I cannot help with that."),
        ("print(REPLY); sys.exit('Please log in.')", 2, "exit code 1. Please log in."),
        ("print(REPLY, flush=True); time.sleep(60)", 2, "did not answer in 2 seconds"),
        ("while True: print('y' * 999)", 2, "printed over"),
    ],
)
def test_a_reader_that_fails_changes_nothing(repo, memory, ids, code, exit_code, said):
    before, reply = state(memory), as_lines(good_answers(memory, ids))
    command = reader(repo, code.replace("REPLY", repr(reply)))
    seconds = 2 if "sleep" in code else 60
    done = stilltrue(repo.root, "settle", "--with", command, "--timeout", seconds)
    assert (done.returncode, state(memory)) == (exit_code, before)
    assert said in done.stderr


def test_a_killed_run_keeps_what_it_settled_and_the_next_does_the_rest(repo, memory, ids, tmp_path):
    answers, waits = good_answers(memory, ids), tmp_path / "waits"
    first = as_lines([answers[1], {"id": ids.true, "verdict": "unsure"}])
    code = f"""
if 'gives 30' in sys.stdin.read():
    print({first!r})
else:
    open({str(waits)!r}, 'w').close()
    for _ in range(600):
        time.sleep(0.1 * os.path.exists({str(waits)!r}))"""
    command = [PROGRAM, "settle", "--with", reader(repo, code)]
    with subprocess.Popen(command, cwd=repo.root) as process:
        while not waits.exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    waits.unlink()
    assert memory.find_damage() == []
    assert memory.get(ids.false)["replaced_by"]
    done = stilltrue(repo.root, "settle", "--with", reader(repo, f"print({as_lines(answers)!r})"))
    assert "Settled 2 of 2" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="There, a terminated process is not told.")
def test_a_terminated_run_ends_its_reader(repo, ids, tmp_path):
    pid = tmp_path / "pid"
    code = f"print(os.getpid(), file=open({str(pid)!r}, 'w'), flush=True); time.sleep(60)"
    command = [PROGRAM, "settle", "--with", reader(repo, code)]
    with subprocess.Popen(command, cwd=repo.root) as process:
        while not (pid.exists() and pid.read_text("utf-8")):
            assert process.poll() is None
            time.sleep(0.05)
        process.terminate()
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text("utf-8")), 0)
