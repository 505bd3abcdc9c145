"""The names and paths in a finding's text.

Only what is written as code counts. `get` and `run` are English far more often than they are
functions, and an anchor narrowed by mistake would call a finding fresh when it is not.
"""

import re
from typing import NamedTuple

from stilltrue.languages import language_of
from stilltrue.symbols.spelling import Spelling

_BACKTICKS = re.compile(r"`+([^`]+)`+")
_URL = re.compile(r"\b[a-z]{2,10}://\S+")
_PATH = re.compile(r"[\w@.+-]++(?:[/\\](?:\([\w.-]++\)(?=/)|[\w@.+$\[\]-]*+))*+")
_COMMAND = re.compile(r"[a-z][\w./-]*+(?: ++[\w./:=-]++)++")  # `npm run build` names no function
_CALL = r"(?P<call>\((?!e?s\)))?"  # not the plural in "file(s)"
_SENTENCE_GOES_ON = re.compile(" [a-z]")
_SETTING = re.compile(r"[^\W\d]\w*+(?:-\w++)+")
_CODE_SHAPE = re.compile(r"_|\$|[a-z\d][A-Z]|^[A-Z][A-Z\d]")
_FILE_NAME = re.compile(r"\.[A-Za-z]\w{0,9}$|^[A-Z][a-z]+file$")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u9fff\uac00-\ud7af]")
_ABBREVIATIONS = ("e.g", "i.e", "a.k.a")


class Mentions(NamedTuple):
    names: list[str]
    """Dotted or not, in the order of the text."""
    paths: list[str]
    """What may be paths. Only the checkout can tell."""
    identifiers: list[str]
    """Single words: a change to a line that holds one concerns the finding."""


def mentions(text: str, spelling: Spelling) -> Mentions:
    """Find what a finding's text names, in the spelling of the language that it is about."""
    # Chinese and Japanese put no space between their words and a name.
    text = _UNSPACED.sub(" ", _URL.sub(" ", text))
    words = (match[0].rstrip(".") for match in _PATH.finditer(text))
    paths = [word for word in words if _FILE_NAME.search(word) or re.search(r"\w[/\\]", word)]
    prose = _PATH.sub(lambda match: " " if _is_source(match[0].rstrip(".")) else match[0], text)
    quoted = [match.span(1) for match in _BACKTICKS.finditer(prose)]
    names: list[str] = []
    identifiers = [name for start, end in quoted for name in _SETTING.findall(prose[start:end])]
    quoted = [span for span in quoted if not _COMMAND.fullmatch(prose, *span)]
    for match in re.finditer(f"(?P<name>{spelling.pattern}){_CALL}", prose):
        name = spelling.dotted(match["name"])
        plain = spelling.without_marks(name)
        if spelling.is_keyword(name) or name.lower() in _ABBREVIATIONS:
            continue
        is_quoted = any(start <= match.start() < end for start, end in quoted)
        # In "save! raises", the mark cannot be the end of a sentence.
        is_marked = name != plain and _SENTENCE_GOES_ON.match(prose, match.end())
        if is_quoted or is_marked or match["call"] or "." in name or _CODE_SHAPE.search(plain):
            *owners, last = plain.split(".")
            names.append(name)
            identifiers += [*filter(_CODE_SHAPE.search, owners), last]
    return Mentions(*(list(dict.fromkeys(found)) for found in (names, paths, identifiers)))


def is_distinctive(name: str) -> bool:
    """Whether a name could be nothing but code, even out of its backticks. `API` could."""
    return bool(re.search(r"_|\.|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}", name))


def _is_source(word: str) -> bool:
    return language_of(word) is not None or ("/" in word and bool(re.search(r"\.\w{1,4}$", word)))
