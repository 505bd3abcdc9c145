"""What a file defines, and what each definition is made of and refers to."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import blake2b
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from stilltrue.languages import language_of

if TYPE_CHECKING:
    from stilltrue.languages.syntax import Piece

END = "\n"
"""The token after each logical line."""
ENTRY = "\t"
"""The token before each entry of a mapping literal."""

Kind = Literal["function", "class", "constant", "file"]
Chain = tuple[str, ...]
"""A dotted name, in parts."""


class Binding(NamedTuple):
    """What an import makes a name stand for: `names` inside `module`. "" is this file."""

    module: str
    names: Chain = ()

    @property
    def spelled(self) -> str:
        return ".".join((self.module, *self.names))


Imports = dict[str, list[Binding]]


class Scope(NamedTuple):
    """The names that mean something else inside one definition."""

    variables: dict[str, Sequence[Chain]]
    """Each with the classes it is known to be an instance of."""
    imports: Imports
    also_outer: set[str]
    """Variables whose names stand for something outside in another part of the definition."""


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
        self.stands_for: list[Chain] = []
        """What a constant is another name for, or an instance of."""

    @cached_property
    def tokens(self) -> list[str]:
        return self.outline.tokens(self.pieces)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.tokens)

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
    def members(self) -> "list[Definition]":
        return [each for each in self.outline.definitions.values() if each.owner == self.name]

    def holds(self, symbol: str) -> bool:
        return self.kind == "file" or f"{symbol}.".startswith(f"{self.name}.")

    @cached_property
    def uses(self) -> Mapping[Chain, Sequence[Binding]]:
        """The outer names it refers to, each with the imports that bind its first part."""
        outline = self.outline
        if self.kind in ("class", "file"):
            chains = self.bases if self.kind == "class" else outline.chains(self.tokens, "")
            uses = {chain: outline.imports.get(chain[0], ()) for chain in chains}
            if self.kind == "file":  # what is left are other scopes' variables, or its own code
                uses = {chain: bindings for chain, bindings in uses.items() if bindings}
            return uses | {k: v for member in self.members for k, v in member.uses.items()}
        variables, imports, also_outer = outline.scope(self)
        uses = {}
        for head, *rest in outline.chains(self.tokens, self.short_name):
            meanings = []
            if head in imports or head in also_outer or head not in variables:
                meanings.append((head, *rest))
            if rest and (rest != [outline.constructor] or head == outline.own_constructor):
                meanings += [(*owner, *rest) for owner in variables.get(head, ())]
            for chain in meanings:
                uses[chain] = imports.get(chain[0]) or outline.imports.get(chain[0], ())
        return uses


class Outline:
    """Any text file, as one whole. Each language's subclass finds the definitions in it."""

    constructor: ClassVar[str] = ""
    """The method that calling a class runs."""
    own_constructor: ClassVar[str] = ""
    """The word that a method calls to run the constructor of its class, or of a base."""
    shares_folder: ClassVar[bool] = False
    """Whether the definitions of the files beside it are in scope."""

    def __init__(self, path: str, text: str) -> None:
        self.lines = text.rstrip().split("\n")
        self.definitions: dict[str, Definition] = {}
        self.imports: Imports = {}
        self.wildcards: list[str] = []
        """Modules whose every name is imported or exported here."""
        self.has_errors = False
        self.whole = Definition(self, "", "file")
        self.whole.spans.append((1, len(self.lines)))
        self.read(path, text)

    def read(self, path: str, text: str) -> None:
        """Fill in the definitions and imports."""

    def tokens(self, pieces: "Sequence[Piece]") -> list[str]:
        return [token for line in self.lines for token in (line.rstrip(), END)]

    def scope(self, definition: Definition) -> Scope:
        return Scope({}, {}, set())

    def submodule(self, module: str, name: str) -> str | None:
        """The module that `name` may be, where `module` does not define it."""
        return None

    def define(self, name: str, kind: Kind, *pieces: "Piece") -> Definition:
        from stilltrue.languages.syntax import line_span

        definition = self.definitions.setdefault(name, Definition(self, name, kind))
        if kind == "class" or definition.kind == "constant":
            definition.kind = kind
        for piece in pieces:
            if piece not in definition.pieces[-1:]:
                definition.pieces.append(piece)
                definition.spans.append(line_span(piece))
        return definition

    def chains(self, tokens: Sequence[str], own_name: str) -> Iterator[Chain]:
        """The dotted names among `tokens`, but for the one that declares `own_name`."""
        chain: list[str] = []
        called: list[list[str]] = []  # for each open bracket, the class that it makes one of
        previous, is_new = "", False
        for token in tokens:
            follows_dot, is_name = previous in (".", "?."), token.strip("#$").isidentifier()
            if is_name and follows_dot:
                chain += [token] if chain else []
            elif token not in (".", "?."):
                if chain and previous != ")":
                    is_call = (token == "(" or is_new) and self.constructor
                    yield (*chain, self.constructor) if is_call else tuple(chain)
                if token == "(":
                    called.append(chain if chain and names_a_class(chain[-1]) else [])
                chain = [token] if is_name and token != own_name else []
                if token == ")" and called:
                    chain = called.pop()  # for `Parser().parse`
                own_name, is_new = "" if token == own_name else own_name, previous == "new"
            previous = token


def names_a_class(name: str) -> bool:
    """By convention."""
    return name == "super" or name.lstrip("_")[:1].isupper()


def outline_of(path: str, text: str) -> Outline:
    """Parse `text`. This is what loads tree-sitter."""
    if (language := language_of(path)) is None:
        return Outline(path, text)
    return language.outline(path, text)


def declared_names(path: str, text: str) -> set[str]:
    """A quick guess, without parsing, at the top-level names and `.method` names defined."""
    if (language := language_of(path)) is None:
        return set()
    return set(language.declared_names(f"\n{text}"))
