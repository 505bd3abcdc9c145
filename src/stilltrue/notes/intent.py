"""Telling when text names something on purpose because it is gone, or must not be used.

Only English is understood. Elsewhere, a comment exempts the statement.
"""

import re
from collections.abc import Iterator, Sequence

SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?![a-z])")
REJECTION = re.compile(r"\b(?:instead\s+of|rather\s+than|in\s+place\s+of)\b|[,(]\s*not\b", re.I)
"""Words after which a clause names what to avoid."""
CLAUSE_END = re.compile(r"[,;:)\u2013\u2014]|\s-\s|\b(?:use|in|from|for|when|because|so)\b")

_GONE = r"(?:removed|deleted|dropped|renamed|replaced|superseded|retired|moved|merged|split)"
_NOT = r"(?: not|n['\u2019]t)"
_PAST_PHRASES = (
    rf"\b(?:was|were|been|got|we|is now|are now) (?:\w+ly |since |all |both )?{_GONE}\b",
    r"\b(?:is|are) (?:now )?(?:gone|obsolete|deprecated)\b",
    r"\b(?:is|are) (?:removed|deleted)\W*$",
    rf"\b{_GONE} in (?:v?\d|favou?r|#|PR\b)",
    r"\b(?:renamed|replaced|superseded|moved) (?:from|to|by|with) CODE",
    r"\b(?:replaces|supersedes) (?:\w+ )?CODE",
    r"\bthe (?:old|former|removed|deleted|retired|deprecated|obsolete) (?:\w+ )?CODE",
    r"\b(?:no longer|formerly|previously|any ?more|used to (?:be|live|have|exist))\b",
    rf"\b(?:do{_NOT}|must{_NOT}|never) (?:use|call|import|create|add|reference|look for)\b",
    rf"\b(?:do{_NOT}|must{_NOT}|never) (?:re-?(?:introduce|create|add)|restore|bring back)\b",
    rf"\bdo(?:es)?{_NOT} exist\b|\bthere (?:is|are) no\b",
    rf"[(\[](?:{_GONE}|deprecated|obsolete|was|old)\b",
    rf"^\W*(?:{_GONE}|deprecated)\b",
    r"[❌🚫✗✘]|^\[x\] ",
)
_PAST = re.compile("|".join(_PAST_PHRASES), re.IGNORECASE)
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
    r"|breaking changes|what.s new|removed|deleted|deprecat|(?:migrat|upgrad)\w+ from"
    r"|anti-?patterns|v?\d+\.\d+\.\d+)|\((?:removed|deprecated|historical|obsolete)\)"
    r"|\b(?:migration|upgrade) guide\b",
    re.IGNORECASE,
)
_PAST_COLUMN = re.compile(
    rf"^\W*(?:{_BAD}|was|previous(?:ly)?|former(?:ly)?|legacy|replaces)\b|[❌🚫✗✘]", re.IGNORECASE
)
_REMOVALS_TITLE = re.compile(r"^\W*(?:removed|deleted|deprecat)", re.IGNORECASE)
_REPLACEMENT_COLUMN = re.compile(r"^\W*(?:new|now|use|instead|replace(?:ment|d by))\b", re.I)
_EXAMPLE = re.compile(
    r"\b(?:e\.?g|examples?|for\s+instance|such\s+as|like|naming)\b(?![/.]\w)", re.I
)
_WORK_LOG = re.compile(
    r"(?<![a-z])(?:plan|phase|progress|refactoring|completed|session|20\d\d-?[01]\d)(?![a-z])", re.I
)
_EVENT = re.compile(
    r"(?:\b(?:since|as of|before|until|prior to|(?:starting|beginning) (?:with|in|from))"
    r"|\b(?:added|introduced|changed|fixed|new|a (?:\w+ )?(?:change|bug))\b[^.;,]*\bin) $",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|/\*|--(?=\s)|<!--)(.*)")


def speaks_of_the_past(sentence: str) -> bool:
    """Return whether a sentence says that something is gone. `CODE` stands for inline code."""
    return bool(_PAST.search(sentence))


def dates_an_event(before: str) -> bool:
    """Return whether the words before a version make it a date, as "since" does."""
    return bool(_EVENT.search(before))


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


def heads_replacements(title: str, header: str) -> bool:
    """Return whether a column, in a section on what was removed, lists what to use instead."""
    return bool(_REMOVALS_TITLE.search(title) and _REPLACEMENT_COLUMN.search(header))


def is_work_log(path: str) -> bool:
    """Return whether a file is named as the plan or record of one job, which tells of its time."""
    return bool(_WORK_LOG.search(path.rpartition("/")[2]))


def current_lines(language: str, lines: Sequence[str]) -> Iterator[int]:
    """Yield the offsets of the lines of code that are neither output nor marked as bad or old."""
    is_bad_example = False
    is_transcript = any(line.startswith("$ ") and "tree" not in line for line in lines)
    for offset, line in enumerate(lines):
        if is_transcript and not line.startswith("$ "):
            continue  # what a command once printed
        comment = _COMMENT.search(line)
        remark = comment[1].strip() if comment else ""
        is_marked = bool(_BAD_LABEL.search(remark) or _PAST.search(remark) or "❌" in line)
        if comment and not line[: comment.start()].strip():
            is_bad_example = is_marked or (is_bad_example and not _GOOD_LABEL.search(remark))
        if not (is_marked or is_bad_example or (language == "diff" and line.startswith("-"))):
            yield offset
