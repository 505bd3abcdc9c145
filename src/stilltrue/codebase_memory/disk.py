"""Reading and writing the files that hold findings, with failures in plain words."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from stilltrue.errors import InvalidInputError

_DRAFT = re.compile(r"\..+\.[0-9a-f]{8}")


def write_whole(path: Path, parts: Iterable[str]) -> None:
    """Write a text file so that the old one stays whole until the new one is."""
    draft, lines = path.with_name(f".{path.name}.{os.urandom(4).hex()}"), list(parts)
    with reporting(path, "written"):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            while True:  # again if another process took the draft for a killed run's
                with draft.open("w", encoding="utf-8", newline="\n") as file:
                    file.writelines(lines)
                    file.flush()
                    os.fsync(file.fileno())
                with suppress(FileNotFoundError):
                    draft.replace(path)
                    return
        finally:
            draft.unlink(missing_ok=True)


def clear_drafts(folder: Path) -> None:
    """Delete the half-written files that a killed `write_whole` left in a folder."""
    for file in folder.glob(".*"):
        if _DRAFT.fullmatch(file.name):
            with suppress(OSError):  # on Windows, one that is still being written
                file.unlink()


def inside(root: Path, name: str) -> Path:
    """Give the path of a file that is to be written in the repository, and nowhere else."""
    path = root / name
    if not path.resolve().is_relative_to(root):
        raise InvalidInputError(f"{path} is a link out of the repository. Remove the link.")
    return path


@contextmanager
def reporting(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be {verb}: {error.strerror}.") from error
