"""What TypeScript's functions take, and what its calls pass. JavaScript counts no arguments."""

import re
from collections.abc import Iterator
from typing import cast

from tree_sitter import Node

from stilltrue.languages.fitting import Arguments, Signature
from stilltrue.languages.parsing.calls import Calls, member_taken
from stilltrue.languages.parsing.lists import entries
from stilltrue.languages.parsing.scoped_usage import nearest
from stilltrue.languages.parsing.syntax import field, operands, text_of
from stilltrue.languages.typescript import binders, declarations
from stilltrue.languages.typescript.usage import TypeScriptUsage

_TYPED = (".ts", ".tsx", ".mts", ".cts")
_ANYTHING = Signature(more_by_position=True)
_OF_A_PROMISE = ("then", "catch", "finally", "constructor", "should")
_MAKES_EXPORTS = re.compile(
    rb"\((?:module\.)?exports *,(?! *.__esModule)|\bexports(?:\[| *= *(?:\{[^}]*\.\.\.|[\w. ]+\())"
)
_GLOBALS = """AbortController AbortSignal AggregateError Array Awaited Blob Body BodyInit Buffer
Comment CustomEvent DOMException Disposable Document Element Error ErrorOptions Event EventTarget
Exclude Extract File FormData Headers HeadersInit Iterable Iterator Location Lowercase Map NoInfer
Node NonNullable Omit Parameters Partial Pick Promise PromiseLike PropertyKey Range ReadableStream
Readonly Record Request RequestInfo RequestInit Required Response ReturnType Set Storage Symbol Text
TextDecoder TextEncoder TransformStream URL URLSearchParams Uppercase WeakMap WeakRef WebSocket
Window Worker WritableStream __dirname __filename afterAll afterEach atob beforeAll beforeEach btoa
clearTimeout console crypto describe document expect fetch global globalThis hasOwnProperty isFinite
isNaN it jest location navigator parseFloat parseInt performance process queueMicrotask require self
setImmediate setInterval setTimeout structuredClone test toString valueOf vi window"""


class TypeScriptCalls(Calls):
    parameter_name = r"^(?:@ .*?\(\) )?(?:(?:public|private|protected|readonly|override) )*([\w$]+)"
    optional = r"^[^:]* \?| = |[:|] void(?: \||$)"
    rest = r"^\.\.\."
    no_parameter = "^this :"
    spread = r"^\.\.\."
    has_open_objects = True
    has_open_globals = True
    matching = "no more required"
    built_in = frozenset(_GLOBALS.split())
    makes_names = (
        r"Object\.(?:assign|definePropert\w+)\((?:this|\w+\.prototype)"
        r"|new Proxy\(|\b(?:this|prototype)\[[^\]]*\] *=(?!=)"
    )

    @property
    def _usage(self) -> TypeScriptUsage:
        return cast(TypeScriptUsage, self.outline.usage)

    @property
    def root(self) -> Node:
        return self._usage.root

    def overloads(self, key: str) -> Iterator[Signature | None]:
        nodes = self._usage.declarations(key)
        # Where there are overloads, the one with the body cannot be called.
        return map(self._signature, [it for it in nodes if it.type in binders.SIGNATURES] or nodes)

    def _signature(self, function: Node) -> Signature | None:
        is_accessor = binders.has_keyword(function, "get") or binders.has_keyword(function, "set")
        brackets = function.child_by_field_name("parameters")
        written = entries(brackets) if brackets else [field(function, "parameter")]
        if written is None or written == [""] or is_accessor or _has_declared_type(function):
            return None
        signature = self.read_signature(written) if self.path.endswith(_TYPED) else _ANYTHING
        is_generator = binders.has_keyword(function, "*")
        return signature._replace(
            is_async=binders.has_keyword(function, "async") and not is_generator,
            is_override=binders.has_keyword(function, "override_modifier"),
        )

    def read_arguments(self, brackets: Node) -> Arguments | None:
        arguments = super().read_arguments(brackets)
        return arguments if self.path.endswith(_TYPED) else Arguments(is_spread=True)

    def needs_result(self, call: Node) -> bool:
        # A promise that nobody waits for still runs, so only a use of the result is sure.
        parent = call.parent
        if parent is None or parent.type != "variable_declarator":
            return _needs_a_value(call)
        target = operands(parent)[0]
        if target.type != "identifier":
            return not re.search(r"\bthen\b", text_of(target))
        scope, is_constant = self._usage.scope_bound(target), text_of(parent.parent)[:5] == "const"
        later = self._usage.occurrences(text_of(target), scope) if scope and is_constant else ()
        function = nearest(call, *binders.FUNCTIONS)
        return any(
            _needs_a_value(it) and nearest(it, *binders.FUNCTIONS) == function for it in later
        )

    def may_fail(self, offset: int) -> bool:
        name = self.name_at(offset)
        above = self.outline.lines[: name.start_point.row][-1:] if name else ()
        return any("@ts-expect-error" in line or "@ts-ignore" in line for line in above)

    def may_make_names(self, key: str) -> bool:
        return (
            super().may_make_names(key) if key else bool(_MAKES_EXPORTS.search(self._usage.source))
        )

    def exports(self) -> set[str] | None:
        statements = [each for each in self.root.children if each.type == "export_statement"]
        is_declaration_file = ".d." in self.path.rpartition("/")[2]
        if is_declaration_file or re.search(rb"\bexports\b|\bexport *=", self._usage.source):
            return None
        return {name for statement in statements for name in self._exported_by(statement)}

    def _exported_by(self, statement: Node) -> Iterator[str]:
        if binders.has_keyword(statement, "default"):
            yield "default"
            return
        for part in operands(statement):
            if part.type == "export_clause":
                yield from (field(it, "alias") or field(it, "name") for it in operands(part))
            elif part.type == "namespace_export":
                yield text_of(part.children[-1])
        definitions = self.outline.members_of("")
        yield from (each.name for each in definitions if statement in each.pieces)


def _has_declared_type(function: Node) -> bool:
    """Return whether callers see another type, as in `const f: Handler = () => ...`."""
    parent = function.parent
    if parent is None or function.type in binders.SIGNATURES:
        return False
    owner = parent.parent if parent.type == "pair" else parent
    if owner and owner.type == "object" and declarations.declared_type(owner):
        return True
    is_cast = parent.type in ("as_expression", "parenthesized_expression")
    return is_cast or parent.child_by_field_name("type") is not None


def _needs_a_value(expression: Node) -> bool:
    parent = expression.parent
    if parent is None:
        return False
    if member := member_taken(expression):
        return member not in _OF_A_PROMISE
    if parent.type == "for_in_statement":
        return (
            field(parent, "operator") == "of" and parent.child_by_field_name("right") == expression
        )
    if parent.type == "binary_expression":
        return field(parent, "operator") in ("+", "-", "*", "/", "%", "<", ">", "<=", ">=")
    return parent.type == "template_substitution"
