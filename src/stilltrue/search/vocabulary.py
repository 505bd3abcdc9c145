"""Which of a query's words an embedding model knows, as far as its tokenizer can tell.

A model maps all the words that it does not know to much the same place, so two texts made of them
have a high cosine whatever they say.
"""

import re
import unicodedata
from collections import Counter
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.search.terms import (
    WORD,
    comparable_terms,
    composed,
    count_words,
    is_latin,
    unaccented,
)

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

_UNKNOWN_TOKENS = frozenset({"[UNK]", "<unk>"})
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# The tokens of an English model hold under 500 letters of any other script.
_LETTERS_OF_A_KNOWN_SCRIPT = 1_000
_LETTERS_PER_FRAGMENT = 4
_WORDS_KEPT = 10_000
# English has rare words too, so it takes several to show that a query is in another language.
_FEWEST_FOREIGN_WORDS, _FEWEST_WITH_AN_ACCENT, _LEAST_FOREIGN_SHARE = 4, 2, 0.4


class UnknownWords(NamedTuple):
    """The words of a query that the model does not know."""

    share: float = 0
    """What part of the query's words they are."""
    query_words: float = 0
    terms: frozenset[str] = frozenset()
    """What to look for in a text, in place of their meaning."""


class Vocabulary:
    def __init__(self, tokenizer: "CompiledTokenizer") -> None:
        self._tokenizer = tokenizer
        self._tokens = lru_cache(_WORDS_KEPT)(partial(tokenizer.tokenize, add_special_tokens=False))

    def split(self, query: str) -> tuple[str, UnknownWords]:
        """Return the query without what the model cannot read, and the words it does not know."""
        query = composed(query)
        readable = query
        if not query.isascii():
            readable = WORD.sub(lambda word: word[0] if self._can_read(word[0]) else " ", query)
            readable = _NOT_ASCII.sub(
                lambda sign: sign[0] if self._has_tokens(sign[0]) else " ", readable
            )
        words = [word[0] for word in WORD.finditer(query)]
        if not words:
            return readable, UnknownWords(share=float(readable != query))
        unknown = [word for word in words if not self._can_read(word)] + self._foreign(words)
        if not unknown:
            return readable, UnknownWords()
        total = sum(map(count_words, words))
        terms = frozenset(term for word in unknown for term in comparable_terms(word))
        return readable, UnknownWords(sum(map(count_words, unknown)) / total, total, terms)

    def _can_read(self, word: str) -> bool:
        """A tokenizer may spell a script letter by letter without the model knowing its words."""
        if is_latin(word):
            return word.isascii() or self._has_tokens(word)
        scripts = {_script(letter) for letter in word if not is_latin(letter)}
        return any(self._letters_by_script[each] >= _LETTERS_OF_A_KNOWN_SCRIPT for each in scripts)

    def _foreign(self, words: list[str]) -> list[str]:
        """Pick the words that are in Latin letters, but in a language that the model lacks."""
        plain = [word for word in words if _is_plain_latin(word) and self._can_read(word)]
        accented = set(filter(self._loses_accents, plain))
        foreign = [word for word in plain if word in accented or self._is_fragmented(word)]
        fewest = _FEWEST_WITH_AN_ACCENT if accented else _FEWEST_FOREIGN_WORDS
        return foreign if len(foreign) >= max(fewest, _LEAST_FOREIGN_SHARE * len(plain)) else []

    def _loses_accents(self, word: str) -> bool:
        return word != unaccented(word) and self._tokens(word) == self._tokens(unaccented(word))

    def _is_fragmented(self, word: str) -> bool:
        tokens = self._tokens(word)
        return len(tokens) > 1 and len(word) <= _LETTERS_PER_FRAGMENT * len(tokens)

    def _has_tokens(self, text: str) -> bool:
        return _UNKNOWN_TOKENS.isdisjoint(self._tokens(text))

    @cached_property
    def _letters_by_script(self) -> Counter[str]:
        every_token = self._tokenizer.decode(list(range(self._tokenizer.get_vocab_size())))
        counts: Counter[str] = Counter()
        for letter, count in Counter(_NOT_ASCII.findall(every_token)).items():
            counts[_script(letter)] += count
        return counts


def _is_plain_latin(word: str) -> bool:
    """Identifiers and acronyms are rare words in every language, so they tell nothing."""
    return word.isalpha() and is_latin(word) and (word.islower() or word.istitle())


def _script(letter: str) -> str:
    """Unicode's names begin with the script, as in CYRILLIC SMALL LETTER A."""
    return unicodedata.name(letter, "").partition(" ")[0]
