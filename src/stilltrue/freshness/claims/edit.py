"""The change to one anchor's code, in the terms that a text can be held against."""

from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from stilltrue.freshness.claims.comparison import Comparison
from stilltrue.freshness.claims.lexing import Token, lex, words_in
from stilltrue.freshness.history import definition_then
from stilltrue.freshness.keys.judging import with_own_fingerprint
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.source import may_hold_secrets, source_of
from stilltrue.freshness.uses import uses_of
from stilltrue.languages.outline import Definition
from stilltrue.languages.registry import language_of

_CALLS_FOLLOWED = 2
_MAX_TOKENS_ALIGNED = 3000  # aligning takes quadratic time at worst


class Hunk(NamedTuple):
    """The positions of some tokens that are gone, and of those that took their place."""

    then: range
    now: range


class CodeEdit:
    def __init__(self, snapshot: Snapshot, comparison: Comparison, now: Definition) -> None:
        self._snapshot = snapshot
        self.anchor, self.path, self.definition = comparison.anchor, comparison.path, now
        self.subject = f"`{now.name}`" if now.name else self.path
        self.is_secret = may_hold_secrets(self.path) or may_hold_secrets(self.anchor.path)
        """If so, its text is compared, but nothing may be quoted that the finding does not hold."""
        if self.is_secret:
            self.source_then = self._committed_source()
            self.source_now = "\n".join(now.lines)
        else:
            only = self.anchor.named if self.anchor.is_excerpt else None
            self.source_then = comparison.then
            self.source_now = source_of(snapshot, self.path, now, only)
        self.then = lex(self.source_then)
        self.now = lex(self.source_now)

    @cached_property
    def whole_source_then(self) -> str:
        """The anchored source, from git if only an excerpt was kept. It may not be redacted."""
        return self._committed_source() if self.anchor.is_excerpt else self.source_then

    def _committed_source(self) -> str:
        earlier = definition_then(self._snapshot, with_own_fingerprint(self._snapshot, self.anchor))
        return "\n".join(earlier.lines) if earlier else ""

    @cached_property
    def reached(self) -> list[Token]:
        """Today's code with the helpers and constants that it uses, where a detail may have gone.

        These tokens are not redacted.
        """
        found = {(self.path, self.definition.name): self.definition}
        latest = {}
        new_names = {token.text for token in self.added}
        if language_of(self.path):
            # A new helper may be called on a receiver that cannot be resolved.
            beside = self.definition.outline.definitions.values()
            found |= {(self.path, it.name): it for it in beside if it.short_name in new_names}
            latest = dict(found)
        for _ in range(_CALLS_FOLLOWED):
            places = {
                use.location
                for (path, _name), definition in latest.items()
                for use in uses_of(self._snapshot, path, definition).values()
                if use.path and use.location not in found
            }
            used = {place: self._snapshot.definition(*place) for place in places}
            latest = {
                place: it
                for place, it in used.items()
                if it and (it.kind != "class" or it.short_name in new_names)
            }
            found |= latest
        return [token for each in found.values() for token in lex("\n".join(each.lines))]

    @cached_property
    def reached_words(self) -> set[str]:
        return words_in(" ".join(token.text for token in self.reached))

    @cached_property
    def hunks(self) -> list[Hunk]:
        """Where the tokens differ. Very long code has none."""
        if max(len(self.then), len(self.now)) > _MAX_TOKENS_ALIGNED:
            return []
        then, now = ([token.value for token in tokens] for tokens in (self.then, self.now))
        steps = SequenceMatcher(None, then, now, autojunk=False).get_opcodes()
        return [
            Hunk(range(start, end), range(new_start, new_end))
            for step, start, end, new_start, new_end in steps
            if step != "equal"
        ]

    @cached_property
    def added(self) -> list[Token]:
        """The words and strings of today's code that it did not hold then."""
        before = words_in(" ".join(token.text for token in self.then))
        # An excerpt may start inside a comment, which only the grammar can tell.
        in_code = words_in(" ".join(self.definition.tokens))
        return [
            token
            for token in self.now
            if token.kind in ("word", "string") and (words_in(token.text) & in_code) - before
        ]
