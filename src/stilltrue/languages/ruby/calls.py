"""What Ruby's methods take, and what its calls pass."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from stilltrue.languages.engine.calls import QueryCalls
from stilltrue.languages.fitting import Arguments, Parameter, Signature
from stilltrue.languages.parsing.lists import following
from stilltrue.languages.parsing.scoped_usage import around
from stilltrue.languages.parsing.syntax import field, text_of

_OF_EVERY_OBJECT = """class clone display dup eql? equal? format freeze frozen? hash inspect itself
method methods name new nil? open p print puts raise respond_to? send system tap then to_h to_json
to_s warn blank? present? presence try as_json"""
_EXPECTS_ERROR = re.compile(
    r"(?<!\braise[ (])\b(?:Argument|NoMethod|Name|Load)Error\b|respond_to\?|defined\?"
)


class RubyCalls(QueryCalls):
    parameter_lists = ("method_parameters",)
    parameter_name = r"^(\w+)"
    optional = r"^\w+ [=:] "
    rest = r"^\*(?!\*)|^\.\.\."
    named_rest = r"^\*\*"
    no_parameter = "^&"
    argument_name = r"^:?(\w+) (?::(?: |$)|=> )"
    spread = r"^\*|^\.\.\.$|^(?!:\w+ =>)\S+ =>|^\"\" :"
    no_argument = "^&"
    has_open_objects = True
    matching = "some call"
    built_in = frozenset(_OF_EVERY_OBJECT.split())
    makes_names = (
        r"method_missing|define_(?:singleton_)?method|\bdelegate\b|def_delegator|_eval\b|\.new +do"
        r"|(?:Struct|Data)\.|const_(?:set|missing)|\b[mc]attr_|_attribute"
    )
    other_constructor = r"def (?:self\.)?new\b|\bprepend\b"

    def signature_after(self, name: Node) -> Signature | None:
        method = name.parent
        if method is None or method.type not in ("method", "singleton_method"):
            return None
        has_list = method.child_by_field_name("parameters") is not None
        return super().signature_after(name) if has_list else Signature()

    def read_signature(self, written: Sequence[str]) -> Signature:
        signature = super().read_signature(written)
        takes_names = signature.more_by_name or any(each.by_name for each in signature.parameters)
        return signature._replace(
            more_by_name=signature.more_by_name or "..." in written, names_as_one=not takes_names
        )

    def read_parameter(self, entry: str, *, is_after_rest: bool) -> Parameter:
        parameter = super().read_parameter(entry, is_after_rest=is_after_rest)
        by_name = bool(re.match(r"\w+ :", entry))
        return parameter._replace(by_position=not by_name, by_name=by_name)

    def arguments(self, offset: int) -> Arguments | None:
        name = self.name_at(offset)
        call = name.parent if name else None
        if name is None or call is None:
            return None
        if name.type == "constant":
            dot = following(name)
            is_made = (
                dot is not None and dot.parent is not None and field(dot.parent, "method") == "new"
            )
            return self._passed_by(dot.parent) if dot and dot.parent and is_made else None
        if name.type != "identifier" and not (name.type == "super" and call.type == "call"):
            return None
        if call.type == "call" and call.child_by_field_name("method") == name:
            is_forwarded = name.type == "super" and not call.child_by_field_name("arguments")
            return None if is_forwarded or self.is_assigned(offset) else self._passed_by(call)
        return Arguments()

    def _passed_by(self, call: Node) -> Arguments | None:
        brackets = call.child_by_field_name("arguments")
        return self.read_arguments(brackets) if brackets else Arguments()

    def may_fail(self, offset: int) -> bool:
        name = self.name_at(offset)
        holder = name  # ends as a method, a call with a block, or a statement of the file
        for each in around(name) if name else ():
            if each.type == "program":
                break
            holder = each.parent if each.type == "do_block" else each
            if each.type in ("method", "singleton_method", "do_block"):
                break
        return bool(_EXPECTS_ERROR.search(text_of(holder)))
