"""What the functions and macros of C and C++ take, and what their calls pass."""

from collections.abc import Sequence

from tree_sitter import Node

from stilltrue.languages.engine.calls import QueryCalls
from stilltrue.languages.fitting import Arguments, Signature
from stilltrue.languages.parsing.lists import following, list_after

_LIBRARY = """abs asprintf begin clamp end exchange getline isnan make_unique max memmem min move
round size snprintf strcasecmp strdup strlcat strlcpy strndup strnlen strsep swap to_string
vsnprintf"""


class CCalls(QueryCalls):
    parameter_lists = ("parameter_list", "preproc_params")
    no_parameter = r"^void$|^this\b"
    # A macro among the arguments may stand for several.
    spread = r"\.\.\.$|__VA_ARGS__|^[A-Z_][A-Z\d_]+ \(\)$"
    has_overloads = True
    marks_overrides = True
    built_in = frozenset(_LIBRARY.split())
    makes_names = r"##|\busing +\w+::\w+ *;"

    def parameters_after(self, name: Node) -> Node | None:
        after = following(name)
        while after and after.type == "::" and (inner := following(after)):
            name = self.name_at(inner.start_byte) or inner
            after = following(name)
        return list_after(name, self.parameter_lists)

    def read_signature(self, written: Sequence[str]) -> Signature:
        # Before C23, `f()` says nothing of a C function's parameters.
        is_open = not written and self.path.endswith(".c")
        return Signature(more_by_position=True) if is_open else super().read_signature(written)

    def may_copy(self, passed: Arguments) -> bool:
        return passed.positional == 1
