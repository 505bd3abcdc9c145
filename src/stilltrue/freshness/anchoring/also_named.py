"""The definitions that a finding means besides those that it names as code.

Alone they would not narrow a finding. Left out of a narrowed one, a change would leave it fresh.
"""

import re
from fnmatch import fnmatchcase

from stilltrue.languages.outline import Definition, Outline
from stilltrue.prose.patterns import IN_BACKTICKS

_WORD = re.compile(r"(?<![\w./-])\w++(?![/-]|\.\w)")
_PROPER_NAME = re.compile(r"(?<=[\w,:`)] )[A-Z][a-z]\w*+(?![/-]|\.\w)")
_PATTERN = re.compile(r"\w{3,}\*\w*|\*_\w+")
_SUBJECT = re.compile(
    r"(?i)(?<![\w`.])(?<!\ba )(?<!\ban )(?<!\bthe )(?<!\beach )(?<!\bevery )(?!new\b)(\w+)"
    r"(?= (?:\w+[^\Wsu]s|is|never|always|only|also|then|can|will|must|doesn't|won't)\b)"
    r"|\b(\w+)(?= (?:method|function|class|helper|hook|handler)\b)"
)
"""A word that is said to do something: `close` in "close never raises", not in "we close it"."""
_CONSTRUCTORS = ("__init__", "__construct", "constructor", "init", "initialize", "new")


def also_named(outline: Outline, text: str, anchored: list[Definition]) -> list[Definition]:
    """Return the other definitions in a file that a finding about `anchored` speaks of."""
    owners = {each.name if each.kind == "class" else each.owner for each in anchored}
    found = [
        *_by_symbol_or_pattern(outline, text),
        *_by_role(outline, text, owners),
        *_in_plain_words(outline, IN_BACKTICKS.sub("``", text), anchored),
    ]
    # Of several methods of one name, it means those of the class that it is about.
    near = {each.short_name for each in found if each.owner in owners}
    return [each for each in found if each.owner in owners or each.short_name not in near]


def _by_symbol_or_pattern(outline: Outline, text: str) -> list[Definition]:
    """Find what is in backticks but is no ordinary name, as `operator==` and `get_*` are not."""
    quoted = IN_BACKTICKS.findall(text)
    symbols = {span for span in quoted if not span.isidentifier()}
    patterns = [span for span in quoted if _PATTERN.fullmatch(span)]
    return [
        each
        for each in outline.definitions.values()
        if each.short_name in symbols or any(fnmatchcase(each.short_name, it) for it in patterns)
    ]


def _by_role(outline: Outline, text: str, owners: set[str]) -> list[Definition]:
    """Find "the constructor" of the classes concerned, and "the default export"."""
    names = ["default"] if "default export" in text.lower() else []
    if re.search(r"(?i)\b(?:constructor|initiali[sz]er)\b", text):
        for owner in sorted(owners - {""}):
            names += [f"{owner}.{name}" for name in (*_CONSTRUCTORS, owner.rpartition(".")[2])]
    return [outline.definitions[name] for name in names if name in outline.definitions]


def _in_plain_words(outline: Outline, prose: str, anchored: list[Definition]) -> list[Definition]:
    words = set(_WORD.findall(prose))
    # A sentence may start with a function's name, unless another has that very spelling.
    spellings = {each.short_name for each in outline.definitions.values()}
    words |= {word.lower() for word in words - spellings}
    subjects = {(match[1] or match[2]).lower() for match in _SUBJECT.finditer(prose)}
    proper_names = set(_PROPER_NAME.findall(prose))
    constants = {each.short_name for each in anchored if each.kind == "constant"}
    has_only_constants = all(each.kind == "constant" for each in anchored)

    def is_meant(definition: Definition, word: str) -> bool:
        if definition.kind == "function":
            uses_constant = not constants.isdisjoint(definition.tokens)
            is_name = word.lower() in subjects or word in proper_names
            return is_name or uses_constant or has_only_constants
        # A class beside its own method only says whose method that is.
        is_owner = any(definition.holds(each.name) for each in anchored)
        return word[0].isupper() and word.lower() in subjects and not is_owner

    return [
        each
        for each in outline.definitions.values()
        if (word := each.short_name.lstrip("_#")) in words and is_meant(each, word)
    ]
