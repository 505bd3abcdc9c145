"""Running the user's own model: a command that reads a prompt and prints its reply."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from stilltrue.checkout import decode
from stilltrue.errors import InvalidInputError, ReaderError
from stilltrue.settling.hosts import HOSTS, Restraints

_MOST_BYTES = 2_000_000
_COMPLAINT_CHARACTERS = 400


class ReaderCommand:
    """The value of `--with`. After a host's name, further words are that CLI's own options."""

    def __init__(self, given: str, seconds: float) -> None:
        self.name, *self._arguments = _words(given)
        self.is_host = self.name in HOSTS
        self._seconds = seconds

    def find(self) -> str:
        """Return the program's absolute path, or raise if it is not installed."""
        if not (program := shutil.which(self.name)):
            raise ReaderError(
                f"{self.name} was not found. Give --with one of {', '.join(HOSTS)} that is "
                "installed, or a command that reads a prompt on standard input."
            )
        return os.path.abspath(program)

    def __call__(self, prompt: str) -> str:
        """Run it in a folder of its own, so that it finds no project's files or settings."""
        restraints = HOSTS[self.name]() if self.is_host else Restraints([])
        command = [self.find(), *restraints.arguments, *map(_from_anywhere, self._arguments)]
        with (
            TemporaryDirectory(prefix="stilltrue-", ignore_cleanup_errors=True) as folder,
            TemporaryFile() as stdin,
            TemporaryFile() as stdout,
            TemporaryFile() as stderr,
        ):
            for name, text in restraints.files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_text(text, "utf-8")
            stdin.write(prompt.encode(errors="replace"))
            stdin.seek(0)
            process = subprocess.Popen(
                command,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env={**os.environ, "PWD": folder, **restraints.environment},
                start_new_session=True,  # so that whatever it starts can be ended with it
            )
            try:
                self._wait(process, stdout, stderr)
            finally:
                _end(process)
            if process.returncode:
                said = (_text(stderr) or _text(stdout))[-_COMPLAINT_CHARACTERS:]
                raise ReaderError(f"{self.name} failed with exit code {process.returncode}. {said}")
            return _text(stdout)

    def _wait(self, process: "subprocess.Popen[bytes]", *outputs: IO[bytes]) -> None:
        end = time.monotonic() + self._seconds
        while process.poll() is None:
            if time.monotonic() > end:
                raise ReaderError(
                    f"{self.name} did not answer in {self._seconds:g} seconds. Raise --timeout."
                )
            if any(os.fstat(each.fileno()).st_size > _MOST_BYTES for each in outputs):
                raise ReaderError(f"{self.name} printed over {_MOST_BYTES:,} bytes.")
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)


def _words(command: str) -> list[str]:
    try:
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as error:
        raise InvalidInputError(f"--with is not a whole command: {error}.") from error
    if not words:
        raise InvalidInputError(f"--with is empty. Give {', '.join(HOSTS)} or a command.")
    if "|" in words or "&&" in words:
        raise InvalidInputError("--with is not run by a shell. Write it as: sh -c '...'")
    return words


def _from_anywhere(argument: str) -> str:
    """Make a file's path absolute. A bare word, as in `ollama run`, may be a file's name too."""
    is_file = not argument.isalpha() and os.path.isfile(argument)
    return os.path.abspath(argument) if is_file else argument


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            subprocess.run(["taskkill", "/f", "/t", "/pid", str(process.pid)], capture_output=True)
    process.wait()


def _text(output: IO[bytes]) -> str:
    output.seek(0)
    return decode(output.read(_MOST_BYTES)).strip()
