"""Finds the words of a finding's text that were added to its code or removed from it."""

from itertools import pairwise

from stilltrue.languages.outline import Definition
from stilltrue.prose.patterns import IN_BACKTICKS, WORD_OR_VERSION

Detail = tuple[str, ...]
"""A word of some code, alone or with the word after it, as in `timeout=30`."""

_SHORTEST_WORD = 4
"""Shorter ones, such as "if" and "not", are in most sentences and in most code."""


def details_of(definition: Definition) -> set[Detail]:
    """Return the details that some code has, whatever its layout and its comments."""
    words = WORD_OR_VERSION.findall(" ".join(definition.tokens).casefold())
    return {*zip(words), *pairwise(words)}


def changed_details(text: str, then: set[Detail], now: Definition) -> set[Detail]:
    """Return the text's words that came or went, or else those that another word now follows."""
    text = text.casefold()
    words = {
        it for it in WORD_OR_VERSION.findall(text) if len(it) >= _SHORTEST_WORD or it[0].isdigit()
    }
    words.update(WORD_OR_VERSION.findall(" ".join(IN_BACKTICKS.findall(text))))
    words.discard(now.short_name.casefold())
    changed = {each for each in then ^ details_of(now) if each[0] in words}
    return {each for each in changed if len(each) == 1} or changed
