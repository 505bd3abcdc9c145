"""What Kotlin's functions take, and what its calls pass."""

from tree_sitter import Node

from stilltrue.languages.engine.calls import QueryCalls
from stilltrue.languages.fitting import Arguments
from stilltrue.languages.parsing.lists import following, list_after, words
from stilltrue.languages.parsing.scoped_usage import nearest

_CLOSURES = ("annotated_lambda", "lambda_literal")
_STANDARD = """also apply buildList buildMap buildString check clone compareTo copy entries equals
error hashCode lazy let listOf mapOf name ordinal print println repeat require run runCatching setOf
takeIf takeUnless to toString use valueOf values with"""


class KotlinCalls(QueryCalls):
    parameter_lists = ("function_value_parameters", "class_parameters")
    parameter_name = r"(\w+)`? :"
    rest = r"\bvararg\b"
    argument_lists = ("value_arguments", *_CLOSURES)
    argument_name = r"^(\w+) = "
    spread = r"^\*"
    asynchronous = r"\bsuspend (?:\w+ )*fun\b"
    extension = r"\bfun [^(]* \. "
    has_overloads = True
    marks_overrides = True
    built_in = frozenset(_STANDARD.split())
    makes_names = r"\b(?:expect|actual) (?:class|object|interface)\b"
    other_constructor = rf"\bfun invoke\(|{makes_names}"

    def parameters_after(self, name: Node) -> Node | None:
        owner = nearest(name, "primary_constructor", "secondary_constructor")
        if owner and owner.start_byte == name.start_byte:
            return next(
                (each for each in owner.children if each.type in self.parameter_lists), None
            )
        return list_after(name, self.parameter_lists)

    def read_arguments(self, brackets: Node) -> Arguments | None:
        if brackets.type in _CLOSURES:
            return Arguments(closures=1)
        arguments, after = super().read_arguments(brackets), following(brackets)
        has_closure = after is not None and after.type in _CLOSURES
        return arguments._replace(closures=has_closure) if arguments is not None else None

    def needs_result(self, call: Node) -> bool:
        function = nearest(call, "function_declaration", "anonymous_function", "lambda_literal")
        is_named = function is not None and function.type == "function_declaration"
        return bool(function and is_named and "suspend" not in words([function]).split())
