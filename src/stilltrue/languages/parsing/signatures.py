"""The part of a function that its callers depend on."""

from collections.abc import Iterator, Sequence

from stilltrue.languages.outline import END, Definition

_AFTER_NAME = ("(", "<", "[", "=", ":")
_BODY_STARTS = (END, "{", "=>", "=")
_BEFORE_TYPE_BRACES = (":", "<", "|", "&", "interface", "struct")  # as in `Promise<{id: string}>`


def signature_of(function: Definition) -> list[str]:
    """Return the tokens of each overload's parameters and result, and whether it is async."""
    return [
        token
        for piece in function.pieces
        for token in _header(function.outline.tokens([piece]), function.short_name)
    ]


def _header(tokens: Sequence[str], name: str) -> Iterator[str]:
    starts = (
        n for n in range(1, len(tokens)) if tokens[n - 1] == name and tokens[n] in _AFTER_NAME
    )
    start = next(starts, 0)
    yield from (token for token in tokens[:start] if token == "async")
    depth, has_parameters, previous = 0, False, ""
    for token in tokens[start:]:
        if (previous, token) == ("}", END):  # it ends a type's braces, and not the header
            continue
        is_body = token in _BODY_STARTS and (has_parameters or token in (END, "=>"))
        if depth == 0 and is_body and not (token == "{" and previous in _BEFORE_TYPE_BRACES):
            return
        depth += (token in ("(", "{")) - (token in (")", "}"))
        has_parameters |= token == ")"
        previous = token
        yield token
