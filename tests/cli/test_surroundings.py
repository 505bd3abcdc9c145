"""What a shell, a pipe or a platform does to a command ends in a result or a one-line error."""

import json
import os
import subprocess
import sys

import pytest

from tests.host_support import NOTE, PROGRAM, SAMPLE, stilltrue

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
needs_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


@pytest.fixture
def root(repo):
    repo.write(SAMPLE)
    return repo.root


def in_shell(root, line):
    command = ["sh", "-c", f'stilltrue() {{ "$0" "$@"; }}; {line}', PROGRAM]
    return subprocess.run(command, cwd=root, capture_output=True, text=True)


def assert_error(done, words):
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert done.stderr.startswith("error: ")
    assert words in done.stderr


@needs_full_device
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["--help", "list --json"])
def test_a_full_standard_output(root, command, unbuffered):
    done = in_shell(root, f"export PYTHONUNBUFFERED={unbuffered}; stilltrue {command} >/dev/full")
    assert_error(done, "No space left on device")


@needs_full_device
def test_a_full_standard_error_keeps_the_exit_code(root):
    assert in_shell(root, "stilltrue show 123456 2>/dev/full").returncode == 2


@posix_only
def test_a_closed_standard_output(root):
    done = in_shell(root, "stilltrue tests -0 auth/session.py >&-")
    assert (done.returncode, done.stderr) == (0, "")


@posix_only
def test_a_reader_that_has_left_gets_no_complaint(root):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        done = subprocess.run([PROGRAM, "--version"], stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"")


@posix_only
def test_a_deleted_working_directory(root):
    done = in_shell(root, "mkdir gone && cd gone && rmdir ../gone && stilltrue list")
    assert_error(done, "current folder no longer exists")


@posix_only
@pytest.mark.parametrize("command", ["list --database", "list --root", "init claude --database"])
def test_the_home_of_an_unknown_user(root, command):
    done = stilltrue(root, *command.split(), "~no-such-user/x")
    assert_error(done, "No home folder is known for ~no-such-user")


def test_paths_and_ids_from_a_list_with_crlf(root, memory):
    id = memory.store(NOTE, file_path="auth/session.py")
    (impact,) = json.loads(stilltrue(root, "impact", "auth/session.py\r", "--json").stdout)
    assert [finding["id"] for finding in impact["findings"]] == [id]
    assert stilltrue(root, "forget", f"{id}\r").returncode == 0
    assert memory.list_all() == []


def test_with_no_runtime_search_is_by_keyword_and_says_so(root):
    def as_on_alpine(*arguments):
        hide = "import sys; sys.modules.update(onnx=None, onnxruntime=None)"
        program = f"{hide}; from stilltrue.__main__ import main; main()"
        command = [sys.executable, "-c", program, *arguments]
        return subprocess.run(command, cwd=root, capture_output=True, text=True, check=True)

    as_on_alpine("remember", NOTE)
    recalled = as_on_alpine("recall", "refresh")
    assert NOTE in recalled.stdout
    assert "onnxruntime" in recalled.stderr
    assert "by keyword only" in recalled.stderr
    assert "by keyword only" in as_on_alpine("doctor").stdout


@pytest.mark.parametrize("folder", [".", "auth"])
def test_the_command_that_share_suggests_works_where_it_was_run(repo, root, folder):
    assert stilltrue(root / folder, "share").stdout == "There are no findings to share.\n"
    stilltrue(root, "remember", NOTE)
    suggested = stilltrue(root / folder, "share").stdout.partition("To commit: ")[2]
    subprocess.run(suggested.split(), cwd=root / folder, check=True)
    assert ".stilltrue/findings/" in repo.git("ls-files")
    assert stilltrue(root / folder, "share").stdout == "Every finding is shared already.\n"
