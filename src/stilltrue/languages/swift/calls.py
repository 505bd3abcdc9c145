"""What Swift's functions take, and what its calls pass."""

import re

from tree_sitter import Node

from stilltrue.languages.engine.calls import QueryCalls
from stilltrue.languages.fitting import Arguments, Parameter, Signature
from stilltrue.languages.parsing.calls import NEVER
from stilltrue.languages.parsing.lists import following, words
from stilltrue.languages.parsing.scoped_usage import around

_SUFFIXES = ("call_suffix", "constructor_suffix")
_STANDARD = """Result abs allCases contains count debugDescription description encode filter first
forEach hash hashValue id init isEmpty last localizedDescription map max min print rawValue zip"""


class SwiftCalls(QueryCalls):
    parameter_lists = ("(",)
    parameter_name = r"^(?:@ \w+ )*`?(\w+)"
    rest = NEVER
    optional = r" = |\.\.\.$"
    argument_lists = _SUFFIXES
    argument_name = r"^`?(\w+)`? :"
    asynchronous = r"\bfunc [^(]*\(\) async\b"
    has_overloads = True
    marks_overrides = True
    built_in = frozenset(_STANDARD.split())
    makes_names = r"@dynamicMemberLookup|@objc"

    def signature_after(self, name: Node) -> Signature | None:
        if (signature := super().signature_after(name)) is None:
            return None
        owners = (each for each in around(name) if each.type == "class_declaration")
        is_extension = any("extension" in words([each]).split() for each in owners)
        # An initializer in an extension leaves the ones that the compiler writes.
        if is_extension and name.type == "init":
            return None
        is_variadic = name.parent is not None and any(
            words([each]).endswith("...")
            for each in name.parent.children
            if each.type == "parameter"
        )
        return signature._replace(is_extension=is_extension, more_by_position=is_variadic)

    def read_parameter(self, entry: str, *, is_after_rest: bool) -> Parameter:
        parameter = super().read_parameter(entry, is_after_rest=is_after_rest)
        if parameter.name != "_":
            return parameter._replace(by_position=False)
        inner = re.search(r"(\w+)`? :", entry)
        return parameter._replace(name=inner[1] if inner else "", by_name=False)

    def read_arguments(self, brackets: Node) -> Arguments | None:
        after = following(brackets)
        parts = [*brackets.children, *(after.children if after and after.type in _SUFFIXES else ())]
        closures = sum(each.type == "lambda_literal" for each in parts)
        if parts[0].type != "value_arguments":
            return Arguments(closures=closures)
        # `items[0]` is a subscript, and `move(to:)` names a function without calling it.
        if (parts[0].text or b"").endswith((b"]", b":)")):
            return None
        arguments = super().read_arguments(parts[0])
        return arguments._replace(closures=closures) if arguments is not None else None

    def needs_result(self, call: Node) -> bool:
        statement = next((each for each in around(call) if _is_statement(each)), None)
        text = (call if _is_statement(call) or not statement else statement).text or b""
        return not re.search(rb"\b(?:await|async)\b", text)


def _is_statement(node: Node) -> bool:
    return node.parent is not None and node.parent.type in ("statements", "source_file")
