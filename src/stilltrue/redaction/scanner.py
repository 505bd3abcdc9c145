"""Kingfisher's rules for several hundred issuers' tokens, with the extra `secrets` installed.

It cannot be a plain dependency, as it has no wheel for Alpine. It only scans: its checks of whether
a token is live, which would send the token to its issuer, are never called.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from stilltrue.redaction.spans import Span
from stilltrue.redaction.values import is_harmless

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_LONG_WORD = re.compile(r"[\w+/=.~:-]{16,}", re.ASCII)
_HASH_OR_NUMBER = re.compile(r"[\da-fTZ.:/+-]+")
_PUNCTUATION_AFTER_WORD = re.compile(r"[.,!?)\]*]{1,4}+(?!\S)|[^\x00-\x7f]")


def find(text: str, caches: Path) -> Iterator[Span]:
    # The rules take most of a second to load, and few findings hold anything like a token.
    if not any(map(_may_be_token, _LONG_WORD.findall(text))) or not find_spec("kingfisher_sdk"):
        return
    # They are written for code, where no full stop follows a token.
    for finding in _scanner(caches).scan(_PUNCTUATION_AFTER_WORD.sub(" ", text)):
        if finding.visible and not is_harmless(finding.secret):
            yield from (match.span() for match in re.finditer(re.escape(finding.secret), text))


def _may_be_token(word: str) -> bool:
    has_digit = any(map(str.isdigit, word))
    return has_digit and not is_harmless(word) and not _HASH_OR_NUMBER.fullmatch(word)


@cache
def _scanner(caches: Path) -> "Scanner":
    from kingfisher_sdk import Rules, Scanner

    return Scanner(Rules(cache_dir=caches / "kingfisher"), base64=False)
