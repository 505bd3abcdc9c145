"""What Rust's functions take, and what its calls pass."""

import re
from itertools import filterfalse

from tree_sitter import Node

from stilltrue.languages.engine.calls import QueryCalls
from stilltrue.languages.fitting import Arguments, Signature
from stilltrue.languages.parsing.calls import NEVER
from stilltrue.languages.parsing.lists import entries
from stilltrue.languages.parsing.scoped_usage import nearest
from stilltrue.languages.parsing.syntax import text_of

_KEEPS_SIGNATURE = re.compile(
    r"#\[(?:allow|cfg|cfg_attr|cold|deny|deprecated|doc|expect|inline|must_use|no_mangle"
    r"|track_caller|(?:tracing::)?instrument|warn)\b"
)
_FROM_TRAITS = """Box Default Err Error Ok Option Result String Vec as_mut as_ref borrow clone cmp
default deserialize drop eq fmt from from_str hash into into_iter next parse partial_cmp serialize
to_owned to_string try_from try_into"""
# A macro's arguments are only tokens, and there a comma may also lie between `<>` or `||`.
_HIDES_COMMAS = re.compile(r"[<|$]")


class RustCalls(QueryCalls):
    parameter_lists = ("parameters",)
    parameter_name = r"(\w+) :"
    optional = NEVER
    receiver = r"^[^:]*\bself\b"
    argument_lists = ("arguments", "token_tree")
    asynchronous = r"\basync (?:\w+ )*fn\b"
    marks_overrides = True
    built_in = frozenset(_FROM_TRAITS.split())
    makes_names = r"\bDeref\b|(?m:^ *(?!macro_rules)\w+! *[{(]\s*(?:pub |fn |impl|\w+[,)]))"

    def may_make_names(self, key: str) -> bool:
        """A macro in a function's body, such as `assert_eq!`, declares nothing outside it."""
        definitions = self.outline.definitions.values()
        inside = {line for each in definitions if each.kind == "function" for line in each.lines}
        lines = (self.outline.find(key) or self.outline.whole).lines
        return bool(re.search(self.makes_names, "\n".join(filterfalse(inside.__contains__, lines))))

    def signature_after(self, name: Node) -> Signature | None:
        signature, above = super().signature_after(name), name.parent
        while above and (above := above.prev_named_sibling):
            if above.type == "attribute_item" and not _KEEPS_SIGNATURE.match(text_of(above)):
                return None
            if above.type != "attribute_item" and not above.is_extra:
                break
        if signature is None:
            return None
        block = nearest(name, "impl_item", "trait_item")
        is_for_trait = block is not None and block.child_by_field_name("trait") is not None
        is_in_trait = block is not None and block.type == "trait_item"
        return signature._replace(
            is_override=is_for_trait, is_extension=is_for_trait or is_in_trait
        )

    def read_arguments(self, brackets: Node) -> Arguments | None:
        if brackets.type == "token_tree":
            is_plain = not any(map(_HIDES_COMMAS.search, entries(brackets) or ()))
            is_macro = text_of(brackets.prev_sibling) in ("!", "")
            if not is_plain or is_macro or not text_of(brackets).startswith("("):
                return None
        return super().read_arguments(brackets)

    def passes_receiver(self, offset: int, is_through_type: bool) -> bool:
        return not self.outline.source[:offset].rstrip().endswith(b".")

    def needs_result(self, call: Node) -> bool:
        parent = call.parent if call.type == "call_expression" else None
        return parent is not None and parent.type in ("expression_statement", "try_expression")
