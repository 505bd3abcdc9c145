"""Reading and writing the files that hold findings, with failures in plain words."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from stilltrue.errors import InvalidInputError


def write_whole(path: Path, parts: Iterable[str]) -> None:
    """Write a text file so that the old one stays whole until the new one is."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    with reporting(path, "written"):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(parts)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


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
