"""What a value looks like by itself: a placeholder, words, or something that was generated."""

import re
from string import hexdigits

from stilltrue.redaction.spans import MARK

_PLACEHOLDER = re.compile(
    r"""[$#]?\{.*\}|<.*>|\[.*\]|\$[{(]|\{[{%]|<[%?]  # a template's field
    |\$(?:(?-i:[A-Z\d_]++)|[a-z_]++)$|%(?:\(|[sv]$|\w++%$)  # a variable, or a format
    |\+.*\+$  # the code between two strings
    |[*.x\u2022\u2026-]+$|\.\.\.|.{0,12}(?:\.\.\.|\u2026|x{6}|\*{4})$  # masked, or cut short
    |(?:your|example|dummy)[_-]|(?:none|null|nil|true|false|undefined|string)$""",
    re.IGNORECASE | re.VERBOSE,
)
_ALGORITHM = re.compile(
    r"(?:hmac-)?(?:aes|argon|base|bcrypt|[ehr]s|md|oauth|pbkdf|sha|utf)-?\d{1,3}(?:url|id)?(?:[-_]|$)",
    re.IGNORECASE,
)
_WORDS_OR_A_NAME = re.compile(
    r"[\W_]*+(?:(?:[A-Z]?[a-z]++|[A-Z]{1,40}(?![a-z]))"
    r"(?:\d{0,3}+[._/:-]++|(?=[A-Z][a-z]{2}|[A-Z]{3,6}[a-z]{3})|\W?$))*+\Z"
    r"|[a-z_]++(?:\.[A-Za-z_]++\d{0,3}+)++\Z|[^\x00-\x7f]++\Z"
)
_RUN_OF_ONE_KIND = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_RUNS_PER_CHARACTER = 0.3


def is_placeholder(value: str) -> bool:
    return MARK in value or bool(_PLACEHOLDER.match(value))


def is_harmless(value: str) -> bool:
    """Tell whether a value is a placeholder, words, a name in code, or an algorithm's name."""
    return is_placeholder(value) or bool(_WORDS_OR_A_NAME.match(value) or _ALGORITHM.match(value))


def is_random(value: str) -> bool:
    """Tell whether letters and digits are jumbled as in no name, and are not a hash in hex."""
    runs = _RUN_OF_ONE_KIND.findall(value)
    has_digits = sum(run.isdigit() for run in runs) >= 2
    is_hex = not value.strip(hexdigits)
    return has_digits and not is_hex and len(runs) >= _RUNS_PER_CHARACTER * len(value)
