"""The definitions of a C or C++ file.

The grammar only finds definitions. Their tokens come from the lexer, so a fingerprint is the same
whether or not macros confuse the grammar, and whichever language a header is taken for.
"""

import re
from dataclasses import replace
from functools import cache

import tree_sitter_c
from tree_sitter import Language, Node, Parser

from stilltrue.languages.c.salvage import braced_sites, macro_call_name
from stilltrue.languages.engine.grammar import Grammar, words
from stilltrue.languages.engine.outline import QueryOutline
from stilltrue.languages.engine.sites import Captures, Site, Variable, capture, type_name
from stilltrue.languages.syntax import field, operands, text_of

_CPP_ONLY = re.compile(
    rb"^[ \t]*+(?:class|namespace|template|using|public:|private:|virtual)\b|\w::[\w~]"
    rb"|\boperator\W|\) const\b|\w ?& ?\w+[,)]",
    re.MULTILINE,
)
_MISLEADING_MACRO = re.compile(
    rb"(?:(?<=\bclass )|(?<=\bstruct ))[A-Z][A-Z\d_]++(?= ++(?!final\b)\w++\s*+[:{f])"
    rb"|^[ \t]*+(?=\w*(?:NAMESPACE|_DECLS|Q_OBJECT))[A-Z\d_]++(?:\(\w*+\))?[ \t]*+$",
    re.MULTILINE,
)
_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*+>")


@cache
def _grammar(is_cpp: bool) -> Grammar:
    if is_cpp:
        import tree_sitter_cpp

        language = Language(tree_sitter_cpp.language())
        return replace(
            COutline.grammar, language=language, query_files=("definitions.scm", "cpp.scm")
        )
    return COutline.grammar


class COutline(QueryOutline):
    grammar = Grammar(
        Language(tree_sitter_c.language()),
        "stilltrue.languages.c",
        wrappers=words("template_declaration"),
        numbered=words("enumerator"),
        string_joiner="",
        is_free_form=True,
        always_lexed=True,
        separators=words(". -> ::"),
        base_receivers=frozenset(),
    )

    def parse(self, path: str) -> tuple[Node, Captures]:
        is_cpp = bool(_CPP_ONLY.search(self.source)) if path.endswith(".h") else path[-2:] != ".c"
        grammar = _grammar(is_cpp)
        source = _MISLEADING_MACRO.sub(lambda match: b" " * len(match[0]), self.source)
        root = Parser(grammar.language).parse(source).root_node
        found = capture(grammar, root)
        for node in found.nodes["parameter"]:
            if declarator := node.child_by_field_name("declarator"):
                name, _ = _declared(declarator)
                instance_of = type_name(field(node, "type"))
                found.variables.append(Variable(name.start_byte, text_of(name), instance_of))
        sites = [site for site in found.sites if _reduce(site, found)]
        found.variables.sort()
        found.sites = _with_salvaged(sites, source) if root.has_error else sites
        _flatten(found.sites)
        return root, found


def _reduce(site: Site, found: Captures) -> bool:
    """Give a site the name inside its declarator. Return whether it defines anything."""
    declarator = site.name_node
    if declarator is None or site.role == "namespace":
        return True
    name, is_function = _declared(declarator)
    if name == declarator and site.role == "type":
        return True
    site.name_start = name.start_byte
    site.qualifiers, site.name = _split_name(text_of(name))
    if site.role == "constant" and is_function:
        site.role, site.instance_of = "prototype", ()
    elif site.role == "constant":
        found.variables.append(Variable(name.start_byte, site.name, site.instance_of))
    elif site.role == "function" and declarator.type == "function_declarator":
        has_type = declarator.start_byte > site.start
        if not has_type and (test := macro_call_name(text_of(declarator)[:300])):
            site.qualifiers, site.name = test[:-1], test[-1]
    is_misread = (
        site.role == "function"
        and name == declarator
        and not site.nodes[-1].type.startswith("preproc")
    )
    return bool(site.name) and not is_misread


def _declared(declarator: Node) -> tuple[Node, bool]:
    """Return the name in a declarator, and whether it is that of a function."""
    is_function = False
    while declarator.type.endswith("_declarator") and (parts := operands(declarator)):
        if declarator.type not in ("parenthesized_declarator", "attributed_declarator"):
            is_function = declarator.type == "function_declarator"
        named = [part for part in parts if part.type.endswith(("declarator", "identifier", "name"))]
        declarator = declarator.child_by_field_name("declarator") or (named or parts)[0]
    return declarator, is_function or "operator" in declarator.type


def _split_name(written: str) -> tuple[tuple[str, ...], str]:
    """Split `Cart<T>::total` into its qualifiers and its name."""
    path, *operator = re.split(r"\boperator\b", written[:500], maxsplit=1)
    while _TEMPLATE_ARGUMENTS.search(path):
        path = _TEMPLATE_ARGUMENTS.sub("", path)
    *qualifiers, name = "".join(path.split()).split("::")
    if operator:
        symbol = "".join(operator[0].split())
        name = "operator" + ("()" if symbol.startswith("()") else symbol.partition("(")[0])
    return tuple(filter(None, qualifiers)), name


def _with_salvaged(sites: list[Site], source: bytes) -> list[Site]:
    """Replace the functions and types that the grammar got wrong with those that braces show."""
    sound = [
        site
        for site in sites
        if site.role in ("constant", "prototype")
        or site.nodes[-1].type.startswith(("preproc", "type_definition"))
        or not site.nodes[-1].has_error
    ]
    taken = {site.end for site in sound if site.role in ("function", "type", "namespace")}
    salvaged = [site for site in braced_sites(source) if site.end not in taken]
    for site in salvaged:
        if site.role != "namespace" and not site.qualifiers:
            site.qualifiers, site.name = _split_name(site.name)
    # The grammar may have read the head of a salvaged function as a declaration.
    starts = {site.start for site in salvaged}
    return [site for site in sound if site.start not in starts] + salvaged


def _flatten(sites: list[Site]) -> None:
    """In `typedef struct tag {...} name;` neither name is inside the other."""
    by_start = {site.start: site for site in sites if site.role == "type" and site.nodes}
    for site in sites:
        node = site.nodes[-1] if site.nodes else None
        inner = node.child_by_field_name("type") if node and site.role != "function" else None
        tag = by_start.get(inner.start_byte) if inner else None
        if tag and tag is not site:
            tag.start, tag.end = site.start, site.end
