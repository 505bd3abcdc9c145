"""The table that tells the engine how to read one language."""

from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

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
    """The package that holds the query, in `definitions.scm`."""
    query_files: tuple[str, ...] = ("definitions.scm",)

    # Definitions
    wrappers: frozenset[str] = frozenset()
    """Parents that belong to the definition inside them, as `template <...>` does."""
    has_local_functions: bool = False
    """Whether a function inside another is a definition too, named `outer.inner`."""
    numbered: frozenset[str] = frozenset()
    """Constants whose value follows from their place, unless they have a `value` field."""

    # References
    names: frozenset[str] = frozenset({"identifier"})
    """Nodes that are one name."""
    separators: frozenset[str] = frozenset({"."})
    """The tokens between a receiver and its member."""
    type_arguments: frozenset[str] = frozenset({"type_arguments"})
    """Nodes that may interrupt a dotted name."""
    receivers: frozenset[str] = frozenset({"this"})
    """The words for a method's own object or type."""
    base_receivers: frozenset[str] = frozenset({"super"})
    """The words for the base of its type."""
    has_implicit_receiver: bool = True
    """Whether a bare `total()` can mean a member of the enclosing type."""

    @cached_property
    def query(self) -> Query:
        folder = files(self.package)
        source = "".join(folder.joinpath(name).read_text("utf-8") for name in self.query_files)
        return Query(self.language, source)
