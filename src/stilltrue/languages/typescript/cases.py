"""The `describe`, `it` and `test` calls of a file."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from stilltrue.languages.cases import Case, CaseSupport, Span, whole_file
from stilltrue.languages.outline import Outline
from stilltrue.languages.parsing.syntax import line_span, operands, text_of, unescape
from stilltrue.languages.typescript.running import COMPUTED

_SUITES = frozenset({"describe", "fdescribe", "xdescribe", "suite", "context"})
_TESTS = frozenset({"it", "fit", "xit", "test", "xtest", "specify"})
_HOOKS = frozenset({"before", "beforeEach", "beforeAll", "setup", "suiteSetup"})
_TABLES = frozenset({"each", "for"})
_SKIPS = frozenset({"skip", "skipIf", "runIf", "fixme", "xit", "xtest", "xdescribe"})
_MODIFIERS = frozenset({"only", "concurrent", "sequential", "serial", "parallel", "fails",
                        "failing", "shuffle", *_TABLES, *_SKIPS})  # fmt: skip
_TEST_OWNERS = frozenset({"Deno", "t", "tap", "QUnit", "test"})
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_PLACEHOLDER = re.compile(r"%[a-zA-Z#$]|\$[\w.]++")


class _Suite(NamedTuple):
    names: tuple[str, ...] = ()
    setup: tuple[Span, ...] = ()
    may_be_skipped: bool = False


def find(path: str, outline: Outline) -> list[Case]:
    statements = [piece for piece in outline.whole.pieces if isinstance(piece, Node)]
    functions = [each.extent for each in outline.definitions.values() if each.kind == "function"]
    cases = [
        case._replace(is_shared=any(first <= case.spans[0][0] <= last for first, last in functions))
        for case in _cases_in(path, statements, _Suite())
    ]
    return cases or [whole_file(path, outline)]


def _cases_in(path: str, statements: Sequence[Node], suite: _Suite) -> Iterator[Case]:
    calls = list(_runner_calls(statements))
    if suite.names:  # a suite's own variables and helpers are no definitions of the file
        holders = [call for call, words in calls if words[0] not in _HOOKS]
        shared = [line_span(each) for each in statements if not _holds_any(each, holders)]
    else:
        shared = [line_span(call) for call, words in calls if words[0] in _HOOKS]
    setup = (*suite.setup, *shared)
    for call, words in calls:
        given = operands(call.child_by_field_name("arguments") or call)
        if words[0] in _HOOKS or len(given) < 2:  # a title alone is a test still to be written
            continue
        names = (*suite.names, _title(given[0], is_table=not _TABLES.isdisjoint(words)))
        is_marked = suite.may_be_skipped or not _SKIPS.isdisjoint(words)
        inner: list[Case] = []
        if words[0] in _SUITES:
            heading = line_span(call)[0], line_span(given[0])[1]
            inner += _cases_in(path, _body(given), _Suite(names, (*setup, heading), is_marked))
        yield from inner or [Case(path, names, (line_span(call),), setup, is_marked)]


def _holds_any(statement: Node, calls: Sequence[Node]) -> bool:
    return any(statement.start_byte <= call.start_byte < statement.end_byte for call in calls)


def _body(arguments: Sequence[Node]) -> list[Node]:
    bodies = (each.child_by_field_name("body") for each in arguments if each.type in _FUNCTIONS)
    body = next(filter(None, bodies), None)
    if body is None:
        return []
    return operands(body) if body.type == "statement_block" else [body]


def _runner_calls(nodes: Sequence[Node]) -> Iterator[tuple[Node, list[str]]]:
    """Yield the outermost calls of suites, tests and hooks, with words such as `it` and `each`."""
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        words = _callee_words(node) if node.type == "call_expression" else []
        if words[1:] and words[0] in _TEST_OWNERS and words[1] not in _MODIFIERS:
            words = words[1:]
        if words and words[0] in _SUITES | _TESTS | _HOOKS and _MODIFIERS.issuperset(words[1:]):
            yield node, words
        else:
            pending += reversed(node.named_children)


def _callee_words(call: Node) -> list[str]:
    """`["it", "skip", "each"]` for `it.skip.each(rows)(...)`."""
    words: list[str] = []
    node: Node | None = call
    while node and node.type in ("call_expression", "member_expression"):
        if name := node.child_by_field_name("property"):
            words.append(text_of(name))
        node = node.child_by_field_name("function") or node.child_by_field_name("object")
    return [text_of(node), *reversed(words)] if node and node.type == "identifier" else []


def _title(node: Node, is_table: bool) -> str:
    if node.type not in ("string", "template_string"):
        return COMPUTED
    title = "".join(
        COMPUTED if part.type == "template_substitution" else unescape(text_of(part))
        for part in node.named_children
    )
    return _PLACEHOLDER.sub(COMPUTED, title) if is_table else title


SUPPORT = CaseSupport(find, implicit_methods=r"toString|toJSON|valueOf|then|render")
