"""What a file defines, and what each definition is made of."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from hashlib import blake2b
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, TypeAlias, Union

if TYPE_CHECKING:
    from tree_sitter import Node

    from stilltrue.languages.semantics import Semantics
    from stilltrue.languages.usage import Usage

END = "\n"
"""The token after each logical line."""
ENTRY = "\t"
"""The token before each entry of a mapping literal."""

Kind = Literal["function", "class", "constant", "file"]
Chain = tuple[str, ...]
"""A dotted name, in parts."""


class Unparsed(NamedTuple):
    """Code that the grammar rejects, which can only be compared as text."""

    text: str
    first_line: int
    last_line: int


Piece: TypeAlias = Union["Node", Unparsed]
"""A stretch of a definition's code."""


def line_span(piece: Piece) -> tuple[int, int]:
    """Return the first and last line of a piece, counted from 1."""
    if isinstance(piece, Unparsed):
        return piece.first_line, piece.last_line
    return piece.start_point.row + 1, piece.end_point.row + 1


class Binding(NamedTuple):
    """What an import makes a name stand for: `names` inside `module`. "" is this file."""

    module: str
    names: Chain = ()

    @property
    def spelled(self) -> str:
        return ".".join((self.module, *self.names))


Imports = dict[str, list[Binding]]


def fingerprint(tokens: Sequence[str]) -> str:
    spelled = "".join(f"{len(token)}:{token}" for token in tokens)
    return blake2b(spelled.encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


class Definition:
    """Everything in a file that defines one name: overloads and accessors count together."""

    def __init__(self, outline: "Outline", name: str, kind: Kind) -> None:
        self.outline = outline
        self.name = name
        self.kind = kind
        self.owner, _, self.short_name = name.rpartition(".")
        self.pieces: list[Piece] = []
        self.spans: list[tuple[int, int]] = []
        self.bases: list[Chain] = []
        self.heritage: list[Piece] = []
        """Where a class names its bases."""

    @cached_property
    def tokens(self) -> list[str]:
        return self.outline.tokens(self.pieces)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.tokens)

    @cached_property
    def headings(self) -> list[list[str]]:
        """The tokens before its name, such as `partial class`, in each piece that has the name."""
        pieces = (self.outline.tokens([piece]) for piece in self.pieces)
        return [tokens[: tokens.index(self.name)] for tokens in pieces if self.name in tokens]

    @property
    def lines(self) -> list[str]:
        every = self.outline.lines
        return [line for first, last in self.spans for line in every[first - 1 : last]]

    @property
    def extent(self) -> tuple[int, int]:
        """Its first and last line."""
        return self.spans[0][0], self.spans[-1][1]

    @property
    def owner_bases(self) -> str:
        """The fingerprint of its class's bases; "" if there are none."""
        owner = self.outline.definitions.get(self.owner)
        return fingerprint(self.outline.tokens(owner.heritage)) if owner and owner.heritage else ""

    @property
    def members(self) -> "Sequence[Definition]":
        """The definitions directly inside it."""
        return self.outline.members_of(self.name)

    def holds(self, symbol: str) -> bool:
        """Return whether `symbol` is this definition, or is inside it."""
        return self.kind == "file" or f"{symbol}.".startswith(f"{self.name}.")


class Outline(ABC):
    """A file's definitions and imports.

    Each language's subclass finds the definitions. `PlainOutline` reads any text as one whole.
    """

    constructor: ClassVar[str] = ""
    """The method that calling a class runs."""
    own_constructor: ClassVar[str] = ""
    """The word that a method calls to run the constructor of its class, or of a base."""

    def __init__(self, path: str, text: str) -> None:
        self.lines = text.rstrip().split("\n")
        self.definitions: dict[str, Definition] = {}
        self.imports: Imports = {}
        self.wildcards: list[str] = []
        """Modules whose every name is imported or exported here."""
        self.namespaces: set[str] = set()
        """The namespaces that it opens, which its definitions' names leave out."""
        self.syntax_tree: Node | None = None
        """The root of its syntax tree, if it is code."""
        self.has_errors = False
        self.derived: dict[type, object] = {}
        """What other modules have worked out from it, by its class. It is dropped with it."""
        self.whole = Definition(self, "", "file")
        self.whole.spans.append((1, len(self.lines)))
        try:
            self.read(path, text)
        except RecursionError:  # blocks nested hundreds deep, which only a generator writes
            self._read_as_text(text)

    def read(self, path: str, text: str) -> None:  # noqa: B027
        """Fill in the definitions and imports."""

    @cached_property
    @abstractmethod
    def semantics(self) -> "Semantics":
        """What the tokens of this language do not tell."""

    @cached_property
    @abstractmethod
    def usage(self) -> "Usage":
        """Where the file uses a name, and what its values are."""

    def _read_as_text(self, text: str) -> None:
        self.definitions.clear()
        self.has_errors = True
        self.whole.pieces = [Unparsed(text, 1, len(self.lines))]

    def find(self, symbol: str) -> Definition | None:
        """Return the definition with a dotted name, or the whole file if `symbol` is ""."""
        return self.definitions.get(symbol) if symbol else self.whole

    def members_of(self, owner: str) -> Sequence[Definition]:
        """Return the definitions directly inside a type, which another file may declare."""
        return self._by_owner.get(owner, ())

    @cached_property
    def _by_owner(self) -> dict[str, list[Definition]]:
        by_owner: dict[str, list[Definition]] = {}
        for each in self.definitions.values():
            by_owner.setdefault(each.owner, []).append(each)
        return by_owner

    def tokens(self, pieces: Sequence[Piece]) -> list[str]:
        return [token for line in self.lines for token in (line.rstrip(), END)]

    @property
    def has_implicit_receiver(self) -> bool:
        """Whether a method may name its object's members with no `this` before them."""
        return False

    def node_at(self, piece: Unparsed) -> "Node | None":
        """Return the syntax that starts where a piece does that was read without the grammar."""
        return None

    def submodule(self, module: str, name: str) -> str | None:
        """The module that `name` may be, where `module` does not define it."""
        return None

    def define(self, name: str, kind: Kind, *pieces: Piece) -> Definition:
        """Add `pieces` to the definition of a dotted name, which is made if it is new."""
        definition = self.definitions.setdefault(name, Definition(self, name, kind))
        if kind == "class" or definition.kind == "constant":
            definition.kind = kind
        for piece in pieces:
            if piece not in definition.pieces[-1:]:
                definition.pieces.append(piece)
                definition.spans.append(line_span(piece))
        return definition


def names_a_class(name: str) -> bool:
    """Guess from its capital letter whether a name is a class's."""
    return name == "super" or name.lstrip("_")[:1].isupper()
