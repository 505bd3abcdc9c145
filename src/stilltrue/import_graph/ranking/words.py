"""Code and paths as plain words, so that `parseUrls` has something in common with `url_parser`."""

import re
from functools import lru_cache

from stilltrue.prose import split_identifier, stem

NAME = re.compile(r"(?<![\w$])[^\W\d][\w$]*+")
_DIGITS = re.compile(r"\d+")


def words_of(text: str) -> frozenset[str]:
    """Return the words in a text's names, without their endings, and each name as one word."""
    return frozenset().union(*map(_words_of_name, set(NAME.findall(text))))


def words_of_path(path: str) -> frozenset[str]:
    folder, _, name = path.rpartition("/")
    return _words_of_path_part(folder) | _words_of_path_part(name.rpartition(".")[0])


@lru_cache(maxsize=50_000)
def _words_of_name(name: str) -> frozenset[str]:
    words = [stem(word) for word in split_identifier(_DIGITS.sub("_", name))]
    return frozenset([*words, "".join(words)] if words else ())


_words_of_path_part = lru_cache(maxsize=20_000)(words_of)
