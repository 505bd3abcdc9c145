"""The definitions, tokens and imported names of a Rust file."""

import re
from collections.abc import Iterator

import tree_sitter_rust
from tree_sitter import Language, Node

from stilltrue.languages.engine.brackets import Brackets
from stilltrue.languages.engine.grammar import Grammar, words
from stilltrue.languages.engine.outline import QueryOutline
from stilltrue.languages.engine.sites import Captures
from stilltrue.languages.engine.tokens import Tokenizer, code_in, nothing, sole_statement
from stilltrue.languages.outline import Binding, Chain, names_a_class
from stilltrue.languages.parsing.syntax import Item, field, operands, ranked, text_of
from stilltrue.languages.rust.headers import add_headers

_JUMPS = words("return_expression break_expression continue_expression")
_BRACKETS = Brackets(
    ranked(
        *("||", "&&", "== != < > <= >=", "|", "^", "&", "<< >>", "+ -", "* / %"),
        "type_cast_expression",
        "unary_expression reference_expression",
        "call_expression field_expression index_expression try_expression scoped_identifier",
    ),
    delimited=words(
        "arguments array_expression let_declaration const_item static_item field_initializer "
        "assignment_expression compound_assignment_expr return_expression if_expression "
        "while_expression match_expression block"
    ),
)


def _without_braces(node: Node) -> Node:
    """rustfmt adds and removes the braces around one expression, as the line's width requires."""
    while node.type == "block" and (inner := sole_statement(node)):
        if inner.type == "expression_statement":
            expression, *semicolon = code_in(inner)
            if semicolon and expression.type not in _JUMPS:
                break
            inner = expression
        elif inner.type.endswith(("_declaration", "_item", "_statement")):
            break
        node = inner
    return node


def _arm_or_closure(tokenizer: Tokenizer, node: Node) -> list[Item]:
    *head, body = tokenizer.parts(node)
    return [*head, _without_braces(body) if isinstance(body, Node) else body]


def _statement(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """A semicolon discards a value, so it counts, except after what has none."""
    expression = code_in(node)[0]
    has_no_value = expression.type in _JUMPS or expression.type.startswith(("for_", "while_"))
    return [expression] if has_no_value else tokenizer.parts(node)


def _tuple(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """`(a,)` is a tuple and `(a)` is not."""
    items = tokenizer.children(node)
    return items if len(items) <= 4 else tokenizer.parts(node)


def _alternatives(tokenizer: Tokenizer, node: Node) -> list[Item]:
    items = tokenizer.parts(node)
    return items[1:] if items[0] == "|" else items


def _use_list(tokenizer: Tokenizer, node: Node) -> list[Item]:
    names = sorted(operands(node), key=tokenizer.sort_key)
    if len(names) == 1 and names[0].type != "self":
        return [names[0]]
    return ["{", *(item for name in names for item in (name, ",")), "}"]


def _macro_arguments(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """The grammar leaves these unparsed, but rustfmt lays them out as it does other code."""
    items = tokenizer.parts(node)
    kept: list[Item] = []
    for index, item in enumerate(items):
        if not isinstance(item, Node) or item.type != "token_tree":
            kept.append(item)
            continue
        before, inside = items[index - 1], tokenizer.children(item)
        follows_name = isinstance(before, Node) or before in ("!", ">")
        ends_argument = items[index + 1 : index + 2] in ([","], [")"], ["]"])
        if inside[0] == "{" and before in ("|", "||") and ends_argument and ";" not in inside:
            kept += _unbraced(inside)
        elif inside[0] == "(" and not follows_name and inside.count(",") == 1:
            kept += inside  # it may be a tuple of one
        else:
            kept.append(item)
    return kept


def _unbraced(items: list[Item]) -> list[Item]:
    return items[1:-1] or items


class RustOutline(QueryOutline):
    grammar = Grammar(
        Language(tree_sitter_rust.language()),
        "stilltrue.languages.rust",
        attributes=words("attribute_item"),
        blocks=words(
            "source_file block declaration_list match_block field_declaration_list "
            "enum_variant_list"
        ),
        entries=words("field_initializer"),
        imports=words("use_declaration extern_crate_declaration mod_item"),
        atoms=words("char_literal lifetime"),
        numbers=words("integer_literal float_literal"),
        strings=words("string_literal raw_string_literal"),
        rewrites={
            "closure_expression": _arm_or_closure,
            "match_arm": _arm_or_closure,
            "expression_statement": _statement,
            "empty_statement": nothing,
            "tuple_expression": _tuple,
            "tuple_pattern": _tuple,
            "tuple_type": _tuple,
            "or_pattern": _alternatives,
            "use_list": _use_list,
            "token_tree": _macro_arguments,
        },
        brackets=_BRACKETS,
        is_free_form=True,
        names=words("identifier type_identifier field_identifier crate super"),
        # In a format string, or as in serde's `default = "port"` and `deserialize_with = "parse"`.
        name_in_string=re.compile(
            rb'(?<=\{)(?<!\{\{)\w++[:}]|(?<=default = ")|(?<=with = ")|(?<=_if = ")'
        ),
        separators=words(". ::"),
        receivers=words("self Self"),
        base_receivers=frozenset(),
        has_implicit_receiver=False,
    )

    def read(self, path: str, text: str) -> None:
        super().read(path, text)
        for root in ("crate", "super"):  # for paths that are used without an import
            self.imports.setdefault(root, [Binding(root)])

    def parse(self, path: str) -> tuple[Node, Captures]:
        root, found = super().parse(path)
        add_headers(found.sites, root)
        return root, found

    def submodule(self, module: str, name: str) -> str | None:
        return None if names_a_class(name) else f"{module}::{name}"

    def read_import(self, node: Node) -> None:
        if node.type == "mod_item":
            self._bind(field(node, "name"), Binding(f"self::{field(node, 'name')}"))
            return
        for path, alias in _use_paths(node):
            path = _from_file(path, node)
            if not path:
                continue
            if alias != "*":
                self._bind(alias or path[-1], _binding(path))
            elif names_a_class(path[-1]):  # the variants of an enum
                self.opened_types.append(path[-1:])
            else:
                self.wildcards.append("::".join(path))

    def _bind(self, name: str, binding: Binding) -> None:
        """A module and a function may share a name, as after `mod run; use run::run;`."""
        if binding not in (known := self.imports.setdefault(name, [])):
            known.append(binding)


def _use_paths(declaration: Node) -> Iterator[tuple[Chain, str]]:
    """Yield each path in a tree of `use`, with its alias, "*" or ""."""
    pending: list[tuple[Chain, Node]] = [((), node) for node in operands(declaration)[-1:]]
    while pending:
        prefix, node = pending.pop()
        if node.type == "use_list":
            pending += [(prefix, each) for each in operands(node)]
        elif node.type == "scoped_use_list":
            pending.append(((*prefix, *_segments(field(node, "path"))), operands(node)[-1]))
        else:
            written = field(node, "path") if node.type == "use_as_clause" else text_of(node)
            path = (*prefix, *_segments(written))
            alias = "*" if node.type == "use_wildcard" else field(node, "alias")
            yield path[:-1] if path[-1:] in (("self",), ("*",)) else path, alias


def _segments(path: str) -> Chain:
    return tuple(path.replace("::", " ").split())


def _from_file(path: Chain, declaration: Node) -> Chain:
    """Inside an inline module, `super` is this file, whose names need no import."""
    parent = declaration.parent
    if path[:1] != ("super",) or not parent or parent.type != "declaration_list":
        return path
    if path[1:2] == ("super",):
        return path[1:]
    return ("self", *path[1:]) if path[2:] and not names_a_class(path[1]) else ()


def _binding(path: Chain) -> Binding:
    first_type = next((i for i, name in enumerate(path) if names_a_class(name)), len(path) - 1)
    split = max(first_type, 1)
    if names_a_class(path[0]):
        return Binding("", path)
    return Binding("::".join(path[:split]), path[split:])
