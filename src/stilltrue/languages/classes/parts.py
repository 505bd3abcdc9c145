"""The code of a class that governs its methods from outside them, in any language.

Each part is a `Definition` with a name that no code can have, so it is
recorded, compared, shown and screened as any used definition is:

| Name | Code |
|---|---|
| `Cart.<settings>` | The class's decorators, and the statements and settings in its body |
| `Cart.<set-limit>` | What sets the field `limit`, with its defaults and conditions |
| `Cart.pay.<preface>` | A macro above the method, or the line that opens its `extension` block |
| `<set-limit>` | The same for a variable of the module |
| `<directives>` | What the top of the file says of all its code, such as `"use server"` |

Grammars name their nodes much alike, so these are told by words in a node's type.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from tree_sitter import Node

from stilltrue.languages.classes.fields import INHERITED, FieldAccess, leaves, nodes_of, walk
from stilltrue.languages.outline import Definition, Outline, Unparsed, line_span, names_a_class
from stilltrue.languages.parsing.syntax import text_of

SETTINGS = "<settings>"
PREFACE = "<preface>"
DIRECTIVES = "<directives>"
_SETTER = "<set-{}>"

_DECORATORS = frozenset({"decorator", "annotation", "marker_annotation", "attribute",
                         "attribute_list", "attribute_item", "attribute_declaration"})  # fmt: skip
_FOR_A_LINTER = re.compile(r"#\[(?:allow|warn|deny|expect)\(|@Suppress(?:Warnings)?\(")
_MODIFIER_LISTS = frozenset({"modifiers", "decorated_definition", "export_statement"})
_STATEMENTS = frozenset({"expression_statement", "call", "if_modifier", "unless_modifier",
                         "assignment", "use_declaration"})  # fmt: skip
_ONLY_ABOUT_OTHERS = frozenset({"private", "protected", "public", "module_function",
                                "private_constant", "private_class_method", "attr"})  # fmt: skip
_SETTING_CLASSES = ("Meta", "Config")
_SHOWS_A_SETTING = frozenset({"ClassVar", "override"})
_DIRECTIVE = re.compile(r"""["']use [\w :]+["'];?$|declare ?\(.*\);$""")
_BEFORE_DIRECTIVES = ("php_tag", "hash_bang_line")
_LIMITS_A_CALLBACK = ("only", "except")
_MACRO_CALL = re.compile(r"\s*[A-Z][A-Z\d_]+\(.+\)\s*")
_EXTENSION = re.compile(r"\s*extension(?:<.*>)?\(.*\)")


def setter_name(field: str) -> str:
    """Return the last name of the part that sets a field."""
    return _SETTER.format(field)


def described(symbol: str) -> str:
    """Say in words what the name of a part stands for; "" if it is a definition's name."""
    owner, _, part = symbol.rpartition(".")
    if part == SETTINGS:
        return f"what decorates or configures {owner}"
    if part == DIRECTIVES:
        return "the directive at the top of its file"
    if part == PREFACE:
        return f"what is declared above {owner}"
    if part == setter_name(INHERITED):
        return f"what {owner} gives to the constructor of its base"
    is_setter = part.startswith("<set-")
    return f"what sets {symbol.replace('<set-', '')[:-1]}" if is_setter else ""


def class_part(outline: Outline, symbol: str) -> Definition | None:
    """Return the part with a name, or None if the class has no such code."""
    parts = outline.derived.setdefault(_ClassParts, _ClassParts(outline))
    assert isinstance(parts, _ClassParts)
    return parts.find(symbol)


def methods_named(part: Definition) -> Iterator[str]:
    """Yield the symbols in a class's settings, as `login` is in `before_action :login`."""
    pending = nodes_of(part) if part.short_name == SETTINGS else []
    while pending:
        node = pending.pop()
        if node.type == "simple_symbol":
            yield text_of(node)[1:]
        elif text_of(node.child_by_field_name("key")).strip(":") not in _LIMITS_A_CALLBACK:
            pending += node.named_children


class _ClassParts:
    """Finds the parts of one file's classes, when they are first asked for."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._classes: dict[str, _Class] = {}
        self._parts: dict[str, Definition | None] = {}

    def find(self, symbol: str) -> Definition | None:
        if symbol not in self._parts:
            owner, _, part = symbol.rpartition(".")
            nodes: Sequence[Node | Unparsed]
            if part == PREFACE:
                nodes = self._preface(owner)
            elif part == DIRECTIVES:
                nodes = list(self._directives())
            else:
                nodes = self._in_class(owner, part) if owner else self._in_module(part)
            self._parts[symbol] = self._definition(symbol, nodes) if nodes else None
        return self._parts[symbol]

    def _directives(self) -> Iterator[Node]:
        root = self._outline.syntax_tree
        for node in root.named_children if root else ():
            if _DIRECTIVE.match(text_of(node)):
                yield node
            elif "comment" not in node.type and node.type not in _BEFORE_DIRECTIVES:
                return

    def _preface(self, name: str) -> list[Unparsed]:
        """Return the lines above a method that belong to it, though the grammar misreads them."""
        method, lines = self._outline.definitions.get(name), self._outline.lines
        owner = self._outline.definitions.get(method.owner) if method else None
        if not method or not owner or not owner.extent[0] < method.extent[0]:
            return []
        above = method.extent[0] - 1
        numbers = [above] if _MACRO_CALL.fullmatch(lines[above - 1]) else []
        blocks = (n for n in range(above, owner.extent[0], -1) if _EXTENSION.match(lines[n - 1]))
        numbers += islice(blocks, 1)
        return [Unparsed(lines[n - 1].strip(" \t{"), n, n) for n in numbers]

    def _in_class(self, owner: str, part: str) -> list[Node]:
        if owner not in self._classes:
            self._classes[owner] = _Class(self._outline, owner)
        found = self._classes[owner]
        return found.settings() if part == SETTINGS else found.setters.get(part, [])

    def _in_module(self, part: str) -> list[Node]:
        name = part.removeprefix("<set-")[:-1]
        assigns = re.compile(rf"\b{re.escape(name)} *[-+*/|&?]*=(?!=)")
        functions = (
            each
            for each in self._outline.definitions.values()
            if each.kind == "function" and any(map(assigns.search, each.lines))
        )
        groups = (FieldAccess.of(each, "").writes().get(name, []) for each in functions)
        return [node for nodes in sorted(groups, key=self._outline.tokens) for node in nodes]

    def _definition(self, symbol: str, nodes: Iterable[Node | Unparsed]) -> Definition:
        part = Definition(self._outline, symbol, "function")
        part.pieces += dict.fromkeys(nodes)
        part.spans = _joined(map(line_span, part.pieces))
        return part


class _Class:
    """One class, as far as this file has it."""

    def __init__(self, outline: Outline, name: str) -> None:
        self._outline = outline
        self._name = name
        self._definition = outline.definitions.get(name)
        self._members = outline.members_of(name)
        self._nodes = nodes_of(self._definition) if self._definition else []

    def settings(self) -> list[Node]:
        """Return its decorators, its statements in their order, and its settings in any."""
        if self._definition is None or self._definition.kind != "class":
            return []
        decorators = [found for node in self._nodes for found in _decorators(node)]
        statements = [node for node in self._loose_nodes if _is_statement(node)]
        is_derived = self._definition.heritage or self._outline.usage.bases(self._name)
        members = sorted(self._members, key=lambda each: each.name) if is_derived else []
        valued = [node for each in members if self._is_setting(each) for node in nodes_of(each)]
        return decorators + statements + valued

    @cached_property
    def setters(self) -> dict[str, list[Node]]:
        """The code that sets each field, by the name of its part."""
        short_name = self._name.rpartition(".")[2]
        makers = (
            each
            for each in self._outline.members_of("")
            if each.kind == "function" and any(short_name in line for line in each.lines)
        )
        methods = (each for each in self._members if each.kind == "function")
        accesses = [FieldAccess(self._outline, short_name, self._loose_nodes)]
        accesses += [FieldAccess.of(each, short_name) for each in (*methods, *makers)]
        by_field: dict[str, list[list[Node]]] = defaultdict(list)
        for access in accesses:
            for field, nodes in access.writes().items():
                by_field[setter_name(field)].append(nodes)
        # Sorted by their code, since to rename or reorder methods changes nothing.
        return {
            name: [node for nodes in sorted(groups, key=self._outline.tokens) for node in nodes]
            for name, groups in by_field.items()
        }

    @cached_property
    def _loose_nodes(self) -> list[Node]:
        """What stands in its body and is no member, such as a statement or a `static` block."""
        taken = [node for member in self._members for node in nodes_of(member)]
        starts = {node.start_byte for node in taken}
        bodies = (body for node in self._nodes for body in _bodies(node))
        return [
            node
            for body in bodies
            for node in body.named_children
            if node.start_byte not in starts
            and not any(node.start_byte <= start < node.end_byte for start in starts)
        ]

    def _is_setting(self, member: Definition) -> bool:
        """Return whether a member is there for a base to read, as `permission_classes` is.

        Constants, private or typed fields, state and declared columns concern only their readers.
        """
        name = member.short_name.lstrip("$")
        if member.kind != "constant":
            return member.kind == "class" and name in _SETTING_CLASSES
        is_private = name.startswith(("_", "#")) and not name.endswith("__")
        words = [text_of(leaf) for leaf in leaves(nodes_of(member))]
        if is_private or "=" not in words or "private" in words:
            return False
        before, value = words[: words.index("=")], words[words.index("=") + 1 :]
        if not _SHOWS_A_SETTING.isdisjoint(before):
            return True
        is_typed = any(_declares_a_type(node) for node in walk(nodes_of(member)))
        if is_typed or name[0].isupper() or setter_name(name) in self.setters:
            return False
        is_alias = len(value) == 1 and f"{self._name}.{value[0]}" in self._outline.definitions
        return not is_alias and (name.endswith("config") or not _makes_an_object(value))


def _decorators(node: Node) -> Iterator[Node]:
    if node.type in _DECORATORS:
        if not _FOR_A_LINTER.match(text_of(node)):
            yield node
        return
    for child in node.named_children:
        is_declaration = node.type in _MODIFIER_LISTS and "class" in child.type
        if child.type in _DECORATORS or child.type in _MODIFIER_LISTS or is_declaration:
            yield from _decorators(child)


def _bodies(node: Node, depth: int = 3) -> Iterator[Node]:
    """Yield the block that holds a class's members, which wrappers may surround."""
    for child in node.named_children if depth else ():
        if child.type == "block" or child.type.endswith(
            ("body", "declaration_list", "body_statement")
        ):
            yield child
        elif child.type not in _DECORATORS:
            yield from _bodies(child, depth - 1)


def _is_statement(node: Node) -> bool:
    """Return whether it does something, unlike a docstring, `...` or `private :helper`."""
    if node.type not in _STATEMENTS:
        return False
    if node.type == "expression_statement":
        return node.named_children[0].type in ("call", "assignment", "augmented_assignment")
    return text_of(next(leaves([node]))) not in _ONLY_ABOUT_OTHERS


def _declares_a_type(node: Node) -> bool:
    is_declaration = node.type.endswith(("assignment", "declaration", "definition"))
    is_inferred = node.type == "property_declaration" and any(
        text_of(leaf) in ("val", "var", "let") for leaf in leaves([node])
    )
    return is_inferred or (is_declaration and node.child_by_field_name("type") is not None)


def _makes_an_object(words: list[str]) -> bool:
    """Return whether a value starts as `models.CharField(` or `new Map(` does."""
    called = words[: words.index("(")] if "(" in words else []
    is_dotted = bool(called) and all(word.isidentifier() or word == "." for word in called)
    return words[:1] == ["new"] or (is_dotted and names_a_class(called[-1]))


def _joined(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for first, last in sorted(spans):
        if joined and first <= joined[-1][1]:
            first, last = joined[-1][0], max(last, joined.pop()[1])
        joined.append((first, last))
    return joined
