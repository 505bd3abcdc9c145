"""What Python's functions take, and what its calls pass."""

import builtins
import re
from collections.abc import Iterator, Sequence
from typing import cast

from tree_sitter import Node

from stilltrue.languages.fitting import Arguments, Signature
from stilltrue.languages.parsing.calls import Calls, member_taken
from stilltrue.languages.parsing.lists import entries
from stilltrue.languages.parsing.scoped_usage import around, is_field, nearest, own_nodes
from stilltrue.languages.parsing.syntax import field, operands, text_of
from stilltrue.languages.python import binders
from stilltrue.languages.python.usage import PythonUsage

_KEEPS_SIGNATURE = re.compile(
    r"(?:\w+\.)*(?:staticmethod|classmethod|abstractmethod|overload|override|final|no_type_check"
    r"|cache|lru_cache|deprecated|(?:async)?contextmanager)\b"
)
_KEEPS_CLASS = re.compile(r"(?:\w+\.)*(?:dataclass|final|runtime_checkable|total_ordering)\b")
_HAS_FIELDS = re.compile(r"(?:\w+\.)?(?:dataclass(?:\([^()]*\))?|NamedTuple)")
_ODD_FIELD = re.compile(r"\b(?:init|alias) *=|kw_only|KW_ONLY|\bField\(|\n {4}if ")
_IGNORED = re.compile(r"(?:type|pyright): *ignore(?!\[)|ignore\[.*(?i:call|attr|name|import|over)")
_CATCHES = re.compile(r"\b(?:Type|Attribute|Name|Import|ModuleNotFound)Error\b")
_TESTS_PRESENCE = re.compile(r"\b(?:hasattr|getattr|version_info)\b")
_NEEDS_A_VALUE = ("expression_statement", "subscript", "binary_operator", "unary_operator",
                  "not_operator", "assert_statement", "interpolation", "if_statement",
                  "elif_clause", "while_statement", "for_statement", "for_in_clause",
                  "comparison_operator")  # fmt: skip
_OF_A_COROUTINE = re.compile(r"send|throw|close|cr_\w+|__\w+__")


class PythonCalls(Calls):
    parameter_name = r"^(\w+)"
    rest = r"^\*"
    named_rest = r"^\*\*"
    no_parameter = "^/$"
    argument_lists = ("argument_list", "generator_expression")
    argument_name = r"^(\w+) = "
    spread = r"^\*"
    has_open_objects = True
    matching = "every call"
    built_in = frozenset(dir(builtins))
    makes_names = r"def __getattr(?:ibute)?__|\bsetattr\(cls\b|metaclass *= *(?!(?:abc\.)?ABCMeta)"
    sets_fields = r"\bsetattr\(self\b|__dict__(?:\[|\.update)"
    other_constructor = r"def __new__|metaclass *= *(?!(?:abc\.)?ABCMeta)"
    plain_bases = frozenset({"object", "ABC", "Generic", "Protocol"})

    @property
    def _usage(self) -> PythonUsage:
        return cast(PythonUsage, self.outline.usage)

    @property
    def root(self) -> Node:
        return self._usage.root

    def overloads(self, key: str) -> Iterator[Signature | None]:
        nodes, owner = self._usage.declarations(key), key.removesuffix(".__init__")
        if not nodes and (fields := self._fields(owner)) is not None:
            return iter([self.read_signature(fields)._replace(has_receiver=True)])
        # Only a checker reads the overloads. What runs is the function after them.
        run = [
            it for it in nodes if not any(d.endswith("overload") for d in binders.decorators(it))
        ]
        return map(self._signature, run or nodes)

    def unlisted_members(self, key: str) -> Sequence[str]:
        return super().unlisted_members(key) if self._fields(key) is None else ["__init__"]

    def _fields(self, key: str) -> list[str] | None:
        """Spell the fields of a plain dataclass or named tuple as its constructor's parameters."""
        nodes = self._usage.declarations(key)
        body = nodes[0].child_by_field_name("body") if len(nodes) == 1 else None
        if body is None or nodes[0].type != "class_definition":
            return None
        heading = " ".join([*self._decorators(key), *map(text_of, binders.bases(nodes[0]))])
        if not _HAS_FIELDS.fullmatch(heading) or _ODD_FIELD.search(heading + text_of(body)):
            return None
        statements = (each for each in operands(body) if each.type == "expression_statement")
        assignments = (it for each in statements for it in operands(each) if field(it, "type"))
        return [
            field(each, "left") + (" = _" if _has_default(field(each, "right")) else "")
            for each in assignments
            if "ClassVar" not in field(each, "type")
        ]

    def _signature(self, function: Node) -> Signature | None:
        brackets, decorators = (
            function.child_by_field_name("parameters"),
            binders.decorators(function),
        )
        written = entries(brackets) if brackets else None
        if written is None or not all(map(_KEEPS_SIGNATURE.match, decorators)):
            return None
        owner = nearest(function, "class_definition", "function_definition")
        is_method = owner is not None and owner.type == "class_definition"
        is_bound = is_method and "staticmethod" not in decorators
        if is_bound and written and not written[0].startswith("*"):
            written = written[1:]
        signature = self.read_signature(written)
        unnamed = written.index("/") if "/" in written else 0
        parameters = [each._replace(by_name=n >= unnamed) for n, each in enumerate(signature[0])]
        is_async = function.children[0].type == "async"
        return signature._replace(
            parameters=tuple(parameters),
            more_by_position=signature.more_by_position and "*" not in written,
            has_receiver=is_bound and "classmethod" not in decorators,
            is_async=is_async and not any(own_nodes(function, ("yield",), binders.SCOPES)),
        )

    def may_make_names(self, key: str) -> bool:
        if key:
            return self._is_decorated(key) or super().may_make_names(key)
        return "__getattr__" in self.outline.definitions or bool(
            re.search(
                rb"\b(?:globals|vars)\(\)(?:\[|\.update)|sys\.modules\[__name__", self._usage.source
            )
        )

    def makes_constructor(self, key: str, *, is_inherited: bool) -> bool:
        is_written = super().makes_constructor(key, is_inherited=is_inherited)
        is_data = any("dataclass" in each for each in self._decorators(key))
        return is_written or self._is_decorated(key) or (is_data and is_inherited)

    def _decorators(self, key: str) -> list[str]:
        return [it for each in self._usage.declarations(key) for it in binders.decorators(each)]

    def _is_decorated(self, key: str) -> bool:
        """Return whether a class has a decorator that may do anything to it."""
        return not all(map(_KEEPS_CLASS.match, self._decorators(key)))

    def read_arguments(self, brackets: Node) -> Arguments | None:
        is_generator = brackets.type == "generator_expression"
        return Arguments(1) if is_generator else super().read_arguments(brackets)

    def needs_result(self, call: Node) -> bool:
        parent = call.parent
        if parent is None or parent.type != "assignment":
            return _needs_a_value(call)
        target = operands(parent)[0]
        if target.type != "identifier":
            return target.type in ("pattern_list", "tuple_pattern")
        scope = nearest(call, *binders.SCOPES) or self.root
        later = [each for each in self._usage.occurrences(text_of(target), scope) if each != target]
        is_set_once = len(self._usage.binders(text_of(target), scope)) == 1
        return is_set_once and any(map(_needs_a_value, later)) and not any(map(_is_passed, later))

    def may_fail(self, offset: int) -> bool:
        name = self.name_at(offset)
        if name is None:
            return False
        line = "".join(self.outline.lines[name.start_point.row :][:1])
        return bool(_IGNORED.search(line)) or any(map(_is_ready, around(name)))


def _has_default(value: str) -> bool:
    return "default" in value if re.match(r"(?:\w+\.)?field\(", value) else bool(value)


def _needs_a_value(expression: Node) -> bool:
    parent = expression.parent
    if parent is None or (parent.type == "comparison_operator" and " is " in text_of(parent)):
        return False
    if member := member_taken(expression):
        return not _OF_A_COROUTINE.fullmatch(member)
    return parent.type in _NEEDS_A_VALUE and not is_field(expression, "subscript")


def _is_passed(variable: Node) -> bool:
    """Return whether a variable is awaited, or goes where it may be."""
    return not _needs_a_value(variable)


def _is_ready(statement: Node) -> bool:
    """Return whether a statement catches, expects or avoids a wrong call or a missing name."""
    match statement.type:
        case "try_statement":
            handlers = (each for each in statement.children if each.type.startswith("except"))
            return any(_CATCHES.search(text_of(each).partition(":")[0]) for each in handlers)
        case "with_statement":
            return bool(_CATCHES.search(text_of(operands(statement)[0])))
        case "if_statement":
            return bool(_TESTS_PRESENCE.search(field(statement, "condition")))
        case "call" if "raises" in field(statement, "function").lower():
            return bool(_CATCHES.search(field(statement, "arguments")))
    return False
