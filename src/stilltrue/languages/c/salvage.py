"""The functions and types of C and C++ code that macros hide from the grammar, found by braces."""

import re
from collections.abc import Iterator

from stilltrue.languages.engine.lexer import Lexeme, lexemes
from stilltrue.languages.engine.sites import Site
from stilltrue.languages.outline import Chain

_TYPE_KEYWORDS = ("class", "struct", "union", "enum")
_LABELS = ("public", "private", "protected", "signals", "slots")
_NOT_FUNCTIONS = re.compile(
    r"__attribute__|__declspec|alignas|decltype|noexcept|throw|requires|if|for|while|switch|void"
)
_MACRO_CALL = re.compile(
    r"([A-Z][A-Z\d]*+(?:_[A-Z\d]++)++|TEST)\s*\(\s*(\w+)\s*(?:,\s*(\w+)\s*)?\)"
)


def macro_call_name(head: str) -> Chain:
    """Return `("Cart", "Adds")` for a function that a macro opens, as `TEST(Cart, Adds)` does."""
    match = _MACRO_CALL.fullmatch(head)
    return tuple(filter(None, match.groups()[1:])) if match else ()


def braced_sites(source: bytes) -> Iterator[Site]:
    """Yield each function, type and namespace that has a body."""
    code = _one_branch_where_unbalanced(source)
    closers = _closers(code)
    start = index = 0  # of the declaration being read
    head: list[int] = []  # its words, with only the opener of each bracketed part
    while index < len(code):
        text = code[index].text
        is_label = text == ":" and index and code[index - 1].text in _LABELS
        is_initializer = text == "{" and _initializes_member(code, head)
        if text in (";", "}") or is_label:
            start, head = index + 1, []
        elif text == "{" and not is_initializer:
            closer = closers.get(index, len(code) - 1)
            role, name = _classify(code, head, closers, source)
            if name:
                yield _site(role, name, code[start].start, code[closer].end, source)
            if role in ("function", ""):
                index = closer
            start, head = index + 1, []
        else:
            head.append(index)
            index = closers.get(index, index)
        index += 1


def _site(role: str, name: range, start: int, end: int, source: bytes) -> Site:
    written = source[name.start : name.stop].decode(errors="replace")
    *qualifiers, last = macro_call_name(written) or (written,)
    return Site(role, last, name.start, start, end, qualifiers=tuple(qualifiers))


def _one_branch_where_unbalanced(source: bytes) -> list[Lexeme]:
    """Drop directives, and the `#else` of an `#if` that opens or closes a brace."""
    code: list[Lexeme] = []
    depths: list[int] = []  # of braces, at each open `#if`
    depth, skipped_from, in_directive = 0, 0, False
    for lexeme in lexemes(source):
        text = lexeme.text
        if lexeme.kind in ("directive", "newline"):
            in_directive = lexeme.kind == "directive"
            if text.startswith("#if"):
                depths.append(depth)
            elif text.startswith("#el") and depths and depths[-1] != depth:
                skipped_from = skipped_from or len(depths)
            elif text == "#endif" and depths:
                skipped_from = 0 if skipped_from == len(depths) else skipped_from
                depths.pop()
        elif not in_directive and not skipped_from:
            depth += (text == "{") - (text == "}")
            code.append(lexeme)
    return code


def _closers(code: list[Lexeme]) -> dict[int, int]:
    """Return the index of the closing bracket for that of each opening one."""
    closers = {}
    opened: dict[str, list[int]] = {"(": [], "[": [], "{": []}
    for index, lexeme in enumerate(code):
        if lexeme.text in opened:
            opened[lexeme.text].append(index)
        elif stack := opened.get({")": "(", "]": "[", "}": "{"}.get(lexeme.text, "")):
            closers[stack.pop()] = index
    return closers


def _initializes_member(code: list[Lexeme], head: list[int]) -> bool:
    """Whether a brace after `head` is like the first in `Cart() : items{} {}`."""
    last = [code[index].text for index in head[-3:]]
    return len(last) == 3 and last[1] in (":", ",") and last[0] in ("(", "{", "noexcept")


def _classify(
    code: list[Lexeme], head: list[int], closers: dict[int, int], source: bytes
) -> tuple[str, range]:
    """Return the role of the block after `head`, and the bytes of its name if it has one."""
    head = _outside_templates(code, head)
    texts = [code[index].text for index in head]
    if "namespace" in texts or texts[-2:-1] == ["extern"]:
        is_named = "namespace" in texts[:-1] and code[head[-1]].kind == "name"
        return "namespace", _bytes(code, head[-1], head[-1]) if is_named else range(0)
    if "=" in texts and "operator" not in texts:
        return "", range(0)
    before_colon = texts.index(":") if ":" in texts else len(texts)
    calls = [
        place
        for place in range(1, before_colon)
        if texts[place] == "(" and not _NOT_FUNCTIONS.fullmatch(texts[place - 1])
    ]
    keywords = [place for place in range(before_colon) if texts[place] in _TYPE_KEYWORDS]
    if keywords and (not calls or calls[-1] < keywords[-1] or texts[calls[-1] - 1].isupper()):
        names = [i for i in head[keywords[-1] + 1 : before_colon] if code[i].kind == "name"]
        names = [index for index in names if code[index].text != "final"]
        return ("type", _bytes(code, names[-1], names[-1])) if names else ("", range(0))
    if not calls:
        return "", range(0)
    plain = [place for place in calls if not texts[place - 1].isupper()]
    bracket = plain[0] if plain else calls[-1]
    first = texts.index("operator") if "operator" in texts else bracket - 1
    if texts[first - 1 : first] == ["~"]:
        first -= 1
    while first >= 2 and texts[first - 1] == "::":
        first -= 2
    if texts[first] == "(":  # `int (name)(void)`
        inside = (i for i in range(head[first], head[bracket]) if code[i].kind == "name")
        name = next(inside, None)
        return "function", range(0) if name is None else _bytes(code, name, name)
    whole = _bytes(code, head[first], closers.get(head[bracket], head[bracket]))
    is_macro = macro_call_name(source[whole.start : whole.stop].decode(errors="replace"))
    if "operator" in texts or (is_macro and first == 0):
        return "function", whole
    return "function", _bytes(code, head[first], head[bracket - 1])


def _outside_templates(code: list[Lexeme], head: list[int]) -> list[int]:
    kept: list[int] = []
    depth = 0
    for index in head:
        text = code[index].text
        is_operator = any(code[each].text == "operator" for each in kept[-2:])
        if text == "<" and not is_operator:
            depth += 1
        elif text == ">" and depth:
            depth -= 1
        elif not depth:
            kept.append(index)
    return kept


def _bytes(code: list[Lexeme], first: int, last: int) -> range:
    return range(code[first].start, code[last].end)
