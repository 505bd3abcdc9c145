"""The manual's examples run, and say what the product says. Each host's page has its own test."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from stilltrue.cli.app import app
from tests.command_reference import PAGE, REGENERATE, reference

PROJECT = Path(__file__).parents[1]
PAGES = [*sorted(PROJECT.glob("*.md")), *sorted(PROJECT.glob("docs/**/*.md"))]
COMMANDS = get_command(app).commands

SAMPLE = {
    "auth/__init__.py": "",
    "auth/tokens.py": "def sign(token):\n    return token\n\n\ndef revoke(token): ...\n",
    "auth/session.py": """\
        from auth.tokens import revoke, sign


        class Session:
            def refresh(self):
                return sign(self.token)
        """,
    "app.py": "import auth.session\n",
    "tests/test_session.py": "from auth.session import Session\n",
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def python(*arguments, folder):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def named(page):
    return page.relative_to(PROJECT).as_posix()


@pytest.mark.parametrize(
    "page", [p for p in PAGES if p.parent.name != "hosts" and blocks(p, "python")], ids=named
)
def test_python_examples_run(page, repo, tmp_path):
    repo.write(SAMPLE)
    script = tmp_path / "example.py"
    script.write_text("\n".join(blocks(page, "python")), "utf-8")
    python(script, folder=repo.root)


def test_the_quickstart_shows_the_tools_and_guard(tmp_path):
    printed = python(PROJECT / "examples" / "quickstart.py", folder=tmp_path)
    assert re.findall(r"^\[\w+\] (\w+)", printed, re.MULTILINE) == ["fresh"]
    assert re.findall(r"^([a-z]+): src/", printed, re.MULTILINE) == ["broken", "contradicts"]
    assert "Tests to run first" in printed
    assert len(printed.splitlines()) <= 30


def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), f"Run `{REGENERATE}`."


def test_commands_are_shown_with_options_that_they_have():
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    shown = re.findall(r"(?:^|\$ |`|&& )stilltrue ([a-z]+)([^`|#\n]*)", text, re.MULTILINE)
    assert len(shown) > 20
    for name, rest in shown:
        options = {option for each in COMMANDS[name].params for option in each.opts}
        assert set(re.findall(r"--[a-z-]+", rest)) <= options, name


def test_links_lead_somewhere():
    for page in PAGES:
        for path, section in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            target = page.parent / path if path else page
            assert target.exists(), f"{named(page)}: {path}"
            if section:
                titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in titles]
                assert section in slugs, f"{named(page)}: {path}#{section}"
