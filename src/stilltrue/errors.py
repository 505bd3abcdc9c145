"""Everything stilltrue raises or warns of on purpose. Each message names the remedy."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from stilltrue.redaction import redact


class StilltrueError(Exception):
    """An expected failure, with a message fit to show to a user or a model."""

    def __str__(self) -> str:
        return redact(super().__str__())  # it may quote a file, git or the caller


class InvalidInputError(StilltrueError, ValueError):
    """An argument was refused. Nothing was changed."""


class PathError(InvalidInputError):
    """A path names no file, or several."""


class CodeGoneError(InvalidInputError):
    """A finding cannot be confirmed, because the code that it was about is gone."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        """The message without its remedy, for an interface that has its own."""


class UnknownFindingError(StilltrueError, LookupError):
    """This codebase has no finding with that id."""


class StorageError(StilltrueError):
    """The database could not be opened, read or written. Nothing was deleted."""


class ModelError(StilltrueError):
    """The embedding model could not be loaded or run."""


class ReaderError(StilltrueError):
    """The command that `settle` was given could not be run, failed or took too long."""


class MissingExtraError(StilltrueError, ImportError):
    """An optional dependency is not installed."""


class StilltrueWarning(UserWarning):
    """The call succeeded, but not quite as asked: a secret was redacted, say."""


_collected: ContextVar[list[str] | None] = ContextVar("stilltrue_warnings", default=None)


def warn(message: str) -> None:
    """Warn without secrets, and in one line, so that quoted text cannot pass for other output."""
    message = "\\n".join(redact(message).splitlines())
    collected = _collected.get()
    if collected is None:
        warnings.warn(message, StilltrueWarning, stacklevel=3)
    elif message not in collected:
        collected.append(message)


@contextmanager
def collect_warnings() -> Iterator[list[str]]:
    """Gather this thread's or task's warnings, where `catch_warnings` would take everyone's."""
    collected: list[str] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import inside the block into an error that gives the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{error.name} is not installed. In a clone of stilltrue, run: pip install '.[{extra}]'"
        ) from error
