"""A way to name this installation of stilltrue that starts here and is fit to commit.

If it is on the PATH for good, its name will do. One in a virtual environment gets a link inside
the project, which git ignores and each teammate's `init` makes anew.
"""

import filecmp
import os
import shutil
import sys
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, files
from pathlib import Path

from stilltrue.clients.config_file import inside
from stilltrue.errors import StilltrueError

NAME = "stilltrue"
_FOLDER = ".stilltrue/bin"
LINK = f"{_FOLDER}/{NAME}"


def is_always_on_path() -> bool:
    """Whether the bare name starts this installation even where no environment is activated."""
    found, program = shutil.which(NAME), installed_program()
    if not found or not filecmp.cmp(found, program):  # on Windows, installers copy it
        return False
    is_environment = sys.prefix != sys.base_prefix or Path(sys.prefix, "conda-meta").exists()
    return not (is_environment and Path(found).parent.samefile(program.parent))


def add_link(root: Path) -> None:
    program, folder = installed_program(), inside(root, _FOLDER)
    remove_link(root)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".gitignore").write_text("*\n", "utf-8")
    if os.name == "nt":  # a link takes privileges there, and the program holds its Python's path
        shutil.copy(program, folder)
    else:
        (folder / NAME).symlink_to(program)


def remove_link(root: Path) -> None:
    folder = inside(root, _FOLDER)
    for name in (NAME, f"{NAME}.exe", ".gitignore"):
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):  # each goes only if it is empty
        folder.rmdir()
        folder.parent.rmdir()


def can_start(root: Path, command: str) -> bool:
    """Whether a command, as `init` writes them, names a program on this machine."""
    if command.endswith(LINK):
        return shutil.which(NAME, path=root / _FOLDER) is not None
    if "$" in command:  # the user's own, which only the client can expand
        return True
    return shutil.which(root / command if "/" in command else command) is not None


def installed_program() -> Path:
    """The installed script. `python -m` would let the project's own files shadow our imports."""
    with suppress(PackageNotFoundError):
        for file in files(NAME) or ():
            if file.name in (NAME, f"{NAME}.exe") and (path := Path(file.locate())).is_file():
                return Path(os.path.normpath(path))
    raise StilltrueError("The stilltrue command is not installed. Install it with uv or pip.")
