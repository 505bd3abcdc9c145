"""Reads a file's signatures and calls. Each language's `calls.py` fills in the table."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar

from tree_sitter import Node

from stilltrue.languages.fitting import Arguments, Matching, Parameter, Signature
from stilltrue.languages.outline import Outline
from stilltrue.languages.parsing.lists import entries, following, list_after
from stilltrue.languages.parsing.syntax import text_of

NEVER = "(?!)"
"""The pattern for what a language does not have."""


class Calls(ABC):
    """What the functions of one file take, and what its calls pass.

    The patterns are searched for in one entry of a list, as `lists.entries` spells it. Wherever
    the answer is in doubt it is None, and nothing is then called broken.
    """

    parameter_name: ClassVar[str] = r"(\w+)(?: \[\])*(?: =.*)?$"
    """Its group is a parameter's name."""
    optional: ClassVar[str] = " = "
    rest: ClassVar[str] = r"^[^=]*\.\.\."
    """A parameter that takes any number of arguments."""
    named_rest: ClassVar[str] = NEVER
    receiver: ClassVar[str] = NEVER
    """A first parameter that takes the object before the dot."""
    no_parameter: ClassVar[str] = NEVER
    """An entry for which a call passes nothing."""

    argument_lists: ClassVar[tuple[str, ...]] = ("argument_list", "arguments")
    argument_name: ClassVar[str] = NEVER
    """Its group is the name by which an argument is passed."""
    spread: ClassVar[str] = NEVER
    no_argument: ClassVar[str] = NEVER

    has_overloads: ClassVar[bool] = False
    """Whether a method hides none that it inherits, so that a call may mean any of them."""
    marks_overrides: ClassVar[bool] = False
    """Whether a method that is not marked as an override overrides nothing."""
    has_open_objects: ClassVar[bool] = False
    """Whether an assignment can give an object a field that its class does not declare."""
    has_open_globals: ClassVar[bool] = False
    """Whether a host or a tool may supply any name that a file stops importing."""
    matching: ClassVar[Matching] = "same"
    built_in: ClassVar[frozenset[str]] = frozenset()
    """Names and members that exist without a definition, so that a project's own can go."""
    makes_names: ClassVar[str] = NEVER
    """Code by which a file or a type may have names that it does not spell out."""
    sets_fields: ClassVar[str] = NEVER
    """Code by which an object gets fields that are named at run time, as when it is unpickled."""
    other_constructor: ClassVar[str] = NEVER
    """Code by which calling a type may run something else than its written constructors."""
    plain_bases: ClassVar[frozenset[str]] = frozenset()
    """The bases from outside a project that add no members to a class."""

    def __init__(self, outline: Outline, path: str) -> None:
        self.outline = outline
        self.path = path

    @property
    @abstractmethod
    def root(self) -> Node:
        """The syntax tree in which the file's mentions lie."""

    @abstractmethod
    def overloads(self, key: str) -> Iterable[Signature | None]:
        """Yield the signature of each declaration of a name."""

    def signatures(self, key: str) -> list[Signature] | None:
        """Return each way in which a function can be called."""
        found = list(self.overloads(key))
        known = [each for each in found if each is not None]
        return known if known and len(known) == len(found) else None

    def arguments(self, offset: int) -> Arguments | None:
        """Return what is passed to the name at a byte, or None if it is not surely called."""
        name = self.name_at(offset)
        brackets = list_after(name, self.argument_lists) if name else None
        return self.read_arguments(brackets) if brackets else None

    def lacks_await(self, offset: int) -> bool:
        """Return whether the call of the name at a byte is surely wrong for an async function."""
        name = self.name_at(offset)
        brackets = list_after(name, self.argument_lists) if name else None
        call = brackets.parent if brackets else None
        return call is not None and self.needs_result(call)

    def needs_result(self, call: Node) -> bool:
        """Return whether the code around a call has no use for a promise of its result."""
        return False

    def passes_receiver(self, offset: int, is_through_type: bool) -> bool:
        """Return whether a method's object is the first argument of the call at a byte."""
        return is_through_type

    def may_fail(self, offset: int) -> bool:
        """Return whether the code at a byte is ready for an error, as a test of one is."""
        return False

    def is_assigned(self, offset: int) -> bool:
        """Return whether the name at a byte is being set, and may come to exist by that."""
        name = self.name_at(offset) if self.has_open_objects else None
        after = following(name) if name else None
        return after is not None and after.type == "="

    def may_make_names(self, key: str) -> bool:
        """Return whether a type, or the file for "", may have members that it does not define."""
        definition = self.outline.find(key) or self.outline.whole
        return bool(re.search(self.makes_names, "\n".join(definition.lines)))

    def only_implements(self, key: str) -> bool:
        """Return whether a type's own bases are all interfaces that can hold no code."""
        return False

    def may_set(self, key: str, name: str, is_method: bool) -> bool:
        """Return whether a type may give its objects a member as it runs.

        Such code nearly always copies data, so it stands in only for a method that the file quotes.
        """
        definition = self.outline.find(key) or self.outline.whole
        is_quoted = re.search(f"[\"'`]{re.escape(name)}[\"'`]", "\n".join(self.outline.lines))
        sets = re.search(self.sets_fields, "\n".join(definition.lines))
        return bool(sets and (is_quoted or not is_method))

    def makes_constructor(self, key: str, *, is_inherited: bool) -> bool:
        """Return whether calling a type may run something else than its written constructors."""
        definition = self.outline.find(key) or self.outline.whole
        return bool(re.search(self.other_constructor, "\n".join(definition.lines)))

    def may_copy(self, passed: Arguments) -> bool:
        """Return whether a constructor that the compiler writes may take these arguments."""
        return False

    def unlisted_members(self, key: str) -> Sequence[str]:
        """Return the methods of a type that are no definitions, such as those of an interface."""
        return self.outline.usage.required_members(key) or ()

    def exports(self) -> set[str] | None:
        """Return the names that the file exports, or None if it need not list them."""
        return None

    def name_at(self, offset: int) -> Node | None:
        return self.root.descendant_for_byte_range(offset, offset + 1) if offset >= 0 else None

    def read_arguments(self, brackets: Node) -> Arguments | None:
        if (written := entries(brackets)) is None:
            return None
        positional, names, is_spread = 0, [], False
        for entry in written:
            if re.search(self.spread, entry):
                is_spread = True
            elif named := re.search(self.argument_name, entry):
                names.append(named[1])
            elif not re.search(self.no_argument, entry):
                positional += 1
        return Arguments(positional, tuple(names), is_spread)

    def read_signature(self, written: Sequence[str]) -> Signature:
        """Return the signature that a list of parameters gives."""
        parameters: list[Parameter] = []
        has_receiver = bool(written and re.search(self.receiver, written[0]))
        more_by_position = more_by_name = False
        for entry in written[has_receiver:]:
            if re.search(self.named_rest, entry):
                more_by_name = True
            elif re.search(self.rest, entry):
                more_by_position = True
            elif not re.search(self.no_parameter, entry):
                parameters.append(self.read_parameter(entry, is_after_rest=more_by_position))
        return Signature(tuple(parameters), more_by_position, more_by_name, has_receiver)

    def read_parameter(self, entry: str, *, is_after_rest: bool) -> Parameter:
        name = re.search(self.parameter_name, entry)
        by_name = self.argument_name != NEVER
        is_required = not re.search(self.optional, entry)
        return Parameter(name[1] if name else "", is_required, not is_after_rest, by_name)


def member_taken(call: Node) -> str:
    """Return `size` for the call in `load().size`, or "" if no member of its result is taken."""
    dot = call.next_sibling
    is_access = dot is not None and text_of(dot) in (".", "?.")
    return text_of(dot.next_sibling) if dot and is_access else ""
