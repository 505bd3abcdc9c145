"""The test methods of a Java or Kotlin file."""

import re
from collections.abc import Iterator

from stilltrue.languages.cases import Case, CaseSupport, Span, whole_file
from stilltrue.languages.jvm.testing import TEST_ANNOTATION
from stilltrue.languages.outline import Definition, Outline

_SETUP = re.compile(r"@(?:\w++\.)*+Before\w*+|\bsetUp\s*+\(")
_SKIP = re.compile(r"@(?:\w++\.)*+(?:Ignore|Disabled|Enabled)")
_ABSTRACT = re.compile(r"\babstract\s++(?:\w++\s++){0,3}?class\b|\binterface\b")
_JUNIT_3_TEST = re.compile(r"\bpublic\s++void\s++test\w*+\(\)")
_QUOTED_NAME = re.compile(r"\bfun\s++`([^`]++)`")


def find(path: str, outline: Outline) -> list[Case]:
    classes = [each for each in outline.members_of("") if each.kind == "class"]
    cases = [case for each in classes for case in _cases_in(path, each, (), False)]
    return cases or [whole_file(path, outline)]


def _cases_in(
    path: str, owner: Definition, setup: tuple[Span, ...], may_be_skipped: bool
) -> Iterator[Case]:
    if _ABSTRACT.search(_heading(owner)):
        return
    may_be_skipped = may_be_skipped or bool(_SKIP.search(_heading(owner)))
    for member in owner.members:
        if member.kind == "constant" or _SETUP.search(_heading(member)):
            setup += tuple(member.spans)
    for member in owner.members:
        heading = _heading(member)
        if member.kind == "class":
            yield from _cases_in(path, member, setup, may_be_skipped)
        elif TEST_ANNOTATION.search(heading) or (owner.bases and _JUNIT_3_TEST.search(heading)):
            quoted = _QUOTED_NAME.search(heading)
            names = (*owner.name.split("."), quoted[1] if quoted else member.short_name)
            is_marked = may_be_skipped or bool(_SKIP.search(heading))
            yield Case(path, names, tuple(member.spans), setup, is_marked)


def _heading(definition: Definition) -> str:
    """A definition's annotations, and its lines as far as the one with its name."""
    name = re.compile(rf"(?<![\w\"]){re.escape(definition.short_name)}(?![\w\"])|\bfun\b")
    lines = definition.lines
    last = next((number for number, line in enumerate(lines) if name.search(line)), 0)
    return "\n".join(lines[: last + 1])


SUPPORT = CaseSupport(find, r"toString|equals|hashCode|compareTo|iterator|invoke|init")
