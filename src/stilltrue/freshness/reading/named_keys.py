"""Which keys a finding means, and whether a key that it speaks of has since been added."""

import re
from collections import defaultdict
from collections.abc import Iterable

from stilltrue.freshness.keys.outline import Key, KeyOutline
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor, Status
from stilltrue.languages.outline import fingerprint
from stilltrue.prose import looks_like_code
from stilltrue.prose.patterns import IN_BACKTICKS, WORD

_MAX_KEYS = 24
_MAX_KEYS_OF_A_PLAIN_WORD = 3
_WORD = re.compile(r"[@$]?\w++(?:[-./:]\w++)*+")
_KEY_PUNCTUATION = re.compile(r"[_@$]|[A-Za-z][-./:][A-Za-z]")
_DENIAL = re.compile(
    r"\b(?:no|not|never|without|only|zero|none|nor|lacks?|unset|absent|missing)\b|n't"
)
_EXHAUSTIVE = re.compile(r"\b(?:only|all|every|each|exactly|just|no|none|nothing|sole|except)\b")
_CLAUSE_END = re.compile(r"[.;,]\s|\sand\s")
_CONSEQUENCE = re.compile(
    r"(?i)\s*(?:so|because|since|which|to|or|otherwise|not|do not|don't|never|keep|that is why)\b"
)
_HOLDS_DEPENDENCIES = re.compile(r"(?i)dependenc|(?:^|\.)requires?(?:-dev)?$")
_SPEAKS_OF_VERSIONS = re.compile(
    r"(?i)(?<![\w./])v?\d|\b(?:pin|latest|features?|optional|versions)"
)
_FILLER = re.compile(
    "an?|and|are|as|at|be|but|by|for|from|has|i[fnst]|its|not?|o[fnr]|so|that|the|this|to|we|with"
)


def symbols_named(snapshot: Snapshot, path: str, text: str) -> list[str]:
    """Return the keys that a finding rests on, with "" if it may rest on the rest of the file too.

    There are none if it names no key, and the file is then compared as text.
    """
    outline = snapshot.keys(path)
    if outline is None:
        return []
    words, index = _words(text), _KeyIndex(outline)
    meant: list[Key] = []
    is_certain, is_partial = False, False
    for word, is_code in words.items():
        keys = index.named(word)
        if is_code or any(_has_value_among(key, words) for key in keys):
            is_certain |= bool(keys)
        elif len(keys) > _MAX_KEYS_OF_A_PLAIN_WORD:
            keys, is_partial = [], True
        # "It listens on 8080" is about whichever key says so.
        is_value = not keys and (is_code or (word[0].isdigit() and len(word) > 1))
        meant += index.holding(word) if is_value else keys
    named = list(dict.fromkeys(meant))
    named = [key for key in named if not _only_qualifies(key, named, text)]
    if not named and not is_partial:
        return []
    if len(named) > _MAX_KEYS:
        return [""]
    symbols = [key.name for key in named]
    is_partial |= any(_is_about_other_keys(clause, index) for clause in _CLAUSE_END.split(text))
    return symbols if is_certain and not is_partial else [*symbols, ""]


def _is_about_other_keys(clause: str, index: "_KeyIndex") -> bool:
    """Return whether a clause may describe a key without naming it, as "it is ESM only" does."""
    words = _words(clause)
    if not words or _CONSEQUENCE.match(clause):
        return False
    return not any(is_code or index.concerning(word) for word, is_code in words.items())


def is_loosely_named(text: str, key: Key) -> bool:
    """Return whether a finding may hold whatever a key's value, as long as the key is there.

    So it is with a dependency whose version it leaves out, and a table named in a plain word.
    """
    if _HOLDS_DEPENDENCIES.search(key.owner):
        return not _SPEAKS_OF_VERSIONS.search(text)
    code = {_folded(word) for word, is_code in _words(text).items() if is_code}
    is_code = any(_folded(name) in code for name in _names_of(key))
    is_listed = any(_folded(member.short_name) in code for member in key.members)
    return bool(key.members) and not is_code and not is_listed


def states_value(text: str, key: Key) -> bool:
    """Return whether a finding itself gives away all that the fingerprint of a key could."""
    said = {*WORD.findall(text.lower()), "true", "false", "none", "null"}
    inner = (each for each in key.outline.definitions.values() if key.holds(each.name))
    values = [value for each in inner if isinstance(each, Key) for value in each.scalars]
    labels = [label for labels, _ in key.settings for label in labels if not label.isdigit()]
    return said.issuperset(WORD.findall(" ".join(values + labels).lower()))


def word_places(outline: KeyOutline, words: Iterable[str]) -> dict[str, str]:
    """For each word, hash the names of the keys that it names or is a value of; "" if none."""
    index = _KeyIndex(outline)
    names = {word: sorted({key.name for key in index.concerning(word)}) for word in words}
    return {word: fingerprint(keys)[:8] if keys else "" for word, keys in names.items()}


def watched_words(text: str) -> list[str]:
    """Return the words of a finding that could come to name a key."""
    return [word for word, is_code in _words(text).items() if is_code or not word[0].isdigit()]


def denied_words(text: str) -> list[str]:
    """Return the words in those clauses of a finding that say something is not there."""
    clauses = _CLAUSE_END.split(text)
    return [word for each in clauses if _DENIAL.search(each.lower()) for word in _words(each)]


def new_mention(outline: KeyOutline, anchor: Anchor, path: str) -> tuple[Status, str] | None:
    """Say how the file has come to use a word of the finding in other keys, if it has."""
    now, index = word_places(outline, anchor.words), _KeyIndex(outline)
    changed = [word for word, then in anchor.words.items() if now[word] != then]
    for word in changed:
        if word in anchor.denied and not anchor.words[word] and (keys := index.named(word)):
            return "stale", f"{path} now has {keys[0].name}"
    return ("suspect", f"{path} changed in which keys hold `{changed[0]}`") if changed else None


class _KeyIndex:
    """A file's keys, by every way of naming them and by the words in their values."""

    def __init__(self, outline: KeyOutline) -> None:
        self._by_name: dict[str, list[Key]] = defaultdict(list)
        self._by_value: dict[str, list[Key]] = defaultdict(list)
        for key in outline.keys.values():
            for name in {_folded(each) for each in _names_of(key)}:
                self._by_name[name].append(key)
            for word in {_folded(each) for each in _value_words(key)}:
                self._by_value[word].append(key)

    def named(self, word: str) -> list[Key]:
        return self._by_name.get(_folded(word), [])

    def holding(self, word: str) -> list[Key]:
        return self._by_value.get(_folded(word), [])

    def concerning(self, word: str) -> list[Key]:
        return self.named(word) + self.holding(word)


def _words(text: str) -> dict[str, bool]:
    """Return each word of a finding, and whether it is written as code."""
    # A command's words are plain: `npm test` may not be all that the finding says of the file.
    spans = (span for span in IN_BACKTICKS.findall(text) if not re.match(r"[\w./-]+ +[\w-]", span))
    quoted = {word for span in spans for word in _WORD.findall(span)}
    return {
        word: word in quoted or looks_like_code(word) or bool(_KEY_PUNCTUATION.search(word))
        for word in _WORD.findall(text)
        if word in quoted or not _FILLER.fullmatch(word.lower())
    }


def _names_of(key: Key) -> Iterable[str]:
    """Yield `c`, `b.c` and `a.b.c` for the key `a.b.c`, and the short names of a package."""
    for start in range(len(key.path)):
        yield ".".join(key.path[start:])
    if key.short_name.startswith("@types/"):  # `node` is not `@types/node`
        return
    parts = key.short_name.split("/")
    for start in range(1, len(parts)):
        name = "/".join(parts[start:])
        yield from (name, re.sub(r"[./]v\d+$", "", name))


def _value_words(key: Key) -> list[str]:
    words = [word for scalar in key.scalars for word in _WORD.findall(scalar)]
    return words + [part for word in words for part in re.split("[:/]|^v(?=[0-9])", word) if part]


def _folded(word: str) -> str:
    """Spell alike `maxRetries`, `max-retries` and `MAX_RETRY`.

    Anchors hold hashes of what this matched, so it belongs to their scheme, and is not `stem`.
    """
    return re.sub("(?<=..)(?:ies|s|y)$", "", re.sub("[-_]", "", word.lower()))


def _has_value_among(key: Key, words: Iterable[str]) -> bool:
    """Return whether the finding gives the key's number, as in "the port is 8080"."""
    return any(word[0].isdigit() and word in key.scalars for word in words)


def _only_qualifies(table: Key, named: list[Key], text: str) -> bool:
    """Return whether a table is named just to say where a key is, as in "`a` in `scripts`"."""
    inside = [key for key in named if key is not table and table.holds(key.name)]
    is_listed = len(inside) > 1 and all(member in inside for member in table.members)
    return bool(inside) and not is_listed and not _EXHAUSTIVE.search(text.lower())
