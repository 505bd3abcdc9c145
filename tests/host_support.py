"""What the tests of tools, hosts and their commands share."""

import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

from tests.repository import Repository

PROGRAM = shutil.which("stilltrue", path=sysconfig.get_path("scripts"))
PAGES = Path(__file__).parents[1] / "docs" / "hosts"

NOTE = "`Session.refresh` must not be retried, since the old token is revoked at once."
SAMPLE = {
    "auth/__init__.py": "",
    "auth/session.py": """\
        class Session:
            def refresh(self):
                return "token"

            def close(self):
                return None
        """,
    "app.py": "from auth.session import Session\n",
    "tests/test_session.py": "from auth.session import Session\n",
}


def stilltrue(folder, *arguments, stdin=""):
    """Run the installed command."""
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, input=stdin, capture_output=True, encoding="utf-8", timeout=120
    )


def examples(page, language="python"):
    """The code blocks of a page in docs/hosts."""
    blocks = re.findall(rf"```{language}\n(.*?)```", (PAGES / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    return blocks


def add_worktree(project, folder):
    """Commit everything, and check it out again in `folder`."""
    project.commit()
    project.git("worktree", "add", "--detach", folder)
    return Repository(folder)


def add_submodule(project, scratch):
    """Give the project a submodule `lib` that holds `retry.py`."""
    library = Repository.create(scratch / "library")
    library.write({"retry.py": "def wait():\n    return 120\n"})
    library.commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib")
    project.commit()
    return Repository(project.root / "lib")
