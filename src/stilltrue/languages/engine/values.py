"""What names and expressions stand for, in any language that has a `scopes.scm`."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from tree_sitter import Node

from stilltrue.languages.engine.lexer import lexemes
from stilltrue.languages.engine.nesting import Nesting
from stilltrue.languages.engine.scopes import Holder, Scopes, Source
from stilltrue.languages.engine.sites import type_name
from stilltrue.languages.engine.tokens import is_comment
from stilltrue.languages.engine.written_types import CONTAINER_METHODS, INFERRED, named_types
from stilltrue.languages.outline import Chain, Kind, names_a_class
from stilltrue.languages.parsing.scoped_usage import ScopedUsage
from stilltrue.languages.parsing.syntax import text_of
from stilltrue.languages.usage import (
    CALL,
    ELEMENT,
    INSTANCE,
    MANY,
    SUPER,
    UNKNOWN,
    Declared,
    Trail,
    extended,
    trail_of,
)

if TYPE_CHECKING:
    from stilltrue.languages.engine.outline import QueryOutline

_SEPARATOR = re.compile(rb"(?P<receiver>\w*+)\s*+(?P<token>\?->|->|::|[?&]?\.)\s*+\Z")
_LOOK_BACK = 200
_MAX_ASSIGNMENTS = 8
"""A variable that is set this often may hold anything."""


class QueryValues(ScopedUsage):
    """Reads names by their bytes, since some lie where the grammar sees none, as in a macro."""

    is_exact = False  # what an import or a namespace brings in is not always known
    container_methods = CONTAINER_METHODS

    def __init__(self, outline: "QueryOutline") -> None:
        super().__init__(outline, outline.grammar.language)
        self._file, self._rules = outline, outline.grammar
        self.source, self.root = outline.source, outline.root
        self._lexed: dict[int, set[int]] = {}

    @cached_property
    def _scopes(self) -> Scopes:
        return Scopes(self._rules.scopes_query, self.root)

    def _name_at(self, start: int, end: int) -> tuple[str, int, int] | None:
        """Return the name that a word is, with its bytes; None in a comment, string or keyword."""
        rules, node = self._rules, self.root.descendant_for_byte_range(start, end)
        if node is None or is_comment(node):
            return None
        if self.source[start - 1 : start] == b"$" and node.parent and "$this" in rules.receivers:
            node = node.parent if node.parent.type in rules.names else node
        word = self.source[start:end].decode(errors="replace")
        if node.type in rules.names:
            return text_of(node).strip("`"), *node.byte_range
        if node.type in rules.unparsed:
            is_code = start - node.start_byte in self._lexed_names(node)
        elif node.type in rules.strings or "content" in node.type:
            is_code = bool(rules.name_in_string and rules.name_in_string.match(self.source, start))
        elif node.byte_range == (start, end) and not node.is_error:
            is_code = word in rules.receivers or word in rules.base_receivers
        else:  # the grammar skipped it
            is_code = node.is_error or self._file.is_hidden(start)
        return (word, start, end) if is_code else None

    def _lexed_names(self, node: Node) -> set[int]:
        if node.id not in self._lexed:
            found = lexemes(self.source[node.start_byte : node.end_byte])
            self._lexed[node.id] = {each.start for each in found if each.kind == "name"}
        return self._lexed[node.id]

    # Expressions

    def read_expression(self, node: Node) -> Sequence[Trail]:
        if source := self._scopes.expressions.get(node.id):
            return self._given_by(source)
        if node.type in self._rules.names or not node.named_child_count:
            is_word = node.type in self._rules.names or self._name_at(*node.byte_range)
            return self._named(text_of(node).strip("`"), node.start_byte) if is_word else [UNKNOWN]
        return [UNKNOWN]

    def _given_by(self, source: Source) -> Sequence[Trail]:
        capture, node = source
        if capture == "type":
            return list(self._instances(node))
        if capture == "callee" and text_of(node) in self._rules.receivers:
            return self.trails(node)
        steps = {"each": (ELEMENT,), "callee": (CALL,)}.get(capture, ())
        return extended(self.trails(node), *steps)

    def _held(self, holders: Iterable[Holder]) -> list[Trail]:
        """Return what a name holds: its declared type, or else all that it is given."""
        sources = [source for holder in holders for source in holder.sources]
        given = [each for each in sources if each.capture != "type"]
        typed = [each for each in sources if each.capture == "type"]
        typed = [each for each in typed if text_of(each.node) not in INFERRED]
        return [trail for each in typed or given for trail in self._given_by(each)] or [UNKNOWN]

    def _instances(self, written: Node) -> Iterator[Trail]:
        for chain, nesting in named_types(text_of(written)):
            yield from extended(self._type(chain, written.start_byte), INSTANCE, *[MANY] * nesting)

    def _type(self, chain: Chain, offset: int) -> list[Trail]:
        if not chain:
            return [UNKNOWN]
        if chain[0] in self._rules.receivers:
            trails = self._own_type(offset) or [UNKNOWN]
        else:
            keys = (".".join((*place, chain[0])) for place in self._enclosing(offset))
            inner = next((key for key in keys if self._defined(key) == "class"), None)
            trails = [Trail(Declared(inner) if inner else chain[0])]
        for name in chain[1:]:
            trails = self._members(trails, name)
        return trails

    def _named(self, name: str, offset: int) -> Sequence[Trail]:
        if (receivers := self._receivers(offset)) is not None:
            return self._members(receivers, name.lstrip("$"))
        if name in self._rules.receivers or name in self._rules.base_receivers:
            step = INSTANCE if name in self._rules.receivers else SUPER
            return extended(self._own_type(offset), step) or [UNKNOWN]
        if holders := self._variable(name, offset):
            if len(holders) >= _MAX_ASSIGNMENTS:
                return [UNKNOWN]
            return [trail for holder in holders for trail in self.bound_to(holder.name)]
        return [UNKNOWN] if name.startswith("$") else self._outer(name, offset)

    def _receivers(self, offset: int) -> Sequence[Trail] | None:
        """Return what the name at a byte is a member of, or None if it stands alone."""
        if offset in self._scopes.top_level:
            return None
        if receiver := self._scopes.receivers.get(offset):
            return self.trails(receiver)
        # No pattern matches in the arguments of a macro, or in code that did not parse.
        before = self.source[max(offset - _LOOK_BACK, 0) : offset].rstrip()
        match = before.endswith((b".", b">", b":")) and _SEPARATOR.search(before)
        if not match or match["token"].decode() not in self._rules.separators:
            return None
        base = max(offset - _LOOK_BACK, 0)
        token = self.root.descendant_for_byte_range(*(base + i for i in match.span("token")))
        if token is None or is_comment(token) or before.endswith(b".."):
            return None
        start, end = (base + each for each in match.span("receiver"))
        node = self.root.descendant_for_byte_range(start, end)
        is_word = start < end and node and node.byte_range == (start, end)
        return self.trails(node) if is_word else [UNKNOWN]

    def _members(self, receivers: Iterable[Trail], name: str) -> list[Trail]:
        trails = []
        for receiver in receivers:
            owner = receiver.start if isinstance(receiver.start, str) else ""
            if receiver.steps in ((), (INSTANCE,)) and self._is_added_here(owner, name):
                trails.append(Trail(Declared(f"{owner}.{name}")))
            elif not receiver.steps and self._is_namespace(owner, name):
                trails.append(Trail(name))
            else:
                trails.append(receiver.then(name))
        return trails

    def _is_added_here(self, owner: str, name: str) -> bool:
        """Return whether this file defines a member of a type that only another declares."""
        return not self._defined(owner) and bool(self._defined(f"{owner}.{name}"))

    def _is_namespace(self, owner: str, name: str) -> bool:
        """Return whether `owner` is no part of the name of what it holds as `name`."""
        if owner not in self.outline.namespaces or self._defined(f"{owner}.{name}"):
            return False
        return self._defined(owner) != "class" or (names_a_class(name) and not name.isupper())

    # Names

    @cached_property
    def _places(self) -> Nesting[Chain]:
        return Nesting(self._file.places)

    def _enclosing(self, offset: int) -> list[Chain]:
        """Return the names of the definitions around a byte and of their owners, inmost first."""
        names = self._places.around(offset)
        return list(dict.fromkeys(name[:n] for name in names for n in range(len(name), 0, -1)))

    def _owners(self, offset: int) -> list[str]:
        keys = (".".join(name) for name in self._enclosing(offset))
        return [key for key in keys if self._defined(key) in ("class", None)]

    def _own_type(self, offset: int) -> list[Trail]:
        return [self._trail_to(owner) for owner in self._owners(offset)[:1]]

    def _trail_to(self, key: str) -> Trail:
        is_nested = "." in key and self._defined(key)
        return Trail(Declared(key)) if is_nested else trail_of(tuple(key.split(".")))

    def _variable(self, name: str, offset: int) -> list[Holder]:
        """Return the places that decide a variable's value at a byte; none if it is no variable."""
        found: list[Holder] = []
        if offset in self._scopes.qualifiers:
            return found
        for scope in self._scopes.blocks.around(offset) if name in self._variables else ():
            holders = self._variables[name].get(scope, [])
            before = bisect_right(holders, offset, key=lambda each: each.name.start_byte)
            for holder in reversed(holders[max(before - _MAX_ASSIGNMENTS - 1, 0) : before]):
                is_its_source = any(
                    each.node.start_byte <= offset < each.node.end_byte for each in holder.sources
                )
                if not is_its_source:
                    found.append(holder)
                    if "assigned" not in holder.captures:
                        return found
        return found

    def _outer(self, name: str, offset: int) -> list[Trail]:
        """Return what a name that is no variable means: a member, or something at the top level."""
        outline, owners = self._file, self._owners(offset)
        if name.startswith("@"):
            return extended(self._own_type(offset), INSTANCE, name) or [UNKNOWN]
        for place in self._enclosing(offset) if self._rules.has_implicit_receiver else ():
            owner = ".".join(place)
            if name != place[-1] and self.kind(f"{owner}.{name}"):  # and not its constructor
                if owner in owners and self._defined(f"{owner}.{name}") != "class":
                    return self._members([self._trail_to(owner).then(INSTANCE)], name)
                return [Trail(Declared(f"{owner}.{name}"))]
        trails = [Trail(name)]
        if name in outline.definitions or name in outline.imports:
            return trails
        if name in outline.bare_names:
            trails.append(Trail(Declared(outline.bare_names[name])))
        trails += [trail_of((*opened, name)) for opened in outline.opened_types]
        is_type = names_a_class(name) and not name.isupper()
        if self._rules.has_implicit_receiver and (self._rules.has_capital_members or not is_type):
            trails += [self._trail_to(owner).then(INSTANCE, name) for owner in owners]
        return trails

    @cached_property
    def _variables(self) -> dict[str, dict[Node, list[Holder]]]:
        """The places that bind each name, by scope."""
        found: dict[str, dict[Node, list[Holder]]] = {}
        for _, holder in sorted(self._scopes.holders.items()):
            if scope := self.scope_bound(holder.name):
                name = text_of(holder.name).strip("`")
                found.setdefault(name, {}).setdefault(scope, []).append(holder)
        return found

    def scope_bound(self, name: Node) -> Node | None:
        holder = self._scopes.holders.get(name.start_byte)
        is_variable = holder and holder.captures != {"field"} and not self._definition_at(holder)
        return next(self._scopes.blocks.around(name.start_byte), None) if is_variable else None

    def bound_to(self, name: Node) -> Sequence[Trail]:
        return self._held([self._scopes.holders[name.start_byte]])

    # Declarations

    def find_declarations(self, key: str) -> Iterable[Node]:
        return (holder.name for holder in self._holders.get(key, ()))

    def _definition_at(self, holder: Holder) -> str:
        return next(filter(None, map(self._file.name_starts.get, holder.starts)), "")

    def _key_of(self, holder: Holder) -> str:
        """Return the dotted name that a holder declares, or "" for a variable."""
        if key := self._definition_at(holder):
            return key
        owners = self._owners(holder.name.start_byte) if "field" in holder.captures else ()
        return f"{owners[0]}.{text_of(holder.name).lstrip('$')}" if owners else ""

    @cached_property
    def _holders(self) -> dict[str, list[Holder]]:
        found = defaultdict(list)
        for holder in self._scopes.holders.values():
            found[self._key_of(holder)].append(holder)
        return {key: holders for key, holders in found.items() if key}

    def _defined(self, key: str) -> Kind | None:
        definition = self.outline.definitions.get(key)
        return definition.kind if definition else None

    def kind(self, key: str) -> Kind | None:
        kind = self._defined(key)
        if "." not in key or kind in ("class", "constant"):
            return kind
        captures = {each for holder in self._holders.get(key, ()) for each in holder.captures}
        return "constant" if "property" in captures or (captures and not kind) else kind

    def value(self, key: str) -> Sequence[Trail]:
        owner, _, name = key.rpartition(".")
        return self._held(self._holders.get(key) or self._holders.get(f"{owner}.@{name}", ()))

    def result(self, key: str) -> Sequence[Trail]:
        return self._held(it for it in self._holders.get(key, ()) if "field" not in it.captures)

    def bases(self, key: str) -> Sequence[Trail]:
        nodes = self._file.parents.get(key, ())
        return [
            it for node in nodes for it in self._type(type_name(text_of(node)), node.start_byte)
        ]

    def is_only_assigned(self, key: str) -> bool:
        return not self._defined(key)
