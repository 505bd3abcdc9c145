"""What a finding's text speaks of, among the things that changed in its code."""

import re
from itertools import pairwise

from stilltrue.languages.outline import Definition

Detail = tuple[str, ...]
"""A word of some code, alone or with the word after it, as in `timeout=30`."""

_WORD = re.compile(r"\d+(?:\.\d+)+|\w+")
_SHORTEST_WORD = 4
"""Shorter ones, such as "if" and "not", are in most sentences and in most code."""
_QUOTED = re.compile(r"`[^`]+`")


def details_of(definition: Definition) -> set[Detail]:
    """Return the details that some code has, whatever its layout and its comments."""
    words = _WORD.findall(" ".join(definition.tokens).casefold())
    return {*zip(words), *pairwise(words)}


def changed_details(text: str, then: Definition, now: Definition) -> set[Detail]:
    """Return the text's words that came or went, or else those that another word now follows."""
    text = text.casefold()
    words = {it for it in _WORD.findall(text) if len(it) >= _SHORTEST_WORD or it[0].isdigit()}
    words.update(_WORD.findall(" ".join(_QUOTED.findall(text))))
    words.discard(now.short_name.casefold())
    changed = {each for each in details_of(then) ^ details_of(now) if each[0] in words}
    return {each for each in changed if len(each) == 1} or changed
