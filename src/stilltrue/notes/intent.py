"""Telling when text names something on purpose because it is gone, or must not be used.

Only English is understood. Elsewhere, a comment exempts the statement.
"""

import re
from collections.abc import Iterator, Sequence

SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?![a-z])")

_GONE = r"(?:removed|deleted|dropped|renamed|replaced|superseded|retired|moved|merged|split)"
_PAST = re.compile(
    rf"\b(?:(?:was|were|been|got|we|is now|are now) (?:\w+ly |since |all |both )?{_GONE}"
    r"|(?:is|are) (?:now )?(?:gone|obsolete|deprecated)|(?:is|are) (?:removed|deleted)(?=\W*$)"
    rf"|{_GONE} (?:in (?:v?\d|favou?r|#|PR\b)|from CODE\W*\))|(?:renamed|replaced|superseded) "
    r"(?:from|to|by|with) CODE|(?:replaces|supersedes|the (?:old|former|removed|deleted)) "
    r"(?:\w+ )?CODE|no longer|formerly|previously|used to (?:be|live|have|exist)|any ?more"
    r"|(?:do not|don['\u2019]t|never|must not) (?:use|call|import|create|add|reference|look for"
    r"|re-?(?:introduce|create|add)|restore|bring back)|(?:does|do)(?: not|n['\u2019]t) exist"
    r"|there (?:is|are) no)\b"
    rf"|[(\[](?:{_GONE}|deprecated|obsolete|was|old)\b|^\W*(?:{_GONE}|deprecated)\b|[❌🚫✗✘]",
    re.IGNORECASE,
)
_BAD = (
    r"bad|wrong|incorrect|avoid|don['\u2019]t|do not|never|old|before|deprecated|removed|instead of"
)
_BAD_LABEL = re.compile(
    rf"^\W*(?:{_BAD})(?: (?:way|examples?|pattern|approach|code|API|style|(?:do |use )?this))?"
    r"\W*(?:$|[:(\u2013\u2014-])|[❌🚫✗✘]",
    re.IGNORECASE,
)
_GOOD_LABEL = re.compile(r"^\W*(?:good|right|correct|do|new|after|prefer|instead)\b|[✅✓✔]", re.I)
_PAST_TITLE = re.compile(
    r"^\W*(?:change ?log|(?:version |revision )?history\W*$|release notes|recent changes"
    r"|breaking changes|what.s new|removed|deleted|deprecat|(?:migrat|upgrad)\w+ (?:from|guide)"
    r"|anti-?patterns|v?\d+\.\d+\.\d+)|\((?:removed|deprecated|historical|obsolete)\)",
    re.IGNORECASE,
)
_PAST_COLUMN = re.compile(
    rf"^\W*(?:{_BAD}|was|previous(?:ly)?|former(?:ly)?|legacy|replaces)\b|[❌🚫✗✘]", re.IGNORECASE
)
_EXAMPLE = re.compile(
    r"\b(?:e\.?g|examples?|for\s+instance|such\s+as|like|naming)\b(?![/.]\w)", re.I
)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|/\*|--(?=\s)|<!--)(.*)")


def speaks_of_the_past(sentence: str) -> bool:
    """Return whether a sentence says that something is gone. `CODE` stands for inline code."""
    return bool(_PAST.search(sentence))


def start_of_examples(text: str) -> int | None:
    """Return where some words begin to give examples, which need not exist; None if they do not."""
    match = _EXAMPLE.search(text)
    return match.start() if match else None


def introduces_the_past(text: str) -> bool:
    """Return whether a paragraph labels the list, table or code after it as bad or gone."""
    last_sentence = SENTENCE_END.split(" ".join(text.split()))[-1]
    is_lead_in = last_sentence.rstrip("*_").endswith(":")
    return bool(_BAD_LABEL.search(last_sentence)) or (
        is_lead_in and speaks_of_the_past(last_sentence)
    )


def titles_the_past(title: str) -> bool:
    """Return whether a heading starts a section of history or of bad examples."""
    return bool(_PAST_TITLE.search(title) or _BAD_LABEL.search(title))


def heads_the_past(header: str) -> bool:
    """Return whether a table's column lists what is old or wrong."""
    return bool(_PAST_COLUMN.search(header))


def current_lines(language: str, lines: Sequence[str]) -> Iterator[int]:
    """Yield the offsets of the lines of code that are not marked as bad, old or deleted."""
    is_bad_example = False
    for offset, line in enumerate(lines):
        comment = _COMMENT.search(line)
        remark = comment[1].strip() if comment else ""
        is_marked = bool(_BAD_LABEL.search(remark) or _PAST.search(remark) or "❌" in line)
        if comment and not line[: comment.start()].strip():
            is_bad_example = is_marked or (is_bad_example and not _GOOD_LABEL.search(remark))
        if not (is_marked or is_bad_example or (language == "diff" and line.startswith("-"))):
            yield offset
