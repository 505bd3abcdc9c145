"""What the ranking of tests needs from a language: its test cases."""

from collections.abc import Callable
from typing import NamedTuple

from stilltrue.languages.outline import Outline

Span = tuple[int, int]
"""A first and a last line, counted from 1."""


class Case(NamedTuple):
    """One test, as its runner knows it."""

    path: str
    names: tuple[str, ...]
    """The classes, modules or suites around it, then its own name. Empty for a whole file."""
    spans: tuple[Span, ...]
    setup: tuple[Span, ...] = ()
    """Other lines of the file that the runner runs with it, such as a `beforeEach`."""
    may_be_skipped: bool = False
    is_shared: bool = False
    """Whether it is in a function that other test files may call, and so runs as one of theirs."""

    @property
    def id(self) -> str:
        """Its path and names, as in `tests/test_cart.py::TestTotal::test_empty`."""
        return "::".join((self.path, *self.names))


def whole_file(path: str, outline: Outline) -> Case:
    """Return one case for a whole test file, for when its single tests cannot be found."""
    return Case(path, (), (outline.whole.extent,))


class CaseSupport(NamedTuple):
    """How to find a language's test cases."""

    find: Callable[[str, Outline], list[Case]]
    """List the cases of a test file, given its path and its outline."""
    implicit_methods: str = ""
    """A regular expression for the methods that are run without being named, as by an operator."""
    comments: str = r"(?<!\S)//.*+|^[ \t]*+/\*(?s:.*?)(?:\*/|\Z)"
    """A regular expression for comments and documentation, whose names call nothing."""
