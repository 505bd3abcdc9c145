"""What a Ruby file loads, and the constants that it declares and names."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from stilltrue.languages.engine.facts import Fact, FactScanner, first_uses, without_bodies
from stilltrue.languages.imports import LAZY, MENTIONED, Declaration, Import
from stilltrue.languages.ruby.outline import RubyOutline

RELATIVE = 16
"""The path starts from the file's folder."""
CONSTANT = 32
"""The entry is no path, but a constant that the code names."""

# A method or an example, with the lines that are indented further than its `end`.
_METHOD = re.compile(
    rb"\n( *+)(?:def [\w.?!=]++(?:\([^()\n]*+\))?|(?:it|test) .*+(?<= do))"
    rb"(?P<body>(?:\n(?:\1 .*+|(?=\n)))*+)(?=\n\1end\b)"
)
_MAY_STATE_FACTS = re.compile(rb"require|load|<<[~\-\w]")  # or holds a text that goes on past `end`
_COMMENT = re.compile(r"#(?<!\S#)(?!\{).*+")
_CONSTANT = re.compile(r"([A-Z](?<![\w@$].)(?<!::.)\w*+(?:::[A-Z]\w*+)*+)")
_TOP_CONSTANT = re.compile(r"(::(?<![\w)]::)[A-Z]\w*+(?:::[A-Z]\w*+)*+)")
_MIXIN = re.compile(r"(?:include|extend|prepend)[ (]++:*+([A-Z][\w:]*+)")
_ASSOCIATION = re.compile(
    r"\n *+((?:has_one|has_many|belongs_to|has_and_belongs_to_many)[ (]++:[a-z].*+)"
)
_STRING = re.compile(r""""((?:#\{[^{}\n]*+\}|[^"\n])*+)"|'([^'\n]*+)'""")
_INTERPOLATION = re.compile(r"#\{[^{}]*+\}")
_OWN_FOLDER = re.compile(r"__dir__|dirname")
_GLOB = re.compile(r"""(?:Dir ?\[|\.glob[ (])(.{1,300}?\.rb["'](?:, *+(?:base: )?__\w++)?)""")
_COMPUTED_CONSTANT = re.compile(r"(const_get|constantize|eager_load)\b")
_LOAD_IN_TEXT = re.compile(r"""require[ (]++\\?["']([\w./-]++)""")
_SCRIPT = re.compile(r"""["']([\w./-]++)(?<=\.rb)["']""")


def _shortened(source: bytes) -> bytes:
    return without_bodies(source, _METHOD, _MAY_STATE_FACTS)


_SCANNER = FactScanner(replace(RubyOutline.grammar, imports_files=("imports.scm",)), _shortened)


def scan(path: str, source: str) -> list[Import]:
    """Return paths, in which `*` stands for what is computed, and then constants."""
    imports: list[Import] = []
    for fact in _SCANNER.facts(source):
        if fact.kind == "load" and (loaded := _path_in(fact.text)):
            flags = loaded[1] | RELATIVE * (fact.prefix == "require_relative")
            imports.append((loaded[0], (), fact.line, flags | LAZY * (fact.prefix == "autoload")))
    code = _COMMENT.sub("", source)
    for text, _, line, _ in first_uses(code, _GLOB, 0):
        if listed := _path_in(text):
            imports.append((listed[0], (), line, listed[1]))
    for _, _, line, _ in first_uses(code, _COMPUTED_CONSTANT, 0):
        imports.append(("*", (), line, RELATIVE | MENTIONED))
    for association, _, line, _ in first_uses(code, _ASSOCIATION, 0):
        imports += ((model, (), line + 1, CONSTANT) for model in _models_in(association))
    named = {each[0] for each in imports}
    for pattern in (_LOAD_IN_TEXT, _SCRIPT):  # as in a script that a test writes and runs
        imports += (each for each in first_uses(code, pattern, MENTIONED) if each[0] not in named)
    return (
        imports + first_uses(code, _TOP_CONSTANT, CONSTANT) + first_uses(code, _CONSTANT, CONSTANT)
    )


def declarations(path: str, source: str) -> list[Declaration]:
    """Return a file's types and constants, the types that hold others, and their bases.

    Their full names have dots, as the resolver by namespace expects.
    """
    facts = _SCANNER.facts(source)
    named = [*_full_names(facts)]
    holders = {name.rpartition("::")[0] for fact, name in named if fact.kind == "type"}
    bases = [*(fact.text for fact in facts if fact.kind == "base"), *_MIXIN.findall(source)]
    found = [
        *((fact.kind, name) for fact, name in named),
        *(("holds", name) for name in sorted(holders) if name),
        *(("inherits", name.lstrip(":")) for name in bases),
    ]
    return [(kind, name.replace("::", ".")) for kind, name in dict.fromkeys(found)]


def _models_in(association: str) -> list[str]:
    """Return the classes that one of Active Record's associations may mean."""
    if "class_name" in association:  # a constant in a string is found like any other
        return []
    name = re.split(r"\W", association.partition(":")[2])[0].title().replace("_", "")
    plurals = (
        (("ies", "y"), ("es", ""), ("s", "")) if "many" in association.partition(":")[0] else ()
    )
    return [name.removesuffix(end) + new for end, new in plurals if name.endswith(end)] or [name]


def _full_names(facts: list[Fact]) -> Iterator[tuple[Fact, str]]:
    around: list[tuple[int, str]] = []
    for fact in facts:
        if fact.kind in ("type", "constant"):
            while around and around[-1][0] <= fact.start:
                around.pop()
            is_inner = around and not fact.text.startswith("::")
            name = f"{around[-1][1]}::{fact.text}" if is_inner else fact.text.lstrip(":")
            around.append((fact.end, name))
            yield fact, name


def _path_in(code: str) -> tuple[str, int] | None:
    """Return the path that an expression's strings make up, and `RELATIVE` if it is."""
    strings = [double or single for double, single in _STRING.findall(code)]
    path = _INTERPOLATION.sub("*", "/".join(strings))
    if re.search(r"""["']\s*+[+,]\s*+(?!base:)[a-z@]""", code):  # as in `"plugins/" + name`
        path += "*" if path.endswith("/") else "/*"
    if not path.strip("*/."):
        return None
    is_relative = "__dir__" in code or "__FILE__" in code
    if strings[0].startswith("#{"):  # a folder, such as the file's own or the root
        path = path.removeprefix("*/")
    if is_relative and not _OWN_FOLDER.search(code):  # it starts from the file itself
        path = path.removeprefix("../")
    return posixpath.normpath(path.lstrip("/")), RELATIVE * is_relative
