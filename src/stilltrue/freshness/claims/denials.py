"""Contradictions in which a function now does the very thing that the text says it never does."""

import re
from collections.abc import Sequence

from stilltrue.freshness.claims.edit import CodeEdit
from stilltrue.freshness.claims.statement import FindingText
from stilltrue.languages.outline import END
from stilltrue.prose import stems_in

# A statement that is one call, on names alone. With a literal or an inner call, as in
# `retry(False)` or `log(mask(token))`, it may do something else than its name says.
_PLAIN_CALL = re.compile(r"(?:await)?(?P<callee>[\w$@.:>-]+)\((?P<argument>[\w$@.:>&-]*)\)\??;?")
_RECEIVERS = {"self", "this"}


def denied_call(statement: FindingText, changed: list[CodeEdit]) -> str:
    """Find a new statement such as `revoke(self.token)` for "it never revokes the token"."""
    for edit in changed:
        if edit.then is None or edit.now.kind != "function":
            continue
        for denial in statement.denied_calls:
            is_new = denial.subject == edit.now.short_name and denial.action not in edit.then.tokens
            if is_new and _calls(edit.now.tokens, denial.action):
                return f'it says "{denial.phrase}", and {edit.subject} now calls `{denial.action}`'
        known = set(stems_in(" ".join(edit.then.tokens)))
        for denial in statement.denials:
            # Without an object, or with a verb that the code had, this may be a refactoring.
            stems = stems_in(denial.action)
            if len(stems) < 2 or stems[0] in known:
                continue
            if denial.subject not in ("it", edit.now.short_name):
                continue
            if denial.subject == "it" and len(statement.names) > 1:
                continue
            for line in "".join(edit.now.tokens).split(END):
                call = _PLAIN_CALL.fullmatch(line)
                if call and set(stems_in(line.removeprefix("await"))) - _RECEIVERS == set(stems):
                    callee = call["callee"]
                    return f'it says "{denial.phrase}", and {edit.subject} now calls `{callee}`'
    return ""


def _calls(tokens: Sequence[str], name: str) -> bool:
    """Return whether code calls a name, other than as the method of some other object."""
    padded = ["", "", *tokens]
    return any(
        (token, after) == (name, "(")
        and (before not in (".", "?.", "&.", "->", "::") or owner in _RECEIVERS)
        for owner, before, token, after in zip(
            padded, padded[1:], padded[2:], padded[3:], strict=False
        )
    )
