"""The test cases of a file, as its language's `cases.scm` captures them.

| Capture | Marks |
|---|---|
| `@case` | One test, with its `@name`. Several `@name`s, as in `TEST(Cart, Total)`, all count |
| `@body` | The test's block, where the grammar puts it after the `@case` |
| `@suite` | A class or a block around tests, with its `@name` |
| `@setup` | Code that runs with each test of the suite around it, or of the file |
| `@skipped` | A case or a suite that the runner may skip |
"""

from tree_sitter import Node, QueryCursor

from stilltrue.languages.cases import Case, whole_file
from stilltrue.languages.engine.nesting import Nesting
from stilltrue.languages.engine.outline import QueryOutline
from stilltrue.languages.engine.sites import MAX_QUERY_DEPTH
from stilltrue.languages.outline import Outline
from stilltrue.languages.parsing.syntax import line_span, text_of


def find_cases(path: str, outline: Outline) -> list[Case]:
    """Return a file's cases, or one for the whole file if the query finds none."""
    if not isinstance(outline, QueryOutline):
        return [whole_file(path, outline)]
    cursor = QueryCursor(outline.grammar.cases_query)
    cursor.set_max_start_depth(MAX_QUERY_DEPTH)
    found: dict[str, dict[Node, tuple[str, ...]]] = {
        role: {} for role in ("case", "suite", "setup", "skipped")
    }
    bodies: dict[Node, Node] = {}
    for _, match in cursor.matches(outline.root):
        if "body" in match:
            bodies[match["case"][0]] = match["body"][0]
        names = tuple(_unquoted(text_of(name)) for name in match.get("name", ()))
        for role in found.keys() & match.keys():
            found[role][match[role][0]] = names
    suites = Nesting((*node.byte_range, node) for node in found["suite"])
    setups: dict[Node | None, list[Node]] = {}
    for node in found["setup"]:
        setups.setdefault(next(suites.around(node.start_byte), None), []).append(node)
    cases = []
    for node in sorted(found["case"], key=lambda node: node.start_byte):
        around = [*suites.around(node.start_byte)][::-1]
        names = (
            *(name for suite in around for name in found["suite"][suite]),
            *found["case"][node],
        )
        setup = tuple(line_span(it) for suite in (None, *around) for it in setups.get(suite, ()))
        is_skipped = any(each in found["skipped"] for each in (node, *around))
        span = line_span(node)[0], line_span(bodies.get(node, node))[1]
        cases.append(Case(path, names, (span,), setup, is_skipped))
    return cases or [whole_file(path, outline)]


def _unquoted(text: str) -> str:
    return text[1:-1] if text[1:] and text[0] == text[-1] and text[0] in "'\"`" else text
