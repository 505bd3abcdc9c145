"""The `impl` headers and `cfg` attributes around an item, which count as its code."""

import re
from typing import NamedTuple

from tree_sitter import Node

from stilltrue.languages.engine.sites import Site
from stilltrue.languages.engine.tokens import code_in
from stilltrue.languages.parsing.syntax import text_of

_CONDITION = re.compile(r"#!?\s*\[\s*cfg\b")
_ONLY_ADVICE = re.compile(r"#\s*\[\s*(?:allow|expect|warn|deny|forbid|doc|rustfmt)\b")
_MAX_NODES = 64
"""How many of the nearest attributes and parts of headers count for one item."""


class _HeadedBlock(NamedTuple):
    end: int
    headers: list[Node]


def add_headers(sites: list[Site], root: Node) -> None:
    """Add to each site's context what the blocks around it say of their items."""
    blocks = [_HeadedBlock(root.end_byte + 1, _inner_conditions(root))]
    for site in sorted(sites, key=lambda site: (site.start, -site.end)):
        while blocks[-1].end <= site.start:
            blocks.pop()
        site.context += blocks[-1].headers
        if site.role in ("type", "namespace"):
            blocks.append(
                _HeadedBlock(site.end, (blocks[-1].headers + _header(site))[-_MAX_NODES:])
            )


def _header(site: Site) -> list[Node]:
    *attributes, item = site.nodes
    if item.type != "impl_item":
        conditions = [each for each in attributes if _CONDITION.match(text_of(each))]
        return conditions + _inner_conditions(item.child_by_field_name("body"))
    # A plain type is left out: it is in the member's name, and another file may spell its path.
    own_type = item.child_by_field_name("type")
    is_plain = own_type is not None and own_type.type.endswith("type_identifier")
    parts = [
        part
        for part in code_in(item)
        if part.type not in ("impl", "declaration_list") and not (is_plain and part == own_type)
    ]
    return [each for each in attributes if not _ONLY_ADVICE.match(text_of(each))] + parts


def _inner_conditions(body: Node | None) -> list[Node]:
    attributes = [
        each for each in (body.children if body else ()) if each.type == "inner_attribute_item"
    ]
    return [each for each in attributes if _CONDITION.match(text_of(each))]
