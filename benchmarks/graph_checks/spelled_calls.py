"""Stands in for an oracle where no suite can run: the calls of names that one file declares."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, String

_DECLARATION = re.compile(
    r"\b(?:class|struct|enum|func) (\w+)"
    r"|\b(?:public|internal|protected|private) [\w<>\[\]?,. ]+ (\w+)(?:<[\w, ]+>)?\("
)
_CALL = re.compile(r"(\w+)(?:<[\w, ]+>)?\(")


class Call(NamedTuple):
    """A file that calls a definition in another, and spells its name."""

    home: str
    symbol: str
    caller: str


def spelled_calls(root: Path, files: list[str]) -> set[Call]:
    """Return each `name(` outside comments and strings. Some are calls of a library's namesake."""
    homes, callers = defaultdict(set), defaultdict(set)
    for file in files:
        tokens = get_lexer_for_filename(file).get_tokens((root / file).read_text("utf-8"))
        code = "".join(text for kind, text in tokens if kind not in Comment and kind not in String)
        for names in _DECLARATION.findall(code):
            homes["".join(names)].add(file)
        for name in _CALL.findall(code):
            callers[name].add(file)
    return {
        Call(home, name, caller)
        for name, (home, *others) in homes.items()
        if not others
        for caller in callers[name] - {home}
    }
