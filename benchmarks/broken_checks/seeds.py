"""Changes the signatures of a project's functions, and leaves every line where it is."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from tree_sitter import Node

from stilltrue.languages.parsing.syntax import descendants, field, operands, text_of
from stilltrue.languages.reading import outline_of

_FUNCTIONS = ("function_definition", "function_declaration", "method_definition", "arrow_function")
_OVERLOAD = re.compile(r"overload\s+(?:@.*\s+)*(?:async )?def (\w+)")
_OPENS_OPTIONAL = re.compile(r"\*|\.\.\.|[\w$ ]+\?|(?s:.*)(?<![=!<>])=(?![=>])")


class Seed(NamedTuple):
    """One edit of one function."""

    kind: str
    name: str
    path: Path
    start: int
    end: int
    text: str


def syntax_tree(path: Path) -> Node:
    tree = outline_of(path.name, path.read_text("utf-8")).syntax_tree
    assert tree
    return tree


def possible_seeds(path: Path) -> Iterator[list[Seed]]:
    """Yield the ways to change each function of a file that is not inside another.

    Those with overloads are left out, since one edit would not change them all.
    """
    overloaded = {*_OVERLOAD.findall(path.read_text("utf-8"))} if path.suffix == ".py" else set()
    nodes = list(descendants([syntax_tree(path)]))
    overloaded |= {field(each, "name") for each in nodes if _is_overload(each)}
    for node in nodes:
        named = node.parent if node.type == "arrow_function" else node
        if node.type not in _FUNCTIONS or not named or _is_local(node):
            continue
        name, brackets = named.child_by_field_name("name"), node.child_by_field_name("parameters")
        is_accessor = any(each.type in ("get", "set") for each in node.children)
        if text_of(name) in overloaded or is_accessor:
            continue
        if name and brackets and not re.fullmatch(r"__(?!init_)\w+__|[\[\d\"'].*", text_of(name)):
            yield list(_seeds(path, name, brackets))


def _is_overload(node: Node) -> bool:
    is_in_class = node.parent is not None and node.parent.type == "class_body"
    return node.type == "function_signature" or (node.type == "method_signature" and is_in_class)


def _is_local(node: Node) -> bool:
    outer = node.parent
    return outer is not None and (outer.type in _FUNCTIONS or _is_local(outer))


def _seeds(path: Path, name: Node, brackets: Node) -> Iterator[Seed]:
    def seed(kind: str, start: int, end: int, text: str) -> Seed:
        return Seed(kind, text_of(name), path, start, end, text)

    is_python, every = path.suffix == ".py", operands(brackets)
    added = "seeded: object" if is_python else "seeded: unknown"
    if optional := next((each for each in every if _OPENS_OPTIONAL.match(text_of(each))), None):
        yield seed("add", optional.start_byte, optional.start_byte, f"{added}, ")
    else:
        end = every[-1].end_byte if every else brackets.start_byte + 1
        yield seed("add", end, end, f", {added}" if every else added)
        default = "seeded: object = None" if is_python else "seeded?: unknown"
        yield seed("add optional", end, end, f", {default}" if every else default)
    own = [each for each in every if text_of(each) not in ("self", "cls", "*", "/")]
    if own and own[-1] == every[-1] and not (every[1:] and text_of(every[-2]) == "*"):
        start, end = own[-1].start_byte, brackets.end_byte - 1
        lines = (brackets.text or b"")[start - brackets.start_byte :].count(b"\n")
        yield seed("remove", start, end, "\n" * lines)
    if is_python and own and not text_of(own[-1]).startswith("*"):
        yield seed("rename parameter", own[-1].start_byte, own[-1].start_byte, "seeded_")
    if text_of(name) not in ("__init__", "constructor"):
        yield seed("rename", name.end_byte, name.end_byte, "_seeded")


def choose(functions: list[list[Seed]], count: int, random: Random) -> list[Seed]:
    return [random.choice(each) for each in random.sample(functions, min(count, len(functions)))]


def plant(seeds: list[Seed]) -> None:
    for seed in sorted(seeds, key=lambda each: -each.start):
        data = seed.path.read_bytes()
        seed.path.write_bytes(data[: seed.start] + seed.text.encode() + data[seed.end :])


def calls_at(path: Path) -> dict[int, set[tuple[int, str]]]:
    """Map each line where a checker may blame a call to the line and the name of its callee."""
    calls: dict[int, set[tuple[int, str]]] = {}
    for node in descendants([syntax_tree(path)]):
        if node.type in ("call", "call_expression", "new_expression"):
            callee, arguments = operands(node)[0], operands(node)[-1]
            name = field(callee, "attribute") or field(callee, "property") or text_of(callee)
            for each in (node, arguments, *operands(arguments)):
                calls.setdefault(each.start_point.row + 1, set()).add(
                    (callee.end_point.row + 1, name)
                )
    return calls
