"""What a commit's message says: its reason, without paperwork, and what kind of change it is."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.checkout.text import printable
from stilltrue.prose import stems_in
from stilltrue.redaction import redact

LONGEST_REASON = 400
_LONGEST_SUBJECT = 200
_LONGEST_BODY = 4000
_LONGEST_READ = 30_000
_NEW_IN_A_REPEAT = 0.1
_LONGEST_BARE_STEP = 10

_MERGE = re.compile(
    r"Merged? (?:pull request|PR |(?:remote(?:-tracking)? )?branch|tag|commit|in |\S+ into )"
)
_PULL = re.compile(r"Merge pull request (#\d+)")
_PULL_NUMBER = re.compile(r"\(#\d+\)$")
_STEP = re.compile(r"(?:\A|\n)\n\* (.*)(?=\n\n|\s*\Z)")
"""The subject of a squashed commit, as GitHub lists it. People put no blank lines in a list."""
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_PAPERWORK = re.compile(
    r"""[\w-]+-(?:by|id|on|to|session|source-id):\s | (?:cc|author|reviewers?|subscribers):\s
    | (?:differential\ revision|pr-url|piperorigin-revid|date):\s | commit\ [0-9a-f]{40}$
    | (?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|see(?:\ also)?|related(?:\ to)?):?
        (?:[\s,]+(?:and\ )?(?:[\w/.-]*\#\d+|https?://\S++|gh-\d+))+\.?$
    | \(cherry\ picked\ from | this\ reverts\ commit\ \w+[.,]?$ | see\ merge\ request
    | reverts\ \S+\#\d+$ | squashed\ commit\ of | [-*]\ \[[\ x]\] | \#+(?:\s|$) | [-=_*]{3,}$
    | conflicts:$ | \W*(?:generated\ (?:with|by)|this\ was\ written\ by|_this\ was\ written\ by)\b
    | (?:thanks?(?:\ you)?(?:\ to)?|reported\ by|patch\ by)\ @?(?-i:[A-Z@])
    | \*\*[^*]+\*\*:?$ | <\/?(?:details|summary)>""",
    re.IGNORECASE | re.VERBOSE,
)
_ADDRESS = re.compile(r" ?<[\w.+-]{1,64}@[\w.-]{1,200}>")
_BULLET = re.compile(r"[-*+] +")
_CHORE_WORDS = (
    r"typos?|spelling|grammar|lint\w*|(?:re)?format(?:ting)?|fmt|style|whitespace|docs?|docstrings?"
    r"|documentation|readme|changelog|comments?|wip|review|feedback|nits?|ci|tests?|clean ?up"
)
_CHORE = re.compile(rf"\b(?:{_CHORE_WORDS})\b", re.IGNORECASE)
_FIX = re.compile(
    r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bug|crash\w*|race|deadlock\w*|leak\w*|regression|hangs?"
    r"|work ?around|overflow\w*|vulnerab\w+|CVE-\d+|GHSA|prevents?|avoids?|panics?|segfault\w*"
    r"|(?:infinite|endless) (?:loop|recursion)s?)\b",
    re.IGNORECASE,
)
_CAUSE = re.compile(
    r"\b(?:because|since|so|otherwise|caus\w+|due to|in order|previously|used to|instead|would"
    r"|could|cannot|can't|doesn't|does not|fail\w*|breaks?|broke\w*|wrong\w*|slow\w*|needs?"
    r"|requires?|reason|problem)\b",
    re.IGNORECASE,
)
_RELEASE = re.compile(
    r"(?:(?:chore|build)(?:\([\w-]+\))?: *)?"
    r"(?:(?:prepare|preparing|for|release|bump|version|tag|to)\b:? *)*"
    r"(?:v?\d+\.\d+[\w.+-]*(?: release)?|(?<=version)|(?<=release))(?: \(#\d+\))?\.?",
    re.IGNORECASE,
)
_BOT = re.compile(
    r"dependabot|renovate|greenkeeper|pre-commit-ci|github-actions|.*release-|snyk-", re.IGNORECASE
)
_REVERTS = re.compile(r"\b[Rr]evert(?:s|ed|ing)?:? (?:commit )?([0-9a-f]{7,64})\b")
_REVERT_SUBJECT = re.compile(r'[Rr]evert:? "(.+)"')
_LISTS_TESTS = re.compile(
    r"tests?(?:\(\S+\))?: |(?:also )?(?:add|update)(?:s|e?d)? (?:\w+ ){0,3}tests?\b", re.IGNORECASE
)
_UNFINISHED = re.compile(r"(?<=[\w`)])$")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z`])|\n")


class Description(NamedTuple):
    """A commit's message without paperwork or secrets. Each paragraph of the body is one line."""

    subject: str
    body: str


def describe(message: str) -> Description:
    """Clean a message. A merge is described by what its author added to git's own first line."""
    return _without_paperwork(redact(message[:_LONGEST_READ]))


def tells_of_a_fix(message: str) -> bool:
    """Like `is_fix`, for a message that may never be shown and so is not worth redacting."""
    return is_fix(_without_paperwork(message[:_LONGEST_READ]))


def _without_paperwork(message: str) -> Description:
    subject, _, rest = printable(message).strip().partition("\n")
    if _MERGE.match(subject):
        pull = _PULL.match(subject)
        subject, _, rest = rest.strip().partition("\n")
        if _PAPERWORK.match(subject):
            return Description("", "")
        subject += f" ({pull[1]})" if pull and subject else ""
    subject = subject.strip()
    if _PULL_NUMBER.search(subject):
        rest = _without_later_steps(rest)
    paragraphs = dict.fromkeys(_paragraphs(_ADDRESS.sub("", _COMMENT.sub("", rest))))
    body = "\n".join(each for each in paragraphs if not subject.startswith(each))
    return Description(_shortened(subject, _LONGEST_SUBJECT), body[:_LONGEST_BODY])


def reason(description: Description, query: str = "") -> str:
    """Return the sentences of a body that give a cause or fit a question, in order."""
    sentences = list(_telling_sentences(description))
    # The items of a list have no full stops, and would run into each other.
    sentences[:-1] = [_UNFINISHED.sub(".", each) for each in sentences[:-1]]
    if len(whole := " ".join(sentences)) <= LONGEST_REASON:
        return whole
    asked = set(stems_in(query))

    def worth(position: int) -> float:
        sentence = sentences[position]
        shared = len(asked.intersection(stems_in(sentence))) if asked else 0
        has_cause = bool(_CAUSE.search(sentence) or _FIX.search(sentence))
        return math.sqrt(shared) + has_cause + 1.5 / (1 + position)

    best, *others = sorted(range(len(sentences)), key=worth, reverse=True)
    kept, length = [best], len(sentences[best])
    for position in others:
        if length + len(sentences[position]) + len(" … ") <= LONGEST_REASON:
            kept.append(position)
            length += len(sentences[position]) + len(" … ")
    kept.sort()
    parts = (
        f"… {sentences[n]}" if n != kept[0] and n - 1 not in kept else sentences[n] for n in kept
    )
    return _shortened(" ".join(parts), LONGEST_REASON)


def _telling_sentences(description: Description) -> Iterator[str]:
    """Yield a body's sentences, less those that repeat the subject or only list its tests."""
    said = set(stems_in(description.subject))
    for sentence in _SENTENCE_END.split(description.body):
        stems = set(stems_in(_PULL_NUMBER.sub("", sentence)))
        is_repeat = len(stems - said) <= len(stems) * _NEW_IN_A_REPEAT
        if not (is_repeat or (_LISTS_TESTS.match(sentence) and not _CAUSE.search(sentence))):
            yield sentence


def is_fix(description: Description) -> bool:
    """Return whether a message says that it mends how the code behaves."""
    subject = description.subject
    return not is_chore(subject) and bool(_FIX.search(f"{subject}\n{description.body[:300]}"))


def is_chore(subject: str) -> bool:
    """Return whether a first line is about typos, style, documents or tests."""
    kind, colon, _ = subject.partition(": ")
    if colon and " " not in kind and _FIX.match(kind) and len(subject.split()) > 6:
        return bool(_CHORE.search(kind))  # "fix: keep the comments of a file that is saved again"
    return bool(_CHORE.search(" ".join(subject.split()[:4])))


def is_routine(author: str, subject: str) -> bool:
    """Return whether a commit is a release, or the work of a bot that updates things."""
    is_bot = author.lower().endswith(("bot]", "bot")) and _BOT.match(author)
    return bool(is_bot or _RELEASE.fullmatch(subject))


def reverted_by_name(message: str) -> list[str]:
    """Return the hashes, perhaps shortened, or else the subject of what a message reverts."""
    subject = _REVERT_SUBJECT.match(message)
    return _REVERTS.findall(message[:_LONGEST_READ]) or ([subject[1]] if subject else [])


def _without_later_steps(body: str) -> str:
    """Drop the squashed commits that only finished the first. What they fix was never merged."""
    end = first.end() if (first := _STEP.search(body)) else 0
    return body[:end] + _STEP.sub(lambda step: step[0] if _says_why(step[1]) else "", body[end:])


def _says_why(step: str) -> bool:
    return len(step.split()) > _LONGEST_BARE_STEP or bool(_CAUSE.search(step))


def _paragraphs(text: str) -> list[str]:
    paragraphs: list[list[str]] = [[]]
    is_fenced = False
    for line in map(str.strip, text.split("\n")):
        bullet = _BULLET.match(line)
        is_fence = line.startswith("```")
        is_fenced ^= is_fence and line.count("```") == 1
        if not line or is_fenced or is_fence or _PAPERWORK.match(line.lstrip("> ")):
            paragraphs.append([])
        elif bullet:
            paragraphs.append([line])
        else:
            paragraphs[-1].append(line)
    joined = (" ".join(lines) for lines in paragraphs if lines)
    return [
        _BULLET.sub("", each, 1) if _BULLET.match(each) else each
        for each in joined
        if not _is_squashed_chore(each)
    ]


def _is_squashed_chore(paragraph: str) -> bool:
    words = len(paragraph.split()) - 1
    is_short = words <= 2 or (words <= 6 and _CHORE.search(paragraph))
    is_routine_step = paragraph[2:].startswith(("Merge ", "Apply suggestion", "fixup!"))
    return bool(_BULLET.match(paragraph) and (is_short or is_routine_step))


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rsplit(' ', 1)[0]}…"
