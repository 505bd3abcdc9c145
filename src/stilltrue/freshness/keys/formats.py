"""Parsing a configuration file into its values, and the lines of each key.

Only the values are hashed, so a change in how lines are found outdates no stored finding.
"""

import re
import tomllib
from bisect import bisect_left
from collections import defaultdict
from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue.checkout.jsonc import parse_json
from stilltrue.languages.outline import Chain

if TYPE_CHECKING:
    import yaml
    from tree_sitter import Node

Lines = defaultdict[Chain, list[tuple[int, int]]]
"""The first and last line of each place that sets a key. A list's items share its path."""

INDIRECT = "// indirect"
"""The one comment in go.mod that is a value: the module's own code does not import this one."""

_MAX_YAML_VALUES = 100_000
"""Aliases can make a short file stand for billions."""
_YAML_MERGE = "tag:yaml.org,2002:merge"
_TOML_KEYS = ("bare_key", "quoted_key", "dotted_key")


class Document(NamedTuple):
    values: Any
    lines: Lines


def read_json(text: str) -> Document:
    """Read JSON, which may have comments and trailing commas."""
    import tree_sitter_json

    if (values := parse_json(text)) is None:
        raise ValueError("not JSON")
    lines: Lines = defaultdict(list)

    def visit(node: "Node", path: Chain) -> None:
        if node.type == "pair" and (key := node.child_by_field_name("key")):
            path = (*path, str(parse_json(_text(key))))
            lines[path].append(_span(node))
        for child in node.named_children:
            visit(child, path)

    visit(_syntax_tree(tree_sitter_json.language(), text), ())
    return Document(values, lines)


def read_toml(text: str) -> Document:
    import tree_sitter_toml

    values = tomllib.loads(text)
    lines: Lines = defaultdict(list)

    def visit(node: "Node", path: Chain) -> None:
        children = node.named_children
        if children and children[0].type in _TOML_KEYS:
            parts = tomllib.loads(f"{_text(children[0])} = 0")
            while parts:
                ((part, parts),) = parts.items()
                path = (*path, part)
            lines[path].append(_span(node))
            children = children[1:]
        for child in children:
            visit(child, path)

    visit(_syntax_tree(tree_sitter_toml.language(), text), ())
    return Document(values, lines)


def read_yaml(text: str) -> Document:
    """Read every document of a YAML file. Tags are kept as text, and nothing is constructed."""
    import yaml

    lines: Lines = defaultdict(list)
    line_ends = [match.start() for match in re.finditer("\n", text)]
    budget = iter(range(_MAX_YAML_VALUES))

    def value_of(node: "yaml.Node", path: Chain) -> Any:
        if next(budget, None) is None:
            raise ValueError("too many values")
        tag = node.tag.removeprefix("tag:yaml.org,2002:")
        if isinstance(node, yaml.ScalarNode):
            return node.value if tag == "str" else _YamlScalar(tag, node.value)
        if isinstance(node, yaml.SequenceNode):
            items = [value_of(item, path) for item in node.value]
            return items if tag == "seq" else [tag, *items]
        own, merged = {} if tag == "map" else {"!": tag}, dict[str, Any]()
        for key, value in node.value:
            if key.tag == _YAML_MERGE:
                for base in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    merged = {**value_of(base, path), **merged}
            else:
                name = str(value_of(key, path))
                own[name] = value_of(value, (*path, name))
                lines[*path, name].append(_yaml_span(key, value, line_ends))
        return merged | own

    try:
        documents = [value_of(each, ()) for each in yaml.compose_all(text, yaml.SafeLoader)]
    except (yaml.YAMLError, TypeError) as error:
        raise ValueError("not YAML") from error
    return Document(documents[0] if len(documents) == 1 else documents, lines)


def read_go_mod(text: str) -> Document:
    """Read go.mod. Each module is a key under its directive, as in `require.example.com/m`."""
    values: dict[str, Any] = {}
    lines: Lines = defaultdict(list)
    block: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        words = re.findall(r'[()]|[^\s()"]+', line.partition("//")[0])
        if words[-1:] == ["("]:
            block = words[:1]
        elif words[-1:] == [")"]:
            block = []
        elif words:
            directive, *rest = block + words
            if directive in ("require", "replace", "exclude", "tool") and rest:
                module, *rest = rest
                rest += [INDIRECT] if re.search(r"//\s*indirect\b", line) else []
                values.setdefault(directive, {}).setdefault(module, []).extend(rest)
                lines[directive, module].append((number, number))
            elif rest:
                values.setdefault(directive, []).extend(rest)
                lines[(directive,)].append((number, number))
            else:
                raise ValueError("not a directive")
    if block:
        raise ValueError("a block is not closed")
    return Document(values, lines)


class _YamlScalar(NamedTuple):
    """A value that is not a string, as written: to most readers `3.10` is not `3.1`."""

    tag: str
    written: str

    def __str__(self) -> str:
        return self.written


def _yaml_span(key: "yaml.Node", value: "yaml.Node", line_ends: list[int]) -> tuple[int, int]:
    # A block ends only where the next key starts, so its last scalar is looked for.
    while isinstance(value.value, list) and value.value and not getattr(value, "flow_style", False):
        last = value.value[-1]
        value = last[1] if isinstance(last, tuple) else last
    # YAML's own line numbers count line separators that editors do not.
    first = bisect_left(line_ends, key.start_mark.index) + 1
    return first, max(first, bisect_left(line_ends, value.end_mark.index - 1) + 1)


def _syntax_tree(grammar: object, text: str) -> "Node":
    from tree_sitter import Language, Parser

    return Parser(Language(grammar)).parse(text.encode()).root_node


def _text(node: "Node") -> str:
    return (node.text or b"").decode()


def _span(node: "Node") -> tuple[int, int]:
    # A TOML table runs up to the next one, over blank lines and that table's comments.
    last = [child for child in node.children if child.type != "comment"][-1]
    return node.start_point.row + 1, last.end_point.row + 1
