"""Telling when the change that took something away also reworded the sentence that names it.

Its author had that sentence in hand, so the name probably stayed as an example or a warning.
Unlike the phrases in `intent.py`, this works in any language.
"""

from stilltrue.checkout.commits import LogEntry
from stilltrue.checkout.history import Ancestry
from stilltrue.notes.present import Present
from stilltrue.notes.statements import Span, sentences_of, statements_of
from stilltrue.prose.patterns import WORD


class Rewording:
    """Compares a file's sentences before and after one change."""

    def __init__(self, present: Present, history: Ancestry) -> None:
        self._present = present
        self._history = history
        self._sentences: dict[str, list[list[Span]]] = {}

    def kept(self, file: str, written: str, commit: LogEntry | None) -> bool:
        """Return whether a change reworded every sentence with a reference, and kept it in one.

        With no commit, the change is the uncommitted one.
        """
        history = self._history
        assert history.head
        if commit:
            before, after = history.read(commit.parents[0], file), history.read(commit.id, file)
        else:
            before, after = history.read(history.head, file), self._present.read(file)
        if before == after:
            return False
        old, new = self._wordings(before, written), self._wordings(after, written)
        return bool(old and new) and old.isdisjoint(new)

    def _wordings(self, text: str, written: str) -> set[tuple[str, ...]]:
        """Return the plain words of each sentence with a reference.

        Code does not count, since correcting one path of a list says nothing about the others.
        """
        if text not in self._sentences:
            spans = (statement.spans for statement in statements_of(text))
            self._sentences[text] = [sentence for each in spans for sentence in sentences_of(each)]
        return {
            tuple(WORD.findall(" ".join(s.text for s in sentence if s.kind == "text")))
            for sentence in self._sentences[text]
            if any(written in span.text for span in sentence)
        }
