"""Contradictions in which the code has gained something that the text rules out."""

import re
from itertools import pairwise

from stilltrue.freshness.claims.comparison import Comparison
from stilltrue.freshness.claims.edit import CodeEdit
from stilltrue.freshness.claims.lexing import Token, stems_in, words_in
from stilltrue.freshness.claims.statement import FindingText, topic_of
from stilltrue.freshness.snapshot import Snapshot

_DENIED_LIMIT = re.compile(
    r"\b(?:no|without)(?: \w+){0,2} (?:limit|bound|cap|maximum)\b"
    r"|(?:n.t|not|never) (?:limit|bound|cap)\w*",
    re.IGNORECASE,
)
_LIMIT_STEMS = stems_in("max maximum limit cap clamp")
_OPEN_LIST = re.compile(r"\b(?:includ|such as|e\.g|etc|among|at least|for example)", re.IGNORECASE)
_SHORTEST_ABBREVIATION = 5
_SHORTEST_LIST = 3
_LONGEST_SHOWN = 60


def appeared(statement: FindingText, edit: CodeEdit) -> str:
    """Find what the text says is lacking among the words that are new in the code."""
    if edit.is_secret or edit.anchor.is_excerpt:
        return ""
    # A word of a comment counts here: the code may have done this all along, by another name.
    known = stems_in(f"{edit.source_then} {edit.definition.name}")
    known_in_code = stems_in(" ".join(token.text for token in edit.then))
    for denial in statement.denials:
        topic = topic_of(denial) - known
        denies_limit = _DENIED_LIMIT.search(denial) and not _has_limit(edit.then)
        for token in filter(_is_name, edit.added):
            stems = stems_in(token.value)
            is_denied = any(_is_among(stem, topic) for stem in stems - known_in_code)
            if is_denied or (denies_limit and stems & _LIMIT_STEMS):
                return f'it says "{denial}", and {edit.subject} now has `{token.value}`'
    return ""


def _has_limit(tokens: list[Token]) -> bool:
    """Return whether code names a limit. A call such as `max(0, n)` does not."""
    names = (token for token, after in pairwise(tokens) if after.text != "(")
    return any(_is_name(token) and stems_in(token.value) & _LIMIT_STEMS for token in names)


def denied_key(snapshot: Snapshot, statement: FindingText, comparison: Comparison) -> str:
    """Find a key that the text says a configuration file lacks, and that it has gained."""
    anchor = comparison.anchor
    absent = [word for word in anchor.denied if not anchor.words.get(word)]
    outline = snapshot.keys(comparison.path) if absent else None
    keys = {key.short_name.lower() for key in outline.keys.values()} if outline else set()
    for word in absent:
        for denial in statement.denials:
            if word.lower() in keys and word.lower() in denial.lower():
                return f'it says "{denial}", and {comparison.path} now has `{word}`'
    return ""


def longer_list(statement: FindingText, edit: CodeEdit) -> str:
    """Find a new item in a constant or an enumeration whose items the text lists in full."""
    if edit.is_secret or edit.anchor.is_excerpt or edit.definition.kind == "function":
        return ""
    if _OPEN_LIST.search(statement.text):
        return ""
    said = words_in(statement.text.lower())
    for kind in ("string", "word"):
        then, now = (_items(tokens, kind) for tokens in (edit.then, edit.now))
        listed = {item for item in then if item.lower() in said}
        if len(listed) == len(set(then)) >= _SHORTEST_LIST:
            for item in now:
                if item.lower() not in said:
                    return f"it lists {len(listed)}, and {edit.subject} now has `{item}` too"
    return ""


def _items(tokens: list[Token], kind: str) -> list[str]:
    """Return the tokens of one kind that start an entry of a list or a mapping."""
    return [
        token.value
        for before, token in pairwise(tokens)
        if before.text in ("[", "{", "(", ",") and token.kind == kind and _is_name(token)
    ]


def _is_name(token: Token) -> bool:
    """Return whether a token is an identifier or a short key, as opposed to a message."""
    return len(token.value) <= _LONGEST_SHOWN and bool(re.fullmatch(r"[\w.-]+", token.value))


def _is_among(stem: str, topic: set[str]) -> bool:
    """Return whether a stem of the code is one of the topic's, or short for one, as `milli` is."""
    is_long = len(stem) >= _SHORTEST_ABBREVIATION
    return stem in topic or (is_long and any(each.startswith(stem) for each in topic))
