"""The test methods of a Java or Kotlin file, and how Maven and Gradle are told to run them."""

import re
from collections.abc import Callable, Iterator, Sequence

from stilltrue.languages.cases import Case, CaseSupport, Span, whole_file
from stilltrue.languages.imports import BaseResolver
from stilltrue.languages.jvm.builds import Builds
from stilltrue.languages.jvm.code import code_of
from stilltrue.languages.jvm.scanner import package_of
from stilltrue.languages.jvm.testing import TEST_ANNOTATION, build_tool_arguments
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


def arguments(resolver: BaseResolver, cases: Sequence[Case], _: Callable[[str], str]) -> list[str]:
    project = resolver.project
    methods: dict[str, list[str]] = {}
    for case in cases:
        if case.names:
            method = _method_pattern(case, project.read(case.path) or "")
            methods.setdefault(case.path, []).append(method)
    files = list(dict.fromkeys(case.path for case in cases))
    return build_tool_arguments(project, Builds(project), files, methods)


def _method_pattern(case: Case, source: str) -> str:
    """`shop.CartTest$Empty#total`, with `*` for what xargs or the build tool would split at."""
    *classes, method = case.names
    package = package_of(code_of(case.path, source).text)
    owner = ".".join(filter(None, (package, "$".join(classes))))
    suffix = "*" if "@RunWith" in source else ""  # a JUnit 4 runner may add `[0]` to the name
    return owner + "#" + re.sub(r"\W+", "*", method + suffix)


SUPPORT = CaseSupport(find, arguments, r"toString|equals|hashCode|compareTo|iterator|invoke|init")
