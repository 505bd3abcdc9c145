"""The remark `calls`: a change adds a use of a definition that has a finding."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, NamedTuple

from stilltrue import deadline
from stilltrue.checkout.text import one_line
from stilltrue.codebase_memory.finding import Finding, uncontradicted
from stilltrue.guard.change import Change, ChangedFile
from stilltrue.guard.quoting import quote
from stilltrue.guard.remark import Remark, remark
from stilltrue.languages.outline import Outline
from stilltrue.languages.registry import language_of

if TYPE_CHECKING:
    from stilltrue.codebase_memory.survey import Survey
    from stilltrue.languages.usage import Mention
    from stilltrue.symbols.dependencies import Dependency

_WORD = re.compile(r"\w+")
_WARNING_TYPE = re.compile(r"(?i)warn|pitfall|gotcha|bug|caveat|constraint|risk|secur|danger|trap")
_WARNING_WORDS = re.compile(
    r"(?i)\b(?:never|must|do not|don't|avoid|beware|careful|warning|caution|unsafe|forever|hangs?"
    r"|(?:deadlock|leak|crash|corrupt|overflow|panic|race|fail|break|bug)(?:e?s)?|loses|silently"
    r"|slow|quadratic|deprecated|not (?:\w+[- ])?(?:safe|idempotent|atomic|reentrant))\b"
)


class _CallSite(NamedTuple):
    """One mention of a name that may have a finding."""

    path: str
    owner: str
    """The innermost definition around it, or ""."""
    mention: "Mention"
    text: str
    """Its line, without white space."""


def new_uses(change: Change, survey: "Survey") -> Iterator[Remark]:
    """Yield a remark for each finding and each definition that has begun to use its code.

    Warnings come before descriptions. Nothing is resolved unless a changed line spells a name
    that has a finding.
    """
    names = survey.ids_by_name
    if not (sites := _added_sites(change, names) if names else []):
        return
    from stilltrue.symbols.dependencies import DependencySearch

    search, judged = DependencySearch(change.index_after), dict[str, list[Finding]]()
    remarks: dict[tuple[str, str, str], tuple[tuple[bool, bool], Remark]] = {}
    with deadline.attempt("look up every new call"):
        for site in sites:
            deadline.check()
            for used in _meant(search.of_mention(site.path, site.mention)):
                name = "".join(_WORD.findall(used.symbol)[-1:])
                if name not in judged:
                    judged[name] = uncontradicted(survey.findings(names.get(name, ())))
                for finding in judged[name]:
                    if _is_on(finding, used.path, used.symbol) and not _is_inside(finding, site):
                        rank = not _is_warning(finding), not used.certain
                        key = finding["id"], site.path, site.owner
                        remarks.setdefault(key, (rank, _remark(site, used, finding)))
    yield from (each for _, each in sorted(remarks.values(), key=lambda pair: pair[0]))


def _added_sites(change: Change, names: Collection[str]) -> list[_CallSite]:
    """List the mentions that a definition has more of than it had, less those that only moved."""
    gained: list[_CallSite] = []
    lost: Counter[tuple[str, str]] = Counter()
    in_lines = {file: _names_in_changed_lines(change, file, names) for file in change.files}
    added = set().union(*(new for new, _ in in_lines.values()))
    for file, (new, old) in in_lines.items():
        deadline.check()
        if not (spelled := new | (old & added)):
            continue
        olds = _sites(file.old, file.old and change.index_before.outline(file.old), spelled)
        news = _sites(file.new, file.new and change.index_after.outline(file.new), spelled)
        for key in olds | news:
            was, now = olds.get(key, []), news.get(key, [])
            if len(now) > len(was):
                gained += _without(now, Counter(map(_spelling, was)))
            elif len(now) < len(was):
                lost += Counter(map(_spelling, was)) - Counter(map(_spelling, now))
    return _without(gained, lost)


def _names_in_changed_lines(
    change: Change, file: ChangedFile, names: Collection[str]
) -> tuple[set[str], set[str]]:
    """Return the words of the added and of the removed lines that may stand for one of `names`."""
    deadline.check()
    if not language_of(file.new or file.old):
        return set(), set()
    old = Counter(((file.old and change.before.read_text(file.old)) or "").split("\n"))
    new = Counter(((file.new and change.after.read_text(file.new)) or "").split("\n"))
    outline = change.index_after.outline(file.new) if file.new else None
    aliases = {
        name
        for name, bindings in (outline.imports.items() if outline else ())
        if any(each.names and each.names[-1] != name for each in bindings)
    }

    def spelled(lines: Counter[str]) -> set[str]:
        return {it for it in _WORD.findall("\n".join(lines)) if it in names or it in aliases}

    return spelled(new - old), spelled(old - new)


def _sites(
    path: str, outline: Outline | str | None, names: set[str]
) -> dict[tuple[str, str], list[_CallSite]]:
    """Group a file's uses of these names by the definition around them, and by name."""
    if not isinstance(outline, Outline):
        return {}
    owners = {
        line: each.name
        for each in sorted(outline.definitions.values(), key=lambda each: len(each.name))
        for first, last in each.spans
        for line in range(first, last + 1)
    }
    sites = defaultdict(list)
    mentions = (
        each._replace(name=name) for name in sorted(names) for each in outline.usage.mentions(name)
    )
    for mention in mentions:
        is_use = mention.role not in ("member", "import") and not mention.is_type
        if is_use and mention.line:
            owner = owners.get(mention.line, "")
            text = "".join(outline.lines[mention.line - 1].split())
            sites[owner, mention.name].append(_CallSite(path, owner, mention, text))
    return sites


def _spelling(site: _CallSite) -> tuple[str, str]:
    return site.mention.name, site.text


def _without(sites: list[_CallSite], spellings: Counter[tuple[str, str]]) -> list[_CallSite]:
    """Leave out one site for each of these spellings, which are used up."""
    kept = []
    for site in sites:
        spellings[_spelling(site)] -= 1
        if spellings[_spelling(site)] < 0:
            kept.append(site)
    return kept


def _meant(found: "list[Dependency]") -> "list[Dependency]":
    """Keep what a name surely means, or else the only definition that a call can mean."""
    certain = [each for each in found if each.certain]
    return certain or (found if len(found) == 1 and found[0].is_called else [])


def _is_on(finding: Finding, path: str, symbol: str) -> bool:
    return any((each["path"], each["symbol"]) == (path, symbol) for each in finding["anchors"])


def _is_inside(finding: Finding, site: _CallSite) -> bool:
    """Return whether the use is in the finding's own code, where the remark is `touches`."""
    return bool(site.owner) and _is_on(finding, site.path, site.owner)


def _is_warning(finding: Finding) -> bool:
    kind, text = finding["finding_type"], finding["content"]
    return bool(_WARNING_TYPE.search(kind) or _WARNING_WORDS.search(text))


def _remark(site: _CallSite, used: "Dependency", finding: Finding) -> Remark:
    user = f"`{site.owner}`" if site.owner else "This file"
    verb = "now uses" if used.certain else "may now use"
    said = f"{user} {verb} `{used.symbol}`, which has a finding ({finding['status']})."
    message = f"{one_line(said)} {quote(finding)}"
    return remark("calls", site.path, site.mention.line, message, finding=finding["id"])
