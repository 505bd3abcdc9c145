"""The test cases of a Go file."""

import re

from stilltrue.languages.cases import Case, CaseSupport
from stilltrue.languages.outline import Definition, Outline

_TEST_NAME = re.compile(r"(?:Test|Fuzz|Example)(?![a-z])\w*+")
_OUTPUT = re.compile(r"//\s*+(?:unordered )?output:", re.IGNORECASE)
_SKIP = re.compile(r"\.Skip(?:f|Now)?\(")
_BUILD_CONSTRAINT = "//go:build"


def find(path: str, outline: Outline) -> list[Case]:
    is_constrained = any(line.startswith(_BUILD_CONSTRAINT) for line in outline.lines)
    return [
        Case(
            path,
            (each.name,),
            tuple(each.spans),
            may_be_skipped=is_constrained or any(map(_SKIP.search, each.lines)),
        )
        for each in outline.members_of("")
        if _is_run(each)
    ]


def _is_run(definition: Definition) -> bool:
    name = definition.name
    if definition.kind != "function" or name == "TestMain" or not _TEST_NAME.fullmatch(name):
        return False
    # An example that states no output is only compiled.
    return not name.startswith("Example") or any(map(_OUTPUT.search, definition.lines))


# The last two are the methods of a testify suite, which one test function runs.
_IMPLICIT = r"String|Error|Unwrap|ServeHTTP|Len|Less|Swap|(?:Unm|M)arshal\w+|Test\w+|Setup\w+"
SUPPORT = CaseSupport(find, _IMPLICIT)
