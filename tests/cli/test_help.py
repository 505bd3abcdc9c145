"""What `stilltrue --help` says."""

from typer.testing import CliRunner

from stilltrue.cli.app import app


def test_no_command_s_summary_is_cut_short():
    printed = CliRunner().invoke(app, ["--help"], terminal_width=78).output
    assert "remember" in printed
    assert [line for line in printed.splitlines()[1:] if line.endswith("...")] == []
