"""Secrets that are told by the name beside them, as in `DB_PASSWORD=...` or `--api-key ...`."""

import re
from collections.abc import Iterator
from typing import Any

from stilltrue.redaction.spans import Span
from stilltrue.redaction.values import is_harmless, is_placeholder, is_random

_SECRET_WORD = (
    r"(?:passw(?:or)?d|passphrase|(?:db|admin|root|smtp|user|require)[_-]?pass(?![a-z])"
    r"|(?<![a-z])(?:pwd?|pass|auth|authorization)(?![a-z])"
    r"|secret(?:[_-]access)?(?:[_ -]?key)?|token|credential"
    r"|(?:api|access|account|auth|private|signing|encryption|master|license)[_ -]?key"
    r"|(?<=[a-z\d][_.-])(?:key|pat)(?![a-z])|(?-i:(?<=[a-z])Key))s?"
)
_SUFFIX = r"(?:\d|[_.-][a-z\d]|(?-i:[A-Z][a-z]))[\w-]{0,30}+"
# The first letters are named only for speed.
_NAME = re.compile(
    rf"(?=[acdeklmprstu])(?P<word>{_SECRET_WORD})(?P<suffix>{_SUFFIX})?(?![a-z])", re.IGNORECASE
)
# Names of something about a secret, or of a key that opens nothing.
_DESCRIPTIVE = re.compile(
    r"(?:[_.-]|(?-i:(?=[A-Z])))(?:id|arn|hash|sha\d*|digest|fingerprint|ur[il]|endpoint|name|path"
    r"|file|dir|type|version|regex|pattern|format|chars|expir\w+|at|timeout|ttl|address)s?$"
    r"|(?:pub(?:lic|lishable)?|site|cache|primary|foreign|partition|sort|idempotency|object|s3"
    r"|storage|routing|row|lock|dedup\w*|host)[_.-]?key",
    re.IGNORECASE,
)
_ENVIRONMENT = re.compile(
    r"[_.-]?(?:prod(?:uction)?|stag(?:e|ing)|dev|test|qa|local|live|admin|root|old|new|base|\d+)",
    re.IGNORECASE,
)

_QUOTE = r"""\\{0,7}["'`]"""  # JSON inside a string has its quotes escaped
_BETWEEN = re.compile(
    rf"""(?:{_QUOTE})?[\]*]{{0,2}}
        (?:(?::[ ]?(?:str|string|bytes)|\[\w{{0,30}}\]|[ ]?\{{[a-z; ]{{4,40}}\}})(?=[ ]?=))?
        (?P<assigned>[ \t]{{0,40}}(?::=|:-|=>|\?=|={{1,3}}|:\*\*|[:\uff1a])[ \t]{{0,40}}
        |(?:[ ](?:for|of|in|on)(?:[ ][\w`.-]{{1,30}}){{1,3}}?)?[ ]is[ ](?:set[ ]to[ ])?)
    |(?:{_QUOTE})?[,\s]{{1,40}}(?:{_QUOTE})?value(?:{_QUOTE})?[ ]?[:=][ ]?(?P<paired>)
    |(?:[ ][\w:]{{1,30}}="[^"<>]{{0,60}}"){{0,3}}"?>\s{{0,40}}(?:<!\[CDATA\[)?
        (?=[^<>]{{1,2000}}+(?:\]\]>)?</|[^<>]{{1,2000}}+>\s*</)(?P<element>)
    |(?P<spaced>[ \t]{{1,8}})""",
    re.IGNORECASE | re.VERBOSE,
)
_QUOTED = re.compile(
    r"""[bru]?(?:"{2}(?=")|'{2}(?='))?(?P<quote>\\{0,7}["'`])(?![\s,)\]])
    (?P<value>(?:(?!(?P=quote))(?:\\.|[^\n]))++)(?:(?P=quote)|\Z)""",
    re.VERBOSE,
)
# It ends where the next setting of a connection string, query or call begins.
_BARE = re.compile(
    r"""(?P<value>(?:(?![;&,](?:[\w-]{2,30}|[A-Z]\w{1,20}[ ]\w{1,20})=)
    (?:[^\s"'`<\\\u3000-\uffff]|\\(?![nrt"'\\])))+
    (?<![.,;:?&)\]}>*]))""",
    re.VERBOSE,
)
_ELEMENT_TEXT = re.compile(r"(?P<value>[^<\n]+?)\s*(?:\]\]>|<|\Z)")
_CODE = re.compile(
    r"[(\[{]|/\^|[&*!$@]?[\w.:?]+(?:[(\[{]|->|[)\]}])"  # a bracket, a pattern, or a call
    r"|[a-z]+(?:_(?:[a-z]+|\d{1,3}[a-z]?)){3,}$"  # a long variable
)
_ATTRIBUTE = re.compile(r"[A-Za-z_]\w*(?:\.\w+)*\.\w*(?:[a-z]{5}|_[A-Za-z]{3})\w*")
_TOKEN = re.compile(r"(?=.*\d)[\w+/=.:~-]+")
_SETS_A_VARIABLE = re.compile(r"\b(?:ENV|setenv|setx|set -g?x) +\Z")
_SQL_USER = re.compile(r"IDENTIFIED (?:WITH \w+ )?BY |PASSWORD\(|(?i:with|encrypted) password ")
_MESSAGE = re.compile(
    r"pass(?:word|phrase)|[.!?:]$|^[A-Z][a-z]+ [a-z]|[^\x00-\x7f]"
    r"|(?<!\S)(?:an?|the|is|are|be|not|must|your|for|of|to|or|required|invalid)(?!\S)"
)
_ENOUGH_TO_JUDGE, _LOOK_BACK = 200, 120

# In code, a type, a wrapper or a default may stand between a name and its literal.
_LITERAL = re.compile(r"""(["'])(?=[^\s"']{0,2000}\d)([^\s"']{12,2000}+)\1""")
_BEFORE_LITERAL = re.compile(
    r"""(?:(?P<argument>["'],|\()|["']?(?: [\w\[\]]++)? ?[:=][^\n;,]{0,60}?)"""
    r"""\s*+[bfru]?["']{0,2}\Z"""
)
_NAME_WITH_DIGITS = re.compile(r"(?:[A-Z]*[a-z]{3,}+|[A-Z]{2,}+|\d++|[._]|(?<=_)[a-z]++)++")

_KEYS_OF_NAMES, _KEYS_OF_VALUES = ("name", "key"), ("value", "val", "default")


def find(text: str) -> Iterator[Span]:
    done = 0
    for name in _NAME.finditer(text):
        if name.start() >= done and (span := _value_after(name)):
            yield span
            done = span[1]
    for keyword in _SQL_USER.finditer(text):
        value = _QUOTED.match(text, keyword.end(), keyword.end() + _ENOUGH_TO_JUDGE)
        if value and is_secret("password", value["value"], is_literal=True):
            yield value.span("value")
    for literal in _LITERAL.finditer(text):
        if _follows_a_name(literal):
            yield literal.span(2)


def has_name(text: str) -> bool:
    return bool(_NAME.search(text))


def is_secret(name: str, value: str, *, is_literal: bool) -> bool:
    """Judge the value that a name is given. One that is not literal may be code or prose."""
    names = list(_NAME.finditer(name))
    if not names or names[-1].end() < len(name) or _DESCRIPTIVE.search(name):
        return False
    word, suffix = names[-1]["word"].lower(), names[-1]["suffix"]
    is_exact = not suffix or bool(_ENVIRONMENT.fullmatch(suffix))
    is_password = "pass" in word or word.startswith("pw")
    # People choose words as passwords. Any other secret is not words, and not short.
    is_chosen = (is_password and len(word) > 2) or (word.startswith("secret") and name.isupper())
    if is_chosen and is_literal and is_exact and word not in ("pass", "passwords", "secrets"):
        is_message = " " in value and _MESSAGE.search(value)
        is_name = not is_password and (value.isupper() or len(value) < 8) and is_harmless(value)
        return len(value) >= 4 and not (is_placeholder(value) or is_message or is_name)
    if " " in value or is_harmless(value) or (not is_exact and value.isdigit()):
        return False
    if is_password:
        return len(value) >= 6
    if not is_exact and not _TOKEN.fullmatch(value):
        return False
    if word.startswith(("key", "pat")) or word in ("auth", "authorization"):
        return len(value) >= 20 and bool(_TOKEN.fullmatch(value))
    return len(value) >= (6 if is_literal and _has_letter_and_digit(value) else 12)


def name_of_key(holder: dict[str, Any], key: str, outer_name: str) -> str:
    """Give the name of a value in JSON, which `{"name": ..., "value": ...}` holds beside it."""
    if key.lower() in _KEYS_OF_VALUES:
        names = (value for each, value in holder.items() if each.lower() in _KEYS_OF_NAMES)
        return next((name for name in names if isinstance(name, str)), outer_name)
    return outer_name if _ENVIRONMENT.fullmatch(key) else key


def name_of_item(holder: list[Any], before: object, outer_name: str) -> str:
    """Give the name of an item in JSON: the option before it, or the first of a pair."""
    if isinstance(before, str) and re.fullmatch(r"[\w.-]{1,60}", before):
        is_pair = len(holder) == 2 and not is_harmless(str(holder[1]))
        if _NAME.search(before) and (before.startswith("--") or is_pair):
            return before
    return outer_name


def _value_after(name: re.Match[str]) -> Span | None:
    text = name.string
    if not (between := _BETWEEN.match(text, name.end())):
        return None
    start = between.end()
    is_element = between.lastgroup == "element"
    for form in (_ELEMENT_TEXT,) if is_element else (_QUOTED, _BARE):
        if found := form.match(text, start, start + _ENOUGH_TO_JUDGE):
            break
    else:
        return None
    if not _is_secret_value(name, between, found):
        return None
    return (form.match(text, start) or found).span("value")


def _is_secret_value(name: re.Match[str], between: re.Match[str], found: re.Match[str]) -> bool:
    value, whole_name = found["value"], _whole(name)
    if found.re is _BARE and (_is_code(value) or value.startswith("--")):
        return False
    is_literal = _is_literal(name, between, found)
    if between.lastgroup == "spaced" and not is_literal:
        if whole_name.startswith("-"):  # an option, unless a word of prose follows it
            is_literal = not is_harmless(value)
        elif name["suffix"] or name[0] == "pass" or not _has_letter_and_digit(value):
            return False
    return is_secret(whole_name, value, is_literal=is_literal)


def _is_literal(name: re.Match[str], between: re.Match[str], found: re.Match[str]) -> bool:
    """Tell whether the value stands where even a plain word is neither code nor prose."""
    text, value, whole_name = name.string, found["value"], _whole(name)
    before = text[max(0, name.end() - _LOOK_BACK) : name.end() - len(whole_name)]
    is_upper, is_option = name[0].isupper(), whole_name.startswith("-")
    if between.lastgroup in ("element", "paired"):
        return True
    if found.re is _QUOTED:
        is_given = between.lastgroup == "assigned" or is_upper or is_option
        return is_given and not found["quote"].endswith("`")
    is_variable = value.isupper() or ("." in value and _NAME.search(value))  # `args.password`
    if is_variable and is_harmless(value):
        return False
    if between[0] == "=":
        return is_upper or is_option or before.endswith(("?", "&", ";"))
    if between[0] == ": ":
        return is_upper and value.islower() and text[found.end() : found.end() + 1] in "\r\n"
    return bool(_SETS_A_VARIABLE.search(before))


def _is_code(value: str) -> bool:
    is_attribute = _ATTRIBUTE.fullmatch(value) and not any(map(is_random, value.split(".")))
    return bool(is_attribute or _CODE.match(value))


def _follows_a_name(literal: re.Match[str]) -> bool:
    value, text, start = literal[2], literal.string, literal.start()
    if is_harmless(value) or "://" in value:
        return False
    for name in _NAME.finditer(text, max(0, start - _LOOK_BACK), start):
        before = _BEFORE_LITERAL.match(text, name.end(), start)
        if before and is_secret(_whole(name), value, is_literal=False):
            # In `["old_password", "new_password1"]`, both are names.
            is_listed = before["argument"] and not name[0].isupper()
            if not (is_listed and _NAME_WITH_DIGITS.fullmatch(value)):
                return True
    return False


def _whole(name: re.Match[str]) -> str:
    """Add what comes before the telling word, as `DB_` does in `DB_PASSWORD`."""
    before = name.string[max(0, name.start() - 40) : name.start()]
    return re.split(r"[^\w-]", before)[-1] + name[0]


def _has_letter_and_digit(value: str) -> bool:
    return any(map(str.isalpha, value)) and any(map(str.isdigit, value))
