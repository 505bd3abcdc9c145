"""Text as keywords. Identifiers count whole and in parts, and no character is an operator."""

import re
import struct
import unicodedata
from collections import Counter
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from stilltrue.prose import is_filler, looks_like_code, split_identifier, stem

# Scripts written without spaces. Hangul is here for its attached particles.
_UNSPACED_SYLLABLES = "\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
_UNSPACED_LETTERS = "\u0e01-\u0e4e\u0e81-\u0edf\u1000-\u103f\u1780-\u17d3"  # Thai to Khmer
_UNSPACED = _UNSPACED_SYLLABLES + _UNSPACED_LETTERS
# `\w` leaves out the vowel signs of Thaana, Tibetan and the scripts of India.
_VOWEL_SIGNS = "\u07a6-\u07b0\u0900-\u0963\u0981-\u0df3\u0f71-\u0fbc"
_LETTERS = rf"(?:[^\W{_UNSPACED}]++|[{_VOWEL_SIGNS}])++"
WORD = re.compile(rf"([{_UNSPACED}]+)|{_LETTERS}(?:\.{_LETTERS})*")
"""A word or a dotted name. Group 1 is a run of a script that puts no spaces between words."""

_WORDS_KEPT = 10_000
_SYLLABLE = re.compile(f"[{_UNSPACED_SYLLABLES}]")
_UNSPACED_LETTER = re.compile(f"[{_UNSPACED_LETTERS}]")
_NOT_LATIN = re.compile("[^\x00-\u036f\u1e00-\u1eff]")
# With them, the vowel points that Hebrew and Arabic may or may not be written with.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0652]")


class Keywords(NamedTuple):
    """What a query asks for."""

    terms: list[str]
    """Distinct."""
    identifiers: frozenset[str]
    """The terms that were written as code."""
    words: frozenset[str]
    """The terms that were written, less the parts that identifiers were split into."""

    @classmethod
    def of(cls, query: str) -> "Keywords":
        identifiers: set[str] = set()
        words: set[str] = set()
        for match in WORD.finditer(unaccented(query)):
            if match[1]:
                words.update(_overlapping_parts(match[1]) or match[1])
            elif not is_filler(match[0]):
                words.add(term := _term(match[0]))
                if _is_code(match[0]):
                    identifiers.add(term)
                    names = filter(_is_code, match[0].split("."))
                    identifiers.update(map(_term, names))
        return cls(list(count_terms(query)), frozenset(identifiers), frozenset(words))


def count_terms(text: str) -> Counter[str]:
    terms: list[str] = []
    for match in WORD.finditer(unaccented(text)):
        word = match[0]
        terms += word if match[1] else _terms_of_word(word)
        if not is_latin(word):
            terms += _overlapping_parts(word)
    return Counter(terms)


def is_latin(word: str) -> bool:
    return word.isascii() or not _NOT_LATIN.search(word)


def comparable_terms(word: str) -> list[str]:
    """List the terms by which a word is compared with others when its meaning is not known."""
    parts = [] if is_latin(word) else _overlapping_parts(unaccented(word))
    return parts or list(count_terms(word))


def count_words(word: str) -> float:
    """Estimate how many words a match of `WORD` holds, as some scripts put no spaces between."""
    if _SYLLABLE.match(word):
        return max(1, len(word) / 2)
    return max(1, len(word) / 5) if _UNSPACED_LETTER.match(word) else 1


def pack_terms(text: str) -> bytes:
    """Eight bytes for each distinct term: 56 bits of its hash, then how often it occurs."""
    packed = [term_key(term) | min(count, 255) for term, count in count_terms(text).items()]
    return struct.pack(f"<{len(packed)}Q", *packed)


@lru_cache(maxsize=50_000)
def term_key(term: str) -> int:
    return int.from_bytes(blake2b(term.encode(), digest_size=7).digest()) << 8


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))


def composed(text: str) -> str:
    """Join accents to their letters and drop those that cannot be, so that `WORD` spans them."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKC", text))


def _overlapping_parts(word: str) -> list[str]:
    """Cut into runs of two syllables or three letters, which outlast prefixes and endings."""
    size, word = 2 if _SYLLABLE.match(word) else 3, word.casefold()
    return [word[start : start + size] for start in range(len(word) - size + 1)]


@lru_cache(maxsize=_WORDS_KEPT)
def _terms_of_word(word: str) -> tuple[str, ...]:
    terms = [] if is_filler(word) else [_term(word)]
    for part in word.split(".") if "." in word else split_identifier(word):
        if part and part != word:
            terms += _terms_of_word(part)
    return tuple(terms)


@lru_cache(maxsize=_WORDS_KEPT)
def _term(word: str) -> str:
    """Plain words lose their ending, so that `caches` finds `cached`. Code stays exact."""
    is_code = _is_code(word) and not (word.isupper() and word.isalpha())
    return word.casefold() if is_code else stem(word)


@lru_cache(maxsize=_WORDS_KEPT)
def _is_code(word: str) -> bool:
    return looks_like_code(word, loosely=True)
