"""Says which of a definition's tokens never run, and what outside them affects its meaning.

Anchors store hashes of `conditions` and `details`, so these belong to a language's scheme, as its
tokens do. Nothing is stored of `behaviour`.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar

from stilltrue.languages.outline import Definition, Outline, Unparsed

if TYPE_CHECKING:
    from tree_sitter import Node


class Semantics:
    """The defaults that suit most languages. A language's subclass overrides those that do not."""

    construction_hooks: ClassVar[tuple[str, ...]] = ()
    """The methods besides the constructor that making an instance runs."""
    initialiser: ClassVar[str] = ""
    """The function that runs by itself when its file is loaded."""

    def behaviour(self, definition: Definition) -> list[str]:
        """Return a definition's tokens without annotations and casts that do nothing when run."""
        return definition.tokens

    def own_part(self, constant: Definition) -> list[str]:
        """Return a constant's tokens without the other constants that its statement sets."""
        return constant.tokens

    def visibility_variants(self, name: str) -> Iterable[str]:
        """Return the spellings of a name that differ from it only in who may use it."""
        return ()

    def conditions(self, definition: Definition) -> list[str]:
        """Return the tokens of each `if` that decides whether a definition exists."""
        return [
            token
            for piece in definition.pieces
            if not isinstance(piece, Unparsed)
            for token in _conditions_around(definition.outline, piece)
        ]

    def details(self, definition: Definition) -> list[str]:
        """Return what tells apart two definitions that have equal tokens but differ in meaning."""
        return []

    def module_name(self, outline: Outline) -> str:
        """Return the name that importing this file binds, if the file itself declares it."""
        return ""


def _conditions_around(outline: Outline, node: "Node") -> Iterator[str]:
    while parent := node.parent:
        if condition := _condition_of(parent):
            yield from (parent.type, parent.children[0].type, *outline.tokens([condition]))
            branches = parent.children_by_field_name("alternative")
            if node in branches:
                earlier = filter(None, map(_condition_of, branches[: branches.index(node)]))
                yield from ("else", *outline.tokens(list(earlier)))
        node = parent


def _condition_of(node: "Node") -> "Node | None":
    is_directive = node.type.startswith("preproc")  # those are read from lines, parsed or not
    return None if is_directive else node.child_by_field_name("condition")
