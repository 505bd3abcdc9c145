"""Which lines of code bear most on a finding's text."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from stilltrue.freshness.claims.evidence_lines import EvidenceLine
from stilltrue.prose import looks_like_code, stems_in
from stilltrue.prose.patterns import IN_BACKTICKS, WORD_OR_VERSION

_QUOTED_SYMBOLS = re.compile(r"""(["'`])([^\w\s"'`]{1,8})\1""")

_NAME_OR_VALUE = 2.0
"""What a whole name or number from the text is worth, where an ordinary word is worth 1."""
_PHRASE = 1.0
"""What two words are worth besides, if they follow each other in the text and in the line."""
_ALREADY_SHOWN = 0.45
"""The share left to a term each time that a line with it is chosen."""
_COMMENT = 0.25
_CHANGED = 0.8
"""The share by which a line is worth more for being one of a few that changed."""
_FEW_CHANGES = 6
_ANY_CHANGE = 1.0
"""What a changed line is worth though it shares no word with the text."""
_CAUSE = 4.0
"""What it is worth to show the change in other code for which a finding was flagged."""
_FOLLOWS_OPENING = 0.4
"""The share of an opening line's worth, such as that of an `if`, that passes to the next line."""
_MAX_CANDIDATES = 300


class Passage(NamedTuple):
    lines: list[EvidenceLine]
    weight: float
    """1 for anchored code, and less for code that is further from the finding."""
    own_name: str = ""
    """The definition's name, which tells nothing within its own code."""
    is_cause: bool = False
    """Whether the finding was flagged for this code, though it is not anchored to it."""


class _Candidate(NamedTuple):
    line: EvidenceLine
    terms: set[str]
    factor: float
    base: float
    previous: EvidenceLine | None


def best_first(text: str, passages: list[Passage]) -> Iterator[EvidenceLine]:
    """Yield lines so that each adds the most to those before it."""
    worth = _terms_of_text(text)
    candidates = list(_candidates(passages, set(worth)))
    counts = Counter(term for each in candidates if not each.line.is_comment for term in each.terms)
    for term in worth:  # a term on many lines singles out none of them
        worth[term] *= 3 / (1 + math.log(max(counts[term], 1)))
    passed_on: dict[EvidenceLine | None, float] = {}

    def score(candidate: _Candidate) -> float:
        matched = math.fsum(worth[term] for term in candidate.terms)
        own = candidate.factor * (candidate.base + matched)
        return own + passed_on.get(candidate.previous, 0)

    left = sorted(candidates, key=score, reverse=True)[:_MAX_CANDIDATES]
    while left:
        best = max(left, key=score)
        left.remove(best)
        if (best_score := score(best)) <= 0:
            return
        yield best.line
        if best.line.text.endswith(("{", "(", "[", ":")):
            passed_on[best.line] = _FOLLOWS_OPENING * best_score
        for term in best.terms:
            worth[term] *= _ALREADY_SHOWN


def _candidates(passages: list[Passage], wanted: set[str]) -> Iterator[_Candidate]:
    seen: set[tuple[str, int, str]] = set()
    for lines, weight, own_name, is_cause in sorted(passages, key=lambda passage: -passage.weight):
        terms = {line: _terms(line.text, without=own_name) & wanted for line in lines}
        for comment, line in pairwise(lines):  # a comment says in words what the next line does
            if comment.is_comment and not line.is_comment and line.number == comment.number + 1:
                terms[line] |= terms[comment]
        # Among many changes, to be one of them says little.
        added = sum(line.change == "added" and not line.is_comment for line in lines)
        rarity = min(1, _FEW_CHANGES / max(added, 1)) ** 0.5
        in_today, in_earlier = set[str](), set[str]()
        for line in lines:
            if not line.is_comment and line.change != "removed":
                in_today |= terms[line]
            if not line.is_comment and line.change != "added":
                in_earlier |= terms[line]
        cause = _telling_change(lines, terms) if is_cause else []
        previous = None
        for line in lines:
            key = line.path, line.number, line.text
            if key in seen or not WORD_OR_VERSION.search(line.text):
                continue
            seen.add(key)
            factor = weight * (_COMMENT if line.is_comment else 1)
            if line in cause:
                yield _Candidate(line, terms[line], 1, _CAUSE / (1 + cause.index(line)), previous)
                continue
            if line.change == "removed":  # it matters for what went with it
                yield _Candidate(
                    line, terms[line] - in_today, factor, rarity * _ANY_CHANGE / 2, None
                )
                continue
            if line.change == "added":
                base = _ANY_CHANGE * (rarity + len(terms[line] - in_earlier) / 2)
                factor *= 1 + _CHANGED * rarity
                yield _Candidate(line, terms[line], factor, base, previous)
            else:
                yield _Candidate(line, terms[line], factor, 0, previous)
            previous = previous if line.is_comment else line


def _telling_change(
    lines: list[EvidenceLine], terms: dict[EvidenceLine, set[str]]
) -> list[EvidenceLine]:
    """Pick the added and the removed line that best show a change, or else any one line."""
    code = [line for line in lines if not line.is_comment and WORD_OR_VERSION.search(line.text)]
    picked = []
    for change in ("added", "removed"):
        if changed := [line for line in code if line.change == change]:
            picked.append(max(changed, key=lambda line: len(terms[line])))
    return picked or sorted(code, key=lambda line: -len(terms[line]))[:1]


def _terms_of_text(text: str) -> dict[str, float]:
    quoted = set(WORD_OR_VERSION.findall(" ".join(IN_BACKTICKS.findall(text))))
    worth: dict[str, float] = {}
    for word in WORD_OR_VERSION.findall(text):
        if word in quoted or word[0].isdigit() or looks_like_code(word, loosely=True):
            worth[_whole(word)] = _NAME_OR_VALUE
        stems = stems_in(word)
        for stem in stems:
            worth[stem] = max(worth.get(stem, 0), 1 / len(stems))
    worth |= dict.fromkeys(_phrases(WORD_OR_VERSION.findall(text)), _PHRASE)
    return worth | dict.fromkeys(_symbols_in_quotes(text), _NAME_OR_VALUE)


def _terms(code: str, *, without: str) -> set[str]:
    """Return a line's whole words, the stems of their parts, its phrases and quoted symbols."""
    words = WORD_OR_VERSION.findall(code)
    terms = {*_phrases(words), *_symbols_in_quotes(code)} - set(_phrases([without]))
    for word in words:
        if word != without:
            terms.update((_whole(word), *stems_in(word)))
    return terms


def _phrases(words: list[str]) -> list[str]:
    stems = (stem for word in words for stem in stems_in(word))
    return [f"{first} {second}" for first, second in pairwise(stems)]


def _symbols_in_quotes(text: str) -> list[str]:
    return [symbols for _, symbols in _QUOTED_SYMBOLS.findall(text)]


def _whole(word: str) -> str:
    return "=" + word.replace("_", "").lower()
