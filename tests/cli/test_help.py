"""What `stilltrue --help` says."""

import re

from typer.main import get_command
from typer.testing import CliRunner

from stilltrue.cli.app import app


def test_no_command_s_summary_is_cut_short():
    printed = CliRunner().invoke(app, ["--help"], terminal_width=78).output
    assert "remember" in printed
    assert [line for line in printed.splitlines()[1:] if line.endswith("...")] == []


def test_every_command_is_listed_under_one_job():
    printed = CliRunner().invoke(app, ["--help"]).output
    listed = re.findall(r"^  ([a-z]+)  ", printed, re.MULTILINE)
    assert sorted(listed) == sorted(get_command(app).commands)
    assert "\nAsk why:\n  why " in printed
