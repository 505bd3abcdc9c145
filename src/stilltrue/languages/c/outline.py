"""The definitions of a C or C++ file.

The grammar only finds definitions. Their tokens come from the lexer, so a fingerprint is the same
whether or not macros confuse the grammar, and whichever language a header is taken for.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

import tree_sitter_c
from tree_sitter import Language, Node, Parser

from stilltrue.languages.c.access import add_access
from stilltrue.languages.c.salvage import braced_sites, macro_call_name
from stilltrue.languages.engine.conditions import add_conditions
from stilltrue.languages.engine.grammar import Grammar, words
from stilltrue.languages.engine.outline import QueryOutline
from stilltrue.languages.engine.sites import Captures, Site, capture
from stilltrue.languages.outline import END, Piece
from stilltrue.languages.parsing.syntax import operands, text_of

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
# As in `void lock() const ACQUIRES(mutex) {`. In the first column, a macro opens a definition.
_TRAILING_MACROS = re.compile(
    rb"^[ \t]*+\#[^\n]*+"
    rb"|(?:\)(?:\s++(?:const|noexcept|override|final)\b)*+|\w(?=\s++\w*GUARDED_BY))"
    rb"(?P<macros>(?:\s++(?<!\n)[A-Z\d]*+_[A-Z\d_]++(?:\((?:[^()]|\(\))*+\))?)++)(?=\s*+[{;=])",
    re.MULTILINE,
)
_DIRECTIVE = re.compile(rb'(?:\\\n|"(?:[^"\\\n]|\\.)*+"|//[^\n]*+|/\*.*?\*/|[^\n])++', re.DOTALL)
_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*+>")


def is_cpp_file(path: str, source: bytes) -> bool:
    """Return whether a file is C++. Only its code can tell that of a `.h` file."""
    return bool(_CPP_ONLY.search(source)) if path.endswith(".h") else path[-2:] != ".c"


@cache
def grammar_for(is_cpp: bool) -> Grammar:
    """Return the grammar of C++ or that of C."""
    if is_cpp:
        import tree_sitter_cpp

        language = Language(tree_sitter_cpp.language())
        return replace(
            COutline.grammar,
            language=language,
            query_files=("definitions.scm", "cpp.scm"),
            scopes_files=("scopes.scm", "cpp_scopes.scm"),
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
        names=words("identifier type_identifier field_identifier namespace_identifier"),
        unparsed=words("preproc_arg"),
        has_capital_members=True,
        separators=words(". -> ::"),
        base_receivers=frozenset(),
    )

    def parse(self, path: str) -> tuple[Node, Captures]:
        is_cpp = is_cpp_file(path, self.source)
        grammar = self.grammar = grammar_for(is_cpp)
        source = without_misleading_macros(self.source)
        root = Parser(grammar.language).parse(source).root_node
        found = capture(grammar, root)
        sites = [site for site in found.sites if _reduce(site)]
        for site in sites:
            # The grammar ends a macro at its first comment.
            if site.nodes[-1].type.startswith("preproc"):
                directive = _DIRECTIVE.match(source, site.start)
                site.end = directive.end() if directive else site.end
        found.sites = _with_salvaged(sites, source) if root.has_error else sites
        _flatten(found.sites)
        add_conditions(found.sites, source)
        if is_cpp:
            add_access(found.sites, source)
        return root, found

    def tokens(self, pieces: Sequence[Piece]) -> list[str]:
        tokens = super().tokens(pieces)
        return _with_sorted_includes(tokens) if pieces is self.whole.pieces else tokens


def without_misleading_macros(source: bytes) -> bytes:
    """Blank out the macros that would hide a definition from the grammar."""

    def without_trailing(match: re.Match[bytes]) -> bytes:
        return match[0].removesuffix(match["macros"] or b"").ljust(len(match[0]))

    source = _MISLEADING_MACRO.sub(lambda match: b" " * len(match[0]), source)
    return _TRAILING_MACROS.sub(without_trailing, source)


def _with_sorted_includes(tokens: list[str]) -> list[str]:
    """Sort each run of includes, as formatters do. Inside braces their order is that of code."""
    done: list[str] = []
    run: list[list[str]] = []
    start = depth = 0
    while start < len(tokens):
        end = tokens.index(END, start) + 1
        line, start = tokens[start:end], end
        if line[0].startswith("#include") and depth <= 0:
            run.append(line)
            continue
        done += chain(*sorted(run), line)
        run = []
        depth += line.count("{") - line.count("}")
    return [*done, *chain(*sorted(run))]


def _reduce(site: Site) -> bool:
    """Give a site the name inside its declarator. Return whether it defines anything."""
    declarator = site.name_node
    if declarator is None or site.role == "namespace":
        return True
    name, is_function = _declared(declarator)
    if name == declarator and site.role == "type":
        return True
    site.name_start = name.start_byte
    site.qualifiers, site.name = _split_name(text_of(name))
    if (site.role == "constant" and is_function) or (
        site.role == "function" and _has_no_body(site)
    ):
        site.role = "prototype"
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


def _has_no_body(site: Site) -> bool:
    """Return whether a function is `= delete`, `= default` or `= 0`."""
    last = site.nodes[-1].children[-1]
    return last.type in ("delete_method_clause", "default_method_clause", "pure_virtual_clause")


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
