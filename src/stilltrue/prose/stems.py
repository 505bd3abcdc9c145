"""English words without their endings, so that `caches` matches `cached`."""

from functools import lru_cache

from stilltrue.prose.identifiers import split_identifier
from stilltrue.prose.patterns import WORD

_FILLER = frozenset(
    """a an and are as at be been but by can could did do does for from had has have how i if in
    into is it its me my of on or our should so than that the their then there these they this to
    was we were what when where which who why will with would you your""".split()  # noqa: SIM905
)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Return a word's stem in lower case.

    Databases index stems, so a change to them needs a migration that rebuilds the keywords.
    """
    import snowballstemmer  # most hooks stem nothing

    # A stemmer has state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word.casefold()))


def is_filler(word: str) -> bool:
    """Return whether a word is so common in English that it says nothing of a text's subject."""
    return word.casefold() in _FILLER


def stems_in(text: str) -> list[str]:
    """Return in order the stems of a text's words and of its identifiers' parts, without filler."""
    words = (word for name in WORD.findall(text) for word in split_identifier(name))
    return [stem(word) for word in words if not is_filler(word)]
