"""What a finding's text asserts and denies, as far as its wording shows."""

import re
from functools import cached_property
from typing import NamedTuple

from stilltrue.freshness.claims.literals import number_value
from stilltrue.prose import looks_like_code, stems_in

_CLAUSE_END = re.compile(
    r"([.;:!?](?=\s|$)|,\s|\s\(|(?<!\()\)(?=[\s,.;]|$)"
    r"|\s(?:so|but|because|since|when|if|unless|until|while|which)\s)"
)
_CONDITION = re.compile(r"\s*(?:when|if|unless|until|while)\s", re.I)
_PAST = re.compile(r"\b(?:used to|no longer|formerly|previously|was|were|had)\b", re.I)
_NOT_ASSERTED_AFTER = re.compile(
    r"\b(?:no|not|never|without|cannot|neither|nor|lacks?|instead of|rather than|such as|e\.g"
    r"|for example|would|could|try|roughly|(?:about|around)(?= \d))\b|n['’]t\b|~(?=\d)",  # noqa: RUF001
    re.I,
)
_DENIAL = re.compile(
    r"(\w+)(?:\(\))?`? ((?:never|does not|doesn['’]t) ([a-z]+ (?:the |its )?[a-z]+))(?:[.;]|$)",  # noqa: RUF001
    re.I,
)
_DENIED_CALL = re.compile(
    r"(\w+)(?:\(\))?`? ((?:never calls|does not call|doesn['’]t call) `(\w+)(?:\(\))?`)"  # noqa: RUF001
    r"(?:[.;]|, so |$)"
)
_NUMBER = re.compile(r"(?<![\w.#])v?(\d[\d_]*+(?:,\d{3}\b)*+(?:\.\d++)*+(?:[xo][\da-fA-F]++)?)")
_QUOTED = re.compile(r"""`["']?([^`]+?)["']?`|"([^"]+)"|(?<!\w)'([^']+)'(?!\w)""")
_NAME = re.compile(r"[^\W\d]\w*+(?:\.\w++)*+")
_WORD_FOR_A_VALUE = re.compile(r"(?i)\b(?:defaults?|true|false|enabled|disabled)\b")


class Denial(NamedTuple):
    """The end of a sentence that says without reservation what something does not do."""

    subject: str
    phrase: str
    """Such as "never revokes the token"."""
    action: str
    """Such as "revokes the token", or the name of a function that is never called."""


class FindingText:
    """A finding's text, read by its English wording."""

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())

    @cached_property
    def asserted(self) -> str:
        """The text without its conditions and examples, and what it denies or tells of the past."""
        pieces = _CLAUSE_END.split(re.sub(r"\be\.g\.,?|\bfor example,", "such as", self.text))
        clauses = zip(["", *pieces[1::2]], pieces[::2], strict=True)
        return " ; ".join(
            _NOT_ASSERTED_AFTER.split(clause)[0]
            for opening, clause in clauses
            if not (_CONDITION.match(opening) or _CONDITION.match(clause) or _PAST.search(clause))
        )

    def asserts(self, word: str) -> bool:
        """Return whether a name, path or value stands whole in what it asserts."""
        return bool(re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", self.asserted))

    @cached_property
    def stems(self) -> set[str]:
        """The stems of all its words."""
        return set(stems_in(self.text))

    @cached_property
    def numbers(self) -> dict[str, str]:
        """The numbers and versions that it asserts, each by its value and as it is written."""
        written = _NUMBER.findall(self.asserted)
        return {number_value(each.replace(",", "")): each for each in written}

    @cached_property
    def quoted(self) -> list[str]:
        """What it asserts in quotes or backticks."""
        return [match[match.lastindex or 0] for match in _QUOTED.finditer(self.asserted)]

    @cached_property
    def names(self) -> set[str]:
        """The names that it writes as code."""
        names = _NAME.findall(self.text)
        return {it for it in names if looks_like_code(it, loosely=True) or f"`{it}" in self.text}

    @property
    def may_give_a_value(self) -> bool:
        """Whether it is worth asking git for the earlier value of a constant."""
        strings = [each for each in self.quoted if f"`{each}`" not in self.text]
        return bool(self.numbers or strings or _WORD_FOR_A_VALUE.search(self.asserted))

    @cached_property
    def denials(self) -> list[Denial]:
        """What it says is never done, in sentences that have no condition."""
        return self._denied(_DENIAL)

    @cached_property
    def denied_calls(self) -> list[Denial]:
        """The functions that it says are never called, in sentences that have no condition."""
        return self._denied(_DENIED_CALL)

    def _denied(self, wording: re.Pattern[str]) -> list[Denial]:
        sentences = re.split(r"(?<=[.;]) ", self.text)
        plain = (each for each in sentences if not _CONDITION.search(f" {each}"))
        return [
            Denial("it" if subject == "It" else subject, phrase, action)
            for each in plain
            for subject, phrase, action in wording.findall(each)
        ]
