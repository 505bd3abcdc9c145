"""Code and paths as plain words, so that `parseURLs` has something in common with `url_parser`."""

import re
from functools import lru_cache

NAME = re.compile(r"(?<![\w$])[^\W\d][\w$]*+")
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|y?ing|ed|ers?|ors?|ions?|(?<![su])s|e|es|y)$")


def words_of(text: str) -> frozenset[str]:
    """Return the words in a text's names, without their endings, and each name as one word."""
    return frozenset().union(*map(_words_of_name, set(NAME.findall(text))))


def words_of_path(path: str) -> frozenset[str]:
    folder, _, name = path.rpartition("/")
    return _words_of_path_part(folder) | _words_of_path_part(name.rpartition(".")[0])


@lru_cache(maxsize=50_000)
def _words_of_name(name: str) -> frozenset[str]:
    words = [_ENDING.sub("", word.lower()) for word in _WORD.findall(name)]
    return frozenset([*words, "".join(words)] if words else ())


_words_of_path_part = lru_cache(maxsize=20_000)(words_of)
