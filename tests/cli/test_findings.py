import json
import os
import sys
from importlib.metadata import version

import pytest

from stilltrue.cli.app import run
from tests.host_support import NOTE, SAMPLE, stilltrue


@pytest.fixture
def cli(repo, monkeypatch, capsys, recwarn):
    """Run a command in this process, in the repository, and give its exit code and output."""
    repo.write(SAMPLE)
    monkeypatch.chdir(repo.root)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["stilltrue", *arguments])
        with pytest.raises(SystemExit) as exit:
            run()
        return exit.value.code, *capsys.readouterr()

    return command


@pytest.fixture
def id(cli):
    return json.loads(cli("remember", NOTE, "--file", "session.py", "--json")[1])["id"]


def ids(result):
    return [finding["id"] for finding in json.loads(result[1])]


def test_the_installed_command_reads_paths_from_its_own_folder_first(repo):
    repo.write({**SAMPLE, "session.py": ""})
    stored = stilltrue(repo.root / "auth", "remember", NOTE, "--file", "session.py")
    assert "anchored to Session.refresh in auth/session.py" in stored.stdout
    recalled = stilltrue(repo.root / "tests", "recall", "can I retry a token refresh?")
    assert "fresh note on auth/session.py:2" in recalled.stdout
    assert (stored.stderr, recalled.stderr) == ("", "")


def test_list_filter_show_and_forget(cli, id):
    assert ids(cli("list", "--json")) == ids(cli("list", "--file", "auth", "--json")) == [id]
    assert ids(cli("list", "--status", "stale", "--json")) == []
    assert ids(cli("list", "--codebase", "another", "--json")) == []
    assert f"> {NOTE}" in cli("show", id[:5])[1]
    assert cli("forget", id, "nothing")[0] == 2
    assert cli("forget", id) == (0, f"Forgot {id}.\n", "")
    assert cli("list")[:2] == (0, "")


def test_check_and_confirm(cli, repo, id):
    assert cli("check", "--fail-on", "suspect")[:2] == (0, "")
    repo.edit("auth/session.py", '"token"', "None")
    code, out, err = cli("check")
    assert (code, err.splitlines()[0]) == (0, "Checked 1 finding: 1 stale.")
    assert "return None" in out
    assert "@@" not in out
    assert '| -        return "token"\n| +        return None' in cli("check", "--diff")[1]
    assert cli("check", "--fail-on", "stale")[0] == cli("check", "--fail-on", "suspect")[0] == 1
    assert cli("confirm", id)[1].startswith(f"[{id}] fresh")
    assert cli("check", "--fail-on", "stale")[0] == 0


def test_a_suspect_finding_fails_only_the_stricter_check(cli, repo, id):
    repo.edit("auth/session.py", "def refresh", "def renew")
    assert [cli("check", "--fail-on", level)[0] for level in ("stale", "suspect")] == [0, 1]


def test_check_since_passes_what_was_already_stale_and_says_so(cli, repo, id):
    repo.edit("auth/session.py", '"token"', "None")
    repo.commit()
    repo.edit("auth/session.py", "None", "1")
    code, out, err = cli("check", "--since", "HEAD", "--fail-on", "stale")
    assert (code, out) == (0, "")
    assert "Left out 1 finding that this branch did not outdate." in err
    assert "stale or suspect at HEAD already" in err


def test_check_since_keeps_to_what_changed(cli, repo, id):
    repo.edit("auth/session.py", '"token"', "None")
    repo.commit()
    other = json.loads(cli("remember", "Only imports.", "--file", "app.py", "--json")[1])["id"]
    repo.delete("app.py")
    assert ids(cli("check", "--since", "HEAD", "--json")) == [other]
    assert set(ids(cli("check", "--json"))) == {id, other}


def test_export_and_import_into_another_database(cli, id, tmp_path):
    elsewhere = ("--database", str(tmp_path / "other.db"))
    assert cli("export")[1] == "Wrote 1 line to .stilltrue/findings.jsonl.\n"
    assert cli("import", *elsewhere)[1] == "Added or updated 1 finding.\n"
    assert cli("reindex", "--json", *elsewhere)[1] == '{\n  "embedded": 0\n}\n'
    assert ids(cli("recall", "retry", "--json", *elsewhere)) == [id]


def test_warnings_and_similar_findings_go_to_stderr(cli, id):
    text = f"{NOTE} Try postgres://a:hunter2@db \x1b[2J"
    code, out, err = cli("remember", text, "--file", "session.py")
    assert code == 0
    assert "a:[REDACTED]@db \\x1b[2J" in out
    assert err.startswith("warning: What looked like a secret")
    assert f"[{id}] fresh" in err


@pytest.mark.parametrize(
    "arguments",
    [
        ("remember", " "),
        ("remember", "x", "--file", "app.py", "--symbol", "nothing"),
        ("recall", "x", "--threshold", "2"),
        ("confirm", "nothing"),
        ("check", "--since", "nothing"),
        ("import", "nothing.jsonl"),
        ("export", "auth"),
        ("list", "--database", "app.py"),
        ("list", "--database", os.curdir),
        ("list", "--database", "mysql://db"),
        ("list", "--root", "nothing"),
    ],
)
def test_an_expected_failure_is_one_line_and_exit_2(cli, arguments):
    code, out, err = cli(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("error: ")


def test_the_version_is_shown(repo):
    assert stilltrue(repo.root, "--version").stdout == f"stilltrue {version('stilltrue')}\n"


def test_a_private_finding_says_so_and_is_retired_with_its_text(cli):
    id = json.loads(cli("remember", "Skip the Java tests.", "--private", "--json")[1])["id"]
    assert cli("retire", id, "nothing")[0] == 2
    assert "private note on the repository" in cli("list")[1]
    assert ", retired" in cli("retire", id[:5])[1]
    assert cli("list")[:2] == (0, "")
    assert "> Skip the Java tests." in cli("show", id)[1]
