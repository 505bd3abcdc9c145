"""Where a file uses names, in any language that has a `scopes.scm`."""

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from stilltrue import deadline
from stilltrue.languages.engine.nesting import Nesting
from stilltrue.languages.engine.sites import type_name
from stilltrue.languages.engine.tokens import is_comment
from stilltrue.languages.engine.values import QueryValues
from stilltrue.languages.outline import Definition, Unparsed
from stilltrue.languages.parsing.syntax import text_of
from stilltrue.languages.usage import (
    INSTANCE,
    SUPER,
    UNKNOWN,
    Mention,
    Trail,
    extended,
    trail_of,
)

_WORD = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*+")
_OPENS_CALL = re.compile(rb"[ \t]*+\(")
_NEAR = 200


class QueryUsage(QueryValues):
    """Tries every word of the code, since some names lie where the grammar sees none."""

    def mentions(self, name: str) -> Iterator[Mention]:
        word = name.rstrip("?!=").encode(errors="replace")
        for match in re.finditer(rb"%b(?<!\w%b)(?!\w)" % ((re.escape(word),) * 2), self.source):
            if (mention := self._mention_at(*match.span())) and mention.name == name:
                yield mention
            elif trails := self._called_back(name, match.start()):
                line = self._file.line_at(match.start())
                yield Mention(line, match.start(), trails, is_by_convention=True, name=name)
        yield from self._members_and_imports(name)

    def mentions_in(self, definition: Definition) -> Iterator[Mention]:
        for start, end in self._file.byte_ranges(definition):
            for match in _WORD.finditer(self.source, start, end):
                deadline.check()
                if mention := self._mention_at(*match.span()):
                    yield mention

    def has_variable(self, function: Definition, name: str) -> bool:
        holders = (it for each in self._variables.get(name, {}).values() for it in each)
        ranges = list(self._file.byte_ranges(function))
        return any(start <= it.name.start_byte < end for it in holders for start, end in ranges)

    def mention(self, node: Node) -> Mention | None:
        return self._mention_at(*node.byte_range)

    def _mention_at(self, start: int, end: int) -> Mention | None:
        if symbol := self._scopes.sent.get(start):
            name, line = text_of(symbol)[1:], self._file.line_at(start)
            return Mention(line, start, [UNKNOWN.then(name)], is_called=True, name=name)
        found = self._name_at(start, end)
        if not found:
            return None
        name, start, end = found
        scopes, rules = self._scopes, self._rules
        is_called = start in scopes.called or bool(_OPENS_CALL.match(self.source, end))
        holder = scopes.holders.get(start)
        if (
            start in self._file.name_starts
            or (holder and holder.captures != {"field"})
            or (start in scopes.labels and not is_called and not self._is_own_field(name, start))
            or any(scopes.ignored.around(start))
        ):
            return None
        if start in scopes.inherited:
            name = next(self._places.around(start), ("",))[-1]
            trails, is_called = extended(self._own_type(start), SUPER, name), True
        elif (receivers := self._receivers(start)) is not None:
            name = name.lstrip("$")
            trails = self._members(receivers, name)
            trails += extended(receivers, f"{name}=") if start in scopes.setters else ()
        elif name in rules.receivers or name in rules.base_receivers:
            trails = self._constructed(name, start) if is_called else []
        else:
            is_variable = name.startswith("$") or self._variable(name, start)
            is_hidden = is_variable and not (is_called and rules.has_implicit_receiver)
            trails = [] if is_hidden else self._outer(name, start)
        if not trails:
            return None
        is_base = name in self._bases.around(start)
        line = self._file.line_at(start)
        return Mention(
            line,
            start,
            trails,
            "subclass" if is_base else "reference",
            is_called,
            is_type=start in scopes.qualifiers,
            name=name,
        )

    def _called_back(self, name: str, offset: int) -> list[Trail]:
        """Return the method that a name means, if it is written as in `before_save :name`."""
        if not (before := self._rules.before_callback):
            return []
        pattern = re.compile(rf"(?:{before})(?={re.escape(name)}(?![\w?!]))".encode())
        near = pattern.finditer(self.source, max(offset - _NEAR, 0), offset + _NEAR)
        match = next((each for each in near if each.end() == offset), None)
        node = self.root.descendant_for_byte_range(offset, offset + 1)
        if match is None or node is None or is_comment(node):
            return []
        if owner := match.groupdict().get("owner"):
            return self._members(self._named(owner.decode(), match.start("owner")), name)
        return self._members(extended(self._own_type(offset), INSTANCE), name)

    def _is_own_field(self, name: str, offset: int) -> bool:
        """Return whether a name is a field of `self` that no method shares its name with."""
        receiver = self._scopes.receivers.get(offset)
        owners = (
            self._owners(offset) if receiver and text_of(receiver) in self._rules.receivers else []
        )
        return any(self.kind(f"{owner}.{name}") == "constant" for owner in owners[:1])

    @cached_property
    def _bases(self) -> Nesting[str]:
        nodes = (node for each in self._file.parents.values() for node in each)
        return Nesting((*node.byte_range, type_name(text_of(node))[-1]) for node in nodes)

    def _constructed(self, word: str, offset: int) -> list[Trail]:
        """Return the classes whose constructor `this(...)` or `super(...)` runs."""
        if word in self._rules.receivers:
            return self._own_type(offset)
        return [base for owner in self._owners(offset)[:1] for base in self.bases(owner)[:1]]

    def _members_and_imports(self, name: str) -> Iterator[Mention]:
        for definition in self.outline.definitions.values():
            if definition.owner and definition.short_name == name:
                line = self._line_spelling(name, definition.extent[0])
                owner = trail_of(tuple(definition.owner.split(".")))
                yield Mention(line, _start_of(definition), [owner], "member")
        for local, bindings in self.outline.imports.items():
            if trails := [Trail(each) for each in bindings if each.names[-1:] == (name,)]:
                yield Mention(self._line_spelling(name, 1), -1, trails, "import", alias=local)

    def _line_spelling(self, name: str, first: int) -> int:
        lines = enumerate(self.outline.lines[first - 1 :], first)
        return next((number for number, line in lines if name in line), first)


def _start_of(definition: Definition) -> int:
    piece = definition.pieces[0]
    return 0 if isinstance(piece, Unparsed) else piece.start_byte
