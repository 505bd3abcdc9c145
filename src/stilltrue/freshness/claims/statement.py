"""What a finding's text asserts and denies, as far as its wording shows."""

import re
from functools import cached_property

from stilltrue.freshness.claims.lexing import number_value, stems_in

_CLAUSE_END = re.compile(
    r"[.;:!?](?=\s|$)|,\s|\s\(|(?<!\()\)(?=[\s,.;]|$)|\s(?:so|but|because|since|when|if|unless|until|while|which)\s"
)
_NEGATION = re.compile(r"\b(?:no|not|never|without|cannot|neither|nor|lacks?)\b|n['’]t\b", re.I)  # noqa: RUF001
_NEGATED_PASSIVE = re.compile(
    r"\b(?:is|are|can|gets?)\s*(?:not|never|n.t|.t)\s+(?:be )?"
    r"(?:\w+ed|sent|kept|set|read|written|run)\b"
)
_ADVICE = re.compile(r"^\W*(?:do ?n.t|do not|never)\b|\b(?:must|should)\s*n", re.I)
_PAST = re.compile(r"\b(?:used to|no longer|formerly|previously|was|were|had)\b", re.I)
_CONDITION = re.compile(r"\b(?:when|if|unless|until|while)\s*$|^\W*with\s*$", re.I)
_NUMBER = re.compile(r"(?<![\w.#])v?(\d[\d_]*+(?:,\d{3}\b)*+(?:\.\d++)*+(?:[xo][\da-fA-F]++)?)")
_QUOTED = re.compile(r"""`([^`]+)`|"([^"]+)"|(?<!\w)'([^']+)'(?!\w)""")
_CODE_SHAPE = re.compile(r"\w_|_\w|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
_ASIDE = re.compile(r"\s(?:in|on|at|for|from|to|by|of|before|after|with|as)\s")
_GENERIC = stems_in(
    """support option setting way check call use default value return error any all yet longer
    such other only new get set need handle pass given argument parameter type string object
    result name data case function method file code self true false first more one always special"""
)


class FindingText:
    def __init__(self, text: str) -> None:
        self.text = text
        self.stems = stems_in(text)
        self._clauses = _clauses(text)

    @cached_property
    def asserted(self) -> str:
        """The text without what it denies, or tells of the past."""
        present = (clause for _, clause in self._clauses if not _PAST.search(clause))
        return " ; ".join(_NEGATION.split(clause)[0] for clause in present)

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
    def names(self) -> list[str]:
        """The identifiers that it asserts, if they are written as code."""
        in_backticks = re.findall(r"`[#@$]?([\w.:>-]+)(?:\([^`]*\))?`", self.asserted)
        words = re.findall(r"[^\W\d]\w*", self.asserted)
        ticked = set(re.findall(r"\w+", " ".join(in_backticks)))
        return [word for word in words if word in ticked or _CODE_SHAPE.search(word)]

    @cached_property
    def denials(self) -> list[str]:
        """The phrases that say that the code lacks something, such as "without a nil check"."""
        phrases = []
        for opening, clause in self._clauses:
            negation = _NEGATION.search(clause)
            if not negation or _CONDITION.search(opening + clause[: negation.start()]):
                continue
            if _CONDITION.search(opening) or _ADVICE.search(clause) or _PAST.search(clause):
                continue
            if _NEGATED_PASSIVE.search(clause):  # what is lacking is the subject
                phrases.append(clause.strip())
            else:
                start = clause.rfind(" ", 0, negation.start()) + 1
                phrases.append(_without_asides(clause[start:]).strip())
        return phrases


def topic_of(denial: str) -> set[str]:
    """Return the stems of a denial that say what is lacking."""
    plain = re.sub(r"\b\w+n\Wt\b", " ", denial)
    return {stem for stem in stems_in(_NEGATION.sub(" ", plain)) - _GENERIC if len(stem) > 2}


def _without_asides(denial: str) -> str:
    """Cut "no retry on a timeout" to "no retry", but leave "no support for proxies" whole."""
    ends = (aside.start() for aside in _ASIDE.finditer(denial))
    return next((denial[:end] for end in ends if topic_of(denial[:end])), denial)


def _clauses(text: str) -> list[tuple[str, str]]:
    """Split a text into clauses, each after the mark or conjunction that opens it."""
    pieces = re.split(f"({_CLAUSE_END.pattern})", " ".join(text.split()))
    return list(zip(["", *pieces[1::2]], pieces[::2], strict=True))
