"""The report on a change, as Markdown that fits one screen. What does not fit is folded away."""

from collections import Counter
from collections.abc import Sequence

from stilltrue.cli.markdown_text import code, code_block, prose
from stilltrue.cli.output import counted
from stilltrue.cli.remarks import TITLES, RemarkGroup, grouped, tally
from stilltrue.codebase_memory.rendering import opening_words
from stilltrue.guard.overview import Overview, UsedDefinition
from stilltrue.guard.remark import Remark
from stilltrue.guard.shared_changes import ChangedFinding

_REMARKS, _DEFINITIONS, _FINDINGS, _COMMANDS = 6, 5, 4, 3
_PLACES, _USERS = 5, 3
_STATEMENT_LIMIT, _QUOTATION_LIMIT = 400, 200
_FOLDED_CHARACTERS = 15_000  # for each section, since a comment on GitHub holds 65,536


def as_markdown(remarks: list[Remark], overview: Overview) -> str:
    """Return the report. It has no tables, and all that others wrote in it is escaped."""
    files = counted(overview.file_count, "changed file")
    parts = [f"### stilltrue: {tally(remarks) or 'no remarks'} in {files}"]
    if remarks:
        shown, rest = _most_urgent_of_each_kind(grouped(remarks))
        parts.append(_list(list(map(_remark, shown)), list(map(_remark, rest))))
    if lines := list(map(_definition, overview.definitions)):
        parts += ["**Changed definitions**", _list(lines[:_DEFINITIONS], lines[_DEFINITIONS:])]
    if lines := list(map(_finding, overview.findings)):
        counts = Counter(each.action for each in overview.findings)
        summary = ", ".join(f"{count:,} {action}" for action, count in counts.items())
        parts += [f"**Findings:** {summary}", _list(lines[:_FINDINGS], lines[_FINDINGS:])]
    if overview.test_commands:
        parts += ["**Tests to run first**", code_block(overview.test_commands[:_COMMANDS], "sh")]
    return "\n\n".join(parts)


def _most_urgent_of_each_kind(
    groups: list[RemarkGroup],
) -> tuple[list[RemarkGroup], list[RemarkGroup]]:
    """Split off those to show, so that many of one kind do not hide the only one of another."""
    seen: Counter[str] = Counter()
    turns = []
    for number, group in enumerate(groups):
        seen[group.kind] += 1
        turns.append((seen[group.kind], number))
    chosen = {number for _, number in sorted(turns)[:_REMARKS]}
    shown = [group for number, group in enumerate(groups) if number in chosen]
    return shown, [group for number, group in enumerate(groups) if number not in chosen]


def _list(shown: list[str], rest: list[str]) -> str:
    text = "\n".join(f"- {line}" for line in shown)
    if not rest:
        return text
    folded, room = [], _FOLDED_CHARACTERS
    for line in rest:
        if (room := room - len(line)) < 0:
            break
        folded.append(f"- {line}")
    if left_out := len(rest) - len(folded):
        folded.append(f"- and {left_out:,} more")
    opening = f"<details><summary>{len(rest):,} more</summary>"
    return "\n\n".join([text, opening, "\n".join(folded), "</details>"])


def _remark(group: RemarkGroup) -> str:
    statement = prose(opening_words(group.statement, _STATEMENT_LIMIT))
    line = f"**{TITLES[group.kind]}** at {_some(group.places, _PLACES)}. {statement}"
    if group.quotation:
        finding = f" ({code(group.finding)})" if group.finding else ""
        line += f"\n  > {_quotation(group.quotation)}{finding}"
    return line


def _definition(definition: UsedDefinition) -> str:
    is_removed = definition.action == "removed"
    line = f"{code(definition.name)} {'removed from' if is_removed else 'in'} "
    line += code(definition.path)
    if definition.users is None:
        return line
    if not definition.users:
        return f"{line}: no known use"
    names = dict.fromkeys(user.symbol or user.path for user in definition.users)
    files = counted(len({user.path for user in definition.users}), "file")
    uses = counted(len(definition.users), "use")
    return f"{line}: {uses} in {files}, by {_some(list(names), _USERS)}"


def _finding(finding: ChangedFinding) -> str:
    line = f"{finding.action.capitalize()} {code(finding.id)}"
    line += f" on {code(finding.path)}" if finding.path else ""
    return f"{line}: {_quotation(finding.text)}" if finding.text else line


def _quotation(text: str) -> str:
    """The quotation mark also keeps the text from starting a heading or a list."""
    return f"“{prose(opening_words(text, _QUOTATION_LIMIT))}”"


def _some(names: Sequence[str], most: int) -> str:
    rest = f" and {len(names) - most:,} more" if names[most:] else ""
    return ", ".join(map(code, names[:most])) + rest
