"""The table that tells the engine how to read one language."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files
from typing import TYPE_CHECKING

from tree_sitter import Language, Node, Query

from stilltrue.languages.syntax import Item

if TYPE_CHECKING:
    from stilltrue.languages.engine.tokens import Tokenizer

Rewrite = Callable[["Tokenizer", Node], list[Item]]
"""A function that gives the tokens and child nodes which stand for a node."""


def words(text: str) -> frozenset[str]:
    """Return the set of the space-separated words in `text`."""
    return frozenset(text.split())


@dataclass(frozen=True)
class Grammar:
    """What the engine cannot tell from a language's query. Sets hold node types unless they say."""

    language: Language
    package: str
    """The package that holds the query, in `definitions.scm`."""
    query_files: tuple[str, ...] = ("definitions.scm",)

    # Definitions
    attributes: frozenset[str] = frozenset()
    """Siblings that belong to the definition after them."""
    wrappers: frozenset[str] = frozenset()
    """Parents that belong to the definition inside them, as `template <...>` does."""
    numbered: frozenset[str] = frozenset()
    """Constants whose value follows from their place, unless they have a `value` field."""

    # Tokens
    blocks: frozenset[str] = frozenset()
    """Nodes whose children are each a logical line. Their `;` and `,` are only separators."""
    entries: frozenset[str] = frozenset()
    """One entry of a mapping literal."""
    imports: frozenset[str] = frozenset()
    """Statements that a formatter may sort. They hold no references."""
    atoms: frozenset[str] = frozenset()
    """Nodes that are one token, exactly as written."""
    numbers: frozenset[str] = frozenset()
    strings: frozenset[str] = frozenset()
    """Nodes whose text counts exactly, white space included, apart from `interpolations`."""
    interpolations: frozenset[str] = frozenset()
    """The code inside a string."""
    string_joiner: str | None = None
    """The operator with which a formatter may split a long string. "" is no operator at all."""
    optional: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For a node type, the types of those children that mean nothing in it."""
    rewrites: Mapping[str, Rewrite] = field(default_factory=dict)
    """For a node type that has several spellings, the function that picks one."""
    is_free_form: bool = False
    """Whether it has C's comments and ignores line breaks, so that a lexer alone can read it."""
    always_lexed: bool = False
    """Whether tokens come from that lexer even where the grammar accepts the code."""
    lexeme: re.Pattern[str] | None = None
    """If it is not free-form, one word or `comment` of rejected code. Else exact lines count."""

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
