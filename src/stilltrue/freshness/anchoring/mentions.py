"""The names and paths in a finding's text.

Only what is written as code counts. `get` and `run` are English far more often than they are
functions, and an anchor narrowed by mistake would call a finding fresh when it is not.
"""

import re
from typing import NamedTuple

from stilltrue.languages.registry import language_of
from stilltrue.prose import looks_like_code
from stilltrue.prose.patterns import IN_BACKTICKS
from stilltrue.symbols.matching import is_file_name
from stilltrue.symbols.spelling import Spelling

_URL = re.compile(r"\b[a-z]{2,10}://\S+")
_PATH = re.compile(r"[\w@.+-]++(?:[/\\](?:\([\w.-]++\)(?=/)|[\w@.+$\[\]-]*+))*+")
_STATEMENT = "(?:async|await|class|def|defer|fn|func|function|impl|new|raise|return|throw|yield) "
# `npm run build` names no function, while `await close` does. A path may have been blanked out.
_COMMAND = re.compile(rf"(?!{_STATEMENT})[a-z][\w./-]*+(?: ++[\w./:=-]*+)++")
_CALL = r"(?P<call>\((?!e?s\)))?"  # not the plural in "file(s)"
_SENTENCE_GOES_ON = re.compile(" [a-z]")
_SETTING = re.compile(r"[^\W\d]\w*+(?:-\w++)+")
_FILE_NAME = re.compile(r"\.[A-Za-z]\w{0,9}$|^[A-Z][a-z]+file$")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u9fff\uac00-\ud7af]")
# "When `load` fails, it retries" is about `load`, though it starts with a condition.
_CONDITION = re.compile(
    r"(?i)\b(?:if|when|unless|until|after|before) (?:`[^`]*+`|[^,;.`]|\.(?=\w))*+(?!, it\b)"
)
_ABBREVIATIONS = ("e.g", "i.e", "a.k.a")
_ONLY_EXTENSIONS = ("md", "mdx", "rst", "txt", "yml")
_ACRONYM = re.compile(
    "(?:API|ASCII|CI|CLI|CPU|CSS|CSV|DB|DNS|EOF|ESM|GET|HTML|HTTPS?|IO|ID|IP|JSON|JWT|OK|OS|POST"
    "|PUT|RFC|RPC|SDK|SQL|SSL|TCP|TLS|TOML|UDP|UI|UR[IL]|UTC|UTF|UUID|XML|YAML)s?"
)


class Mentions(NamedTuple):
    names: list[str]
    """Dotted or not, in the order of the text."""
    paths: list[str]
    """What may be paths. Only the checkout can tell."""
    identifiers: list[str]
    """Single words: a change to a line that holds one concerns the finding."""
    text: str
    in_conditions: frozenset[str] = frozenset()
    """The names that stand only in a condition, and so are not what the finding is about."""


def mentions(text: str, spelling: Spelling) -> Mentions:
    """Find what a finding's text names, in the spelling of the language that it is about."""
    # Chinese and Japanese put no space between their words and a name.
    spaced = _UNSPACED.sub(" ", _URL.sub(" ", text))
    words = (match[0].rstrip(".") for match in _PATH.finditer(spaced))
    paths = [word for word in words if _FILE_NAME.search(word) or re.search(r"\w[/\\]", word)]
    prose = _PATH.sub(lambda match: " " if _is_source(match[0].rstrip(".")) else match[0], spaced)
    quoted = [match.span(1) for match in IN_BACKTICKS.finditer(prose)]
    conditions = [match.span() for match in _CONDITION.finditer(prose)]
    names: list[str] = []
    subjects: set[str] = set()
    settings = [match.span() for span in quoted for match in _SETTING.finditer(prose, *span)]
    identifiers = [prose[start:end] for start, end in settings]
    quoted = [span for span in quoted if not _COMMAND.fullmatch(prose, *span)]
    for match in re.finditer(f"(?P<name>{spelling.pattern}){_CALL}", prose):
        name = spelling.dotted(match["name"])
        plain = spelling.without_marks(name)
        is_quoted = _is_within(quoted, match.start())
        is_code = bool(is_quoted or match["call"])
        if not _is_within(conditions, match.start()):
            subjects.add(name)
        if spelling.is_keyword(name):
            # One language's keyword may be another's function, and `NEW` a constant.
            names += [name] if is_code and name not in spelling.receivers else []
            continue
        if name.isalpha() and name.islower() and _is_within(settings, match.start()):
            continue  # `--max-results` names no `max`
        if name.lower() in _ABBREVIATIONS or (_ACRONYM.fullmatch(name) and not is_code):
            continue
        # In "save! raises", the mark cannot be the end of a sentence.
        is_marked = name != plain and _SENTENCE_GOES_ON.match(prose, match.end())
        has_prefix = name.startswith(("#", "$"))
        if is_code or is_marked or has_prefix or "." in name or _may_be_code(plain):
            is_name = name not in _ONLY_EXTENSIONS and not _is_example(prose, quoted, match)
            names += [name] if is_name or match["call"] else []
            identifiers += _identifiers_in(plain, bool(match["call"]))
    names, paths, identifiers = (list(dict.fromkeys(it)) for it in (names, paths, identifiers))
    return Mentions(names, paths, identifiers, text, frozenset(names) - subjects)


def _is_example(prose: str, quoted: list[tuple[int, int]], word: re.Match[str]) -> bool:
    """Return whether a plain word is part of some sample input, as `a` is in `{a,b`."""
    span = next((prose[start:end] for start, end in quoted if start <= word.start() < end), "")
    if span in ("", word[0]) or not word[0].isalpha():
        return False
    is_balanced = all(span.count(left) == span.count(right) for left, right in ("()", "[]", "{}"))
    return len(word[0]) == 1 or not is_balanced or span.startswith(("'", '"', "*"))


def _is_within(spans: list[tuple[int, int]], position: int) -> bool:
    return any(start <= position < end for start, end in spans)


def _identifiers_in(name: str, is_called: bool) -> list[str]:
    *owners, last = name.split(".")
    if is_file_name(name) and not is_called:
        return [name]
    if name in _ONLY_EXTENSIONS:
        return []
    return [*filter(_may_be_code, owners), last]


def is_distinctive(name: str) -> bool:
    """Return whether a name could be nothing but code, even out of its backticks."""
    return looks_like_code(name) or "." in name or "_" in name


def _may_be_code(word: str) -> bool:
    return looks_like_code(word, loosely=not word[:1].islower() or not word.isalnum())


def _is_source(word: str) -> bool:
    return language_of(word) is not None or ("/" in word and bool(re.search(r"\.\w{1,4}$", word)))
