"""What C#'s methods take, and what its calls pass."""

import re

from tree_sitter import Node

from stilltrue.languages.engine.calls import QueryCalls
from stilltrue.languages.fitting import Arguments, Signature
from stilltrue.languages.parsing.calls import member_taken

_OF_A_TASK = re.compile(
    r"Result|Wait.*|ConfigureAwait|GetAwaiter|ContinueWith|AsTask|Is(?:Comp|Fault|Canc).*"
    r"|Status|Exception|Should.*|Dispose|Unwrap|To(?:String|Observable)|.*Async|.*Forget"
)


class CSharpCalls(QueryCalls):
    rest = r"\bparams\b"
    receiver = r"\bthis\b"
    argument_name = r"^@?(\w+) : "
    asynchronous = r"\bTask\b[^(]* \w+ (?:<[^(]*> )?\(\)|\bValueTask\b[^(]*\(\)"
    abstract = r"^(?!.*(?:=>|\bpartial\b|\bextern\b)).*;$"
    has_overloads = True
    marks_overrides = True
    built_in = frozenset({"Deconstruct", "Equals", "GetHashCode", "GetType", "ToString"})
    makes_names = r"\b(?:partial +(?:class|struct)|record)\b|\b(?:class|struct) \w+(?:<.*>)? *\("
    other_constructor = makes_names

    def may_copy(self, passed: Arguments) -> bool:
        return passed == Arguments() and b"struct " in self.outline.source

    def signature_after(self, name: Node) -> Signature | None:
        if (signature := super().signature_after(name)) is None:
            return None
        # The array of a `params` can be passed by its name.
        return signature._replace(
            is_extension=signature.has_receiver, more_by_name=signature.more_by_position
        )

    def needs_result(self, call: Node) -> bool:
        member = member_taken(call)
        return bool(member) and not _OF_A_TASK.fullmatch(member)
