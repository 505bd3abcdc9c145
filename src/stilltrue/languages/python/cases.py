"""The test cases of a Python file, as pytest collects them."""

import re
from collections.abc import Iterator, Sequence

from stilltrue.languages.cases import Case, CaseSupport, Span, whole_file
from stilltrue.languages.outline import Definition, Outline

_SETUP_NAME = re.compile(r"(?:async)?set_?up(?:_?(?:method|function|class|module|TestData))?", re.I)
_FIXTURE = re.compile(r"^\s*+@(?:\w++\.)*+fixture\b", re.MULTILINE)
_AUTOUSE = re.compile(r"\bautouse\s*+=\s*+True\b")
_SKIP = re.compile(r"\b(?:skip(?:if|If|Unless|Test)?|xfail|importorskip|expectedFailure)\b")
_CHECKS = re.compile(r"assert|pytest|unittest|TestCase")
_NOT_A_TEST = re.compile(r"^\s*+__test__\s*+=\s*+False\b", re.MULTILINE)


def find(path: str, outline: Outline) -> list[Case]:
    if f"/{path}".endswith("/tests.py") and not any(map(_CHECKS.search, outline.lines)):
        return []  # as often a library's own module, whose `test_odd` is a predicate
    top_level = outline.members_of("")
    marks = outline.find("pytestmark")
    may_be_skipped = bool(marks and _SKIP.search(_text(marks)))
    return list(_cases_among(path, top_level, (), (), may_be_skipped)) or [
        whole_file(path, outline)
    ]


def _cases_among(
    path: str,
    members: Sequence[Definition],
    names: tuple[str, ...],
    setup: tuple[Span, ...],
    may_be_skipped: bool,
) -> Iterator[Case]:
    setup += tuple(span for each in members if _is_setup(each, bool(names)) for span in each.spans)
    for member in members:
        own_names = (*names, member.short_name)
        if _is_test_function(member):
            is_marked = may_be_skipped or bool(_SKIP.search(_text(member)))
            yield Case(path, own_names, tuple(member.spans), setup, is_marked)
        elif member.kind == "class" and member.short_name not in names and _is_collected(member):
            heading = _heading(member)
            is_marked = may_be_skipped or bool(_SKIP.search(_text(member, heading)))
            inherited = {it.short_name: it for c in _lineage(member)[::-1] for it in c.members}
            inner = [*inherited.values()]
            cases = list(_cases_among(path, inner, own_names, (*setup, heading), is_marked))
            if not cases and _inherits_tests_from_elsewhere(member):
                cases = [Case(path, own_names, tuple(member.spans), setup, is_marked)]
            yield from cases


def _is_test_function(definition: Definition) -> bool:
    is_named = definition.kind == "function" and definition.short_name.startswith("test")
    return is_named and not _FIXTURE.search(_text(definition).partition("def ")[0])


def _is_setup(definition: Definition, is_in_class: bool) -> bool:
    if definition.kind == "constant":
        return is_in_class or definition.name == "pytestmark"
    if definition.kind == "class":
        return False
    decorators = _text(definition).partition("def ")[0]
    return bool(_SETUP_NAME.fullmatch(definition.short_name) or _AUTOUSE.search(decorators))


def _is_collected(definition: Definition) -> bool:
    """Whether pytest looks for tests in a class: by its name, or as a `unittest.TestCase`."""
    members = {each.short_name: each for each in definition.members}
    if "__test__" in members and _NOT_A_TEST.search(_text(members["__test__"])):
        return False
    if definition.short_name.startswith("Test") and "__init__" not in members:
        return True
    return any("Test" in base or base.endswith("Case") for base in _outside_bases(definition))


def _inherits_tests_from_elsewhere(definition: Definition) -> bool:
    return any("Test" in b and not b.endswith("TestCase") for b in _outside_bases(definition))


def _outside_bases(definition: Definition) -> list[str]:
    """The names of the bases that other files define."""
    bases = (base for each in _lineage(definition) for base in each.bases)
    return [base[-1] for base in bases if ".".join(base) not in definition.outline.definitions]


def _lineage(definition: Definition) -> list[Definition]:
    """A class, then its ancestors in the same file."""
    lineage = [definition]
    for each in lineage:
        bases = (definition.outline.definitions.get(".".join(base)) for base in each.bases)
        lineage += [base for base in bases if base and base not in lineage]
    return lineage


def _heading(definition: Definition) -> Span:
    """A class's lines before its first member."""
    first, last = definition.extent
    return first, max(first, min((it.extent[0] - 1 for it in definition.members), default=last))


def _text(definition: Definition, span: Span | None = None) -> str:
    return "\n".join(definition.outline.lines[span[0] - 1 : span[1]] if span else definition.lines)


_COMMENTS = r'''(?<!\S)#\ .*+|(?<=:\n)[ \t]++r?"""(?s:.*?)(?:"""|\Z)'''
SUPPORT = CaseSupport(find, implicit_methods=r"__\w+__", comments=_COMMENTS)
