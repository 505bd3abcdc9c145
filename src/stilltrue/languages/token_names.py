"""The names that the schemes `python/1`, `typescript/1` and `go/1` count as used.

They are read from flat tokens, so they include labels and declared names, which are no references.
Stored anchors list what these names stood for: one name more or less would turn them suspect.
"""

from collections.abc import Iterator, Sequence

from stilltrue.languages.outline import Chain, Definition, names_a_class

_DOTS = (".", "?.")


def chains_in_tokens(definition: Definition) -> Iterator[Chain]:
    """Yield the dotted names in a definition, except the one that declares it."""
    return _chains(definition.tokens, definition.short_name, definition.outline.constructor)


def _chains(tokens: Sequence[str], own_name: str, constructor: str) -> Iterator[Chain]:
    chain: list[str] = []
    made: list[list[str]] = []  # for each open bracket, the class that it makes an instance of
    previous, follows_new = "", False
    for token in tokens:
        is_name = token.strip("#$").isidentifier()
        if is_name and previous in _DOTS:
            if chain:
                chain.append(token)
        elif token not in _DOTS:
            if chain and previous != ")":
                is_called = token == "(" or follows_new
                yield (*chain, constructor) if is_called and constructor else tuple(chain)
            if token == "(":
                made.append(chain if chain and names_a_class(chain[-1]) else [])
            chain = [token] if is_name and token != own_name else []
            if token == ")" and made:
                chain = made.pop()  # for `Parser().parse`
            if token == own_name:
                own_name = ""
            follows_new = previous == "new"
        previous = token
