"""Reading a repository's trees and blobs, without ever fetching one."""

import subprocess
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from stilltrue import deadline
from stilltrue.checkout.git import git_command, git_environment, git_paths, run_git, work_tree
from stilltrue.checkout.tree import MAX_FILE_BYTES, decode
from stilltrue.errors import StilltrueError


class TreeEntry(NamedTuple):
    """A file, link or submodule of a commit."""

    mode: str
    id: str


class _GitObject(NamedTuple):
    id: str
    kind: str
    contents: bytes | None


class Objects:
    """The objects of the repository around `folder`. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def commit_id(self, name: str) -> str | None:
        """Return the full id of the commit that `name` stands for, or None if there is none."""
        arguments = "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}"
        answer = run_git(self.folder, *arguments)
        return answer and answer.strip()

    def entries(self, commit: str) -> dict[str, TreeEntry] | None:
        """Return what a commit has under the folder, or None if its trees are not all here."""
        lines = git_paths(self.folder, "ls-tree", "-r", commit)
        if lines is None:
            return None
        entries = {}
        for line in lines:
            details, _, path = line.partition("\t")
            mode, _, id = details.split()
            entries[path] = TreeEntry(mode, id)
        return entries

    def blob_at(self, commit: str, path: str) -> str | None:
        """Return the id of a file's contents in a commit: "" if it has none, None if unknown."""
        with suppress(StilltrueError):  # only a listing tells what is absent from what is missing
            if "\n" not in path and (found := self._answer(f"{commit}:./{path}")).kind == "blob":
                return found.id
        entry = run_git(self.folder, "--literal-pathspecs", "ls-tree", commit, "--", path)
        return entry and (entry.split()[2] if entry.split()[1] == "blob" else "")

    def missing(self, commit: str) -> set[str]:
        """Return the ids of a commit's blobs that a partial clone has not downloaded."""
        arguments = "rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", commit
        lines = (run_git(self.folder, *arguments) or "").splitlines()
        return {line.removeprefix("?") for line in lines if line.startswith("?")}

    def read(self, id: str, *, any_size: bool = False) -> bytes | None:
        """Return a blob's contents, or None if it is over the size limit."""
        return self._answer(id, any_size).contents

    def _answer(self, id: str, any_size: bool = False) -> _GitObject:
        deadline.check()
        with self._lock:
            try:
                return self._ask(id, any_size)
            except (OSError, ValueError) as error:
                self._stop()
                raise StilltrueError(
                    f"git cannot read the object {id} in {self.folder}. Run `git fsck` there."
                ) from error
            except BaseException:  # the rest of this answer would be taken for the next one
                self._stop()
                raise

    def text(self, id: str) -> str | None:
        """Return a blob as text, or None if it is too large or this clone lacks it."""
        try:
            contents = self.read(id)
        except StilltrueError:
            return None
        return None if contents is None else decode(contents)

    def text_at(self, commit: str, path: str) -> str | None:
        """Return a file's text in a commit, or None if it is not there or cannot be read."""
        return None if "\n" in path else self.text(f"{commit}:{path}")  # a line is one request

    def close(self) -> None:
        """End the git process. A later read starts another."""
        with self._lock:
            self._stop()

    def _ask(self, id: str, any_size: bool) -> _GitObject:
        process = self._process or self._start()
        assert process.stdin
        assert process.stdout
        process.stdin.write(f"{id}\n".encode())
        process.stdin.flush()
        full_id, kind, digits = process.stdout.readline().decode().split()
        size = int(digits)
        if size > MAX_FILE_BYTES and not any_size:
            self._stop()  # quicker than reading a blob of any size to its end
            return _GitObject(full_id, kind, None)
        data = process.stdout.read(size)
        if process.stdout.read(1) != b"\n":
            raise ValueError("git's answer was cut short")
        return _GitObject(full_id, kind, data)

    def _start(self) -> "subprocess.Popen[bytes]":
        self._process = subprocess.Popen(
            git_command("cat-file", "--batch"),
            cwd=self.folder,
            env=git_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._end_process = weakref.finalize(self, _end, self._process)
        return self._process

    def _stop(self) -> None:
        if self._process:
            self._process = None
            self._end_process()


_open: ContextVar[tuple[Objects, ...]] = ContextVar("open objects", default=())


@contextmanager
def objects_around(folder: Path) -> Iterator[Objects]:
    """Read at the top of a folder's repository. Blocks inside this one share its git process."""
    top = work_tree(folder) or folder
    if shared := next((each for each in _open.get() if each.folder == top), None):
        yield shared
        return
    with closing(Objects(top)) as objects:
        token = _open.set((*_open.get(), objects))
        try:
            yield objects
        finally:
            _open.reset(token)


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:  # leaving the block closes the pipes and waits
        process.kill()
