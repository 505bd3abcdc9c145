"""Finds where a file uses a name, and the steps that lead to what the name means there.

A `Usage` reads one file alone. It answers with trails, which `symbols/` follows into other files.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple

from stilltrue.languages.outline import (
    Binding,
    Chain,
    Definition,
    Kind,
    Outline,
    Piece,
    Unparsed,
)

CALL = "()"
"""The step to what calling a function returns, or to the object that calling a class makes."""
INSTANCE = ":"
"""The step from a type to a value that is declared to have it, or one of its subtypes."""
SUPER = "^"
"""The step from a class to its bases."""
MANY = "[+]"
"""The step from a value to a list or a map of such values."""
ELEMENT = "[-]"
"""The step back from a list or a map to one of its values."""


class Declared(NamedTuple):
    """Something that this file declares. The key of a definition is its dotted name."""

    key: str


class Trail(NamedTuple):
    """The steps that lead from a name to a value.

    The trail of `make().total` starts at `make`, and has the steps `CALL` and `total`.
    """

    start: str | Binding | Declared | None
    """A name at the top level of the file, an import, a declaration, or None if it is unknown."""
    steps: Chain = ()

    def then(self, *steps: str) -> "Trail":
        return Trail(self.start, (*self.steps, *steps))


UNKNOWN = Trail(None)
FOREIGN = Trail("", (INSTANCE,))
"""A value that no definition in the project describes, such as a literal."""

Role = Literal["reference", "subclass", "import", "member"]


class Mention(NamedTuple):
    """One place where code spells a name."""

    line: int
    """Its line, or 0 if the mention only records a definition's `alias`."""
    offset: int
    trails: Sequence[Trail]
    """A trail to each thing that it may mean. Each ends with the name, except for a variable."""
    role: Role = "reference"
    """`subclass` names a base. `member` declares a member, and its trails lead to the owner."""
    is_called: bool = False
    is_type: bool = False
    """Whether only a type can stand here, and so no function of the same name."""
    is_by_convention: bool = False
    """Whether a framework gives the name its meaning, as pytest does for a fixture."""
    alias: str = ""
    """The new name that the code gives to the same thing, such as `b` in `import a as b`."""
    name: str = ""
    """The name that is spelled. Only `mentions_in` fills it in."""


def extended(trails: Iterable[Trail], *steps: str) -> list[Trail]:
    return [trail.then(*steps) for trail in trails]


def trail_of(chain: Chain) -> Trail:
    return Trail(chain[0], chain[1:])


class Usage:
    """Finds the mentions of names in one file, and says what its declarations hold.

    This class works from the outline alone. A language's subclass also reads scopes and types.
    """

    is_exact: ClassVar[bool] = False
    """Whether it knows the language's scopes, so that an unresolved name is not a use."""
    default_export: ClassVar[str] = ""
    """The name of an export that importers take without spelling it."""
    common_members: ClassVar[frozenset[str]] = frozenset()
    """The names of the members of built-in types, which say little about a receiver."""
    own_receivers: ClassVar[tuple[str, ...]] = ()
    """What a method writes before a dot to mean its own object. Where there are any, a file that
    has `.name` only after these is not parsed, unless it is related to the class."""
    container_methods: ClassVar[Mapping[str, int]] = {}
    """The methods of lists and maps, each with 0 if it returns one value and 1 if several."""
    implements_implicitly: ClassVar[bool] = False
    """Whether having an interface's methods is the only way to implement it."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline

    def mentions(self, name: str) -> Iterator[Mention]:
        """Yield every place where `name` is code, and neither a comment nor a string."""
        yield from ()

    def mentions_in(self, definition: Definition) -> Iterator[Mention]:
        """Yield a mention for every name in a definition's code, its members' included."""
        yield from ()

    def has_variable(self, function: Definition, name: str) -> bool:
        """Return whether a function declares a variable, a parameter or a function of this name."""
        return False

    def default_imports(self) -> Iterator[Mention]:
        """Yield the places that take a module's default export without spelling its name."""
        yield from ()

    def holder(self, mention: Mention) -> str:
        """Return the name of the innermost definition around a mention; "" at top level."""
        around = [
            each
            for each in self.outline.definitions.values()
            if any(first <= mention.line <= last for first, last in each.spans)
            and _is_in(each.pieces, mention.offset)
        ]
        # A constant may hold the whole `if` around it, and so the definitions beside it.
        innermost = max(
            around, key=lambda each: (each.name.count("."), each.kind != "constant"), default=None
        )
        return innermost.name if innermost else ""

    def imported(self, name: str) -> Sequence[Binding]:
        """Return the imports and exports that bind a name at the top level."""
        return self.outline.imports.get(name, ())

    def kind(self, key: str) -> Kind | None:
        """Return what a key declares, or None if nothing. A member's is `Owner.name`."""
        definition = self.outline.definitions.get(key)
        return definition.kind if definition else None

    def value(self, key: str) -> Sequence[Trail]:
        """Return what a constant, a field or a property holds."""
        return [UNKNOWN]

    def result(self, key: str) -> Sequence[Trail]:
        """Return what calling a function gives."""
        return [UNKNOWN]

    def bases(self, key: str) -> Sequence[Trail]:
        """Return the types that a type extends, implements or embeds."""
        definition = self.outline.definitions.get(key)
        return [trail_of(chain) for chain in definition.bases] if definition else []

    def required_members(self, key: str) -> Sequence[str] | None:
        """Return the methods that let any type stand in for this one; None if only subtypes do."""
        return None

    def is_only_assigned(self, key: str) -> bool:
        """Return whether a field is only set by methods, so that a base may declare it."""
        return False


def _is_in(pieces: Iterable[Piece], offset: int) -> bool:
    return any(
        isinstance(piece, Unparsed) or piece.start_byte <= offset < piece.end_byte
        for piece in pieces
    )
