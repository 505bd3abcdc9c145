"""The table that tells the engine how to read one language."""

import re
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tree_sitter import Language, Query

from stilltrue.languages.engine.tokens import TokenRules


def words(text: str) -> frozenset[str]:
    """Return the set of the space-separated words in `text`."""
    return frozenset(text.split())


@dataclass(frozen=True)
class Grammar(TokenRules):
    """What the engine cannot tell from a language's query. Sets hold node types unless they say."""

    language: Language
    package: str
    """The package that holds the queries."""
    query_files: tuple[str, ...] = ("definitions.scm",)
    scopes_files: tuple[str, ...] = ("scopes.scm",)
    imports_files: tuple[str, ...] = ()
    cases_files: tuple[str, ...] = ("cases.scm",)
    fact_depth: int = 400
    """How deep in the tree a match of `imports.scm` may start. A scan skips what lies deeper."""

    # Definitions
    wrappers: frozenset[str] = frozenset()
    """Parents that belong to the definition inside them, as `template <...>` does."""
    has_local_functions: bool = False
    """Whether a function inside another is a definition too, named `outer.inner`."""
    numbered: frozenset[str] = frozenset()
    """Constants whose value follows from their place, unless they have a `value` field."""

    # Names
    names: frozenset[str] = frozenset({"identifier"})
    """Nodes that are one name."""
    separators: frozenset[str] = frozenset({"."})
    """The tokens between a receiver and its member."""
    receivers: frozenset[str] = frozenset({"this"})
    """The words for a method's own object or type."""
    base_receivers: frozenset[str] = frozenset({"super"})
    """The words for the base of its type."""
    has_implicit_receiver: bool = True
    """Whether a bare `total()` can mean a member of the enclosing type."""
    has_capital_members: bool = False
    """Whether a bare `Total` is as likely a member as a type."""
    unparsed: frozenset[str] = frozenset()
    """Leaves that hold code, such as the body of a macro."""
    name_in_string: re.Pattern[bytes] | None = None
    """Matches where a word in a string is a name, if the grammar does not see that."""
    before_callback: str = ""
    """A pattern for what precedes a method's name where that is given as text, to be called later.

    Its group `owner` is the word for the class or the object. Without it, that is the code's own.
    """

    @cached_property
    def query(self) -> Query:
        return self._compiled(self.query_files + self.imports_files)  # each compilation is slow

    @cached_property
    def imports_query(self) -> Query:
        return self._compiled(self.imports_files)

    @cached_property
    def cases_query(self) -> Query:
        return self._compiled(self.cases_files)

    @cached_property
    def scopes_query(self) -> Query:
        return self._compiled(self.scopes_files)

    def _compiled(self, names: tuple[str, ...]) -> Query:
        folder = Path(sys.modules[self.package].__path__[0])  # importlib.resources is slow to load
        source = "".join(folder.joinpath(name).read_text("utf-8") for name in names)
        return Query(self.language, source)
