"""Telling a path that a finding only mentions from one whose contents it makes a claim about."""

import re

_SENTENCE_END = re.compile(r"[.;!?](?:\s|$)|\n|$")
_EXAMPLE = re.compile(r"(?i)\b(?:e\.g\.|for example|such as|see(?: also)?)[,:]? `?$")
_UNQUOTED_COMMAND = re.compile(r"(?i)\b(?:run|use|with) [a-z][\w-]* (?:[\w:-]+ )*--? ?$")
_READS_IT = re.compile(
    r"(?:^|\b(?:python[\d.]*|node|tsx|ts-node|bash|sh|ruby|php|source|deno|bun|run)\s"
    r"|\s(?:-[cfp]|--(?:config|file|project|env-file))[ =])\s*(?:\./)?$"
)
_ONLY_SAYS_WHEN = re.compile(
    r"(?i)\W*(?:$|(?:for|from|instead|then|or|not|before|after|if|when|rather)\b"
    r"|(?:to run|to test|runs) (?:just |only )?(?:a|one|that|the one)\b)"
)
_REFERS_BACK = re.compile(
    r"(?i)\b(?:its|it(?! is (?:quick|fast|slow)| takes)|which|whose"
    r"|there(?! is| are)|th(?:at|is|e) (?:file|script))\b"
)
_CONVENTION = re.compile(
    r"(?i)(?:^|, )\W*(?:always |please |remember to )?(?:add|update|record|document|mention)\b"
    r"|\b(?:new|fix|fixes|changes?|commits?|PRs?|pull requests?|releases?|features?)\b"
    r".*\b(?:needs?|must|should|go|goes|belongs?|gets?|requires?)\b"
)
_ONLY_SAYS_WHAT_TO_ADD = re.compile(r"(?i)\W*(?:entry|line|note|with|on (?:each|every))\b")
_DOCUMENT_OR_TEST = re.compile(r"(?i)\.(?:md|mdx|rst|txt|adoc)$|(?:^|/)[^./]+$|test|spec")


def is_convention(text: str, path: str, written: str) -> bool:
    """Return whether a text only tells people to add to a document or to a file of tests."""
    before, found, after = text.partition(written)
    if not found or not _DOCUMENT_OR_TEST.search(path) or _REFERS_BACK.search(after):
        return False
    rest, *later = _SENTENCE_END.split(after, maxsplit=1)
    is_alone = not "".join(later).strip() and not re.search(r"[.;!?]\s", before)
    ends_there = _ONLY_SAYS_WHEN.match(rest) or _ONLY_SAYS_WHAT_TO_ADD.match(rest)
    return is_alone and bool(ends_there and _CONVENTION.search(before))


def is_only_mentioned(text: str, path: str) -> bool:
    """Return whether a path, as `text` spells it, is always an example or a command's argument.

    In doubt it is not, since a finding that rests on a file's existence stays fresh through edits.
    """
    places = list(re.finditer(re.escape(path), text))
    return bool(places) and all(
        _is_in_passing(text[: at.start()], text[at.end() :]) for at in places
    )


def _is_in_passing(before: str, after: str) -> bool:
    is_quoted = before.count("`") % 2 == 1
    command = before.rpartition("`")[2] if is_quoted else ""
    is_argument = not _READS_IT.search(command) or _UNQUOTED_COMMAND.search(before)
    if not is_argument and not (_EXAMPLE.search(before) and not command):
        return False
    after = after.partition("`")[2] if is_quoted else after
    rest_of_sentence = _SENTENCE_END.split(after, maxsplit=1)[0]
    return bool(_ONLY_SAYS_WHEN.match(rest_of_sentence)) and not _REFERS_BACK.search(after)
