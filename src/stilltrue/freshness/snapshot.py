"""The code that anchors are made on and judged against."""

import os
from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from posixpath import dirname, join
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from stilltrue.checkout import Checkout, Tree
from stilltrue.freshness.stored.anchor import Anchor, Verdict
from stilltrue.freshness.stored.schemes import KEYS, PATH, TEXT, key_format
from stilltrue.languages.outline import Definition, Kind, Outline
from stilltrue.languages.plain import PlainOutline
from stilltrue.languages.reading import outline_of
from stilltrue.languages.registry import language_of
from stilltrue.languages.spec import Language
from stilltrue.symbols.cache import SymbolCache
from stilltrue.symbols.digests import Digests
from stilltrue.symbols.index import SymbolIndex

if TYPE_CHECKING:
    from stilltrue.checkout.revision import Revision
    from stilltrue.freshness.keys.outline import KeyOutline

ALL_DATA = "<data>"
"""The name of all that a data file holds: its keys without their layout, or else its text."""

_RECENT_FILES = 8
_Result = TypeVar("_Result")


class KnownVerdict(NamedTuple):
    """A verdict that took parsing. It holds while these files are unchanged."""

    digests: Digests
    verdict: Verdict


class KnownContradiction(NamedTuple):
    """A contradiction, or "" for none. It holds while these files are unchanged."""

    digests: Digests
    sentence: str


class Explanation(NamedTuple):
    """What is shown beside a flagged finding. It holds while these files are unchanged."""

    evidence: str
    changed_by: str
    digests: Digests


class Code(SymbolCache):
    """What is remembered of a tree between calls, verdicts included. Threads may share it."""

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self.verdicts: dict[str, KnownVerdict] = {}
        """By the hash of their anchor."""
        self.contradictions: dict[str, KnownContradiction] = {}
        """By the finding's text and its stale anchors."""
        self.explanations: dict[str, Explanation] = {}
        """By the hash of their finding's text and verdict, and of the commit checked out."""
        self.file_in_folder: dict[str, str] = {}
        """For each anchored folder, one of the project's files that was last seen in it."""


class Snapshot(SymbolIndex):
    """The code as one call sees it. Make a new one to see later edits."""

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self.code = code
        self.past: tuple[Revision, Snapshot] | None = None
        """The commit that `earlier_uses` last read in this call."""
        self._answers: dict[Hashable, tuple[Any, Digests]] = {}
        self._is_present: dict[str, bool] = {}
        self._why_hidden = cache(self.tree.why_hidden)
        self._remembering = cache(lru_cache(_RECENT_FILES))
        self._parse_version = self.remembering(outline_of)
        self._parse_keys = self.remembering(_key_outline)

    def once(self, key: Hashable, work: Callable[[], _Result]) -> _Result:
        """Return what `work` first gave for a key in this call. It must hold no syntax tree.

        The files that it read count as consulted each time.
        """
        if key not in self._answers:
            with self.consulting() as digests:
                self._answers[key] = work(), digests
        answer: _Result = self._answers[key][0]
        self._consulted |= self._answers[key][1]
        return answer

    def remembering(self, work: Callable[..., _Result]) -> Callable[..., _Result]:
        """Return `work` with its last few results kept.

        They end with the call, so that a server keeps nothing of a file's earlier versions.
        """
        return self._remembering(work)

    def keys(self, path: str) -> "KeyOutline | None":
        """Return the keys of a configuration file; None if it is missing or is no such file."""
        if not key_format(path):
            return None
        self.consult(path)
        text = self.tree.read_text(path)
        return None if text is None else self._parse_keys(path, text)

    def definition(self, path: str, symbol: str) -> Definition | None:
        """Return the definition or key with a dotted name, or the whole file if `symbol` is ""."""
        keys = self.keys(path) if symbol else None
        outline = keys or self.outline(path)
        return _find(outline, symbol) if outline else None

    def about(
        self, path: str, symbol: str, question: Callable[[Definition], _Result]
    ) -> _Result | None:
        """Return the answer to a question about a definition, or None if there is no such one.

        It is kept as those of `FileAnswers` are.
        """

        def answer(*_: object) -> _Result | None:
            found = self.definition(path, symbol)
            return question(found) if found else None

        if key_format(path) or not language_of(path):
            return answer()
        return self.answers(path).to(answer, symbol, question.__code__)

    def kind(self, path: str, symbol: str) -> Kind | None:
        """Return a definition's kind, or None if there is none. Its file is not parsed twice."""
        return self.about(path, symbol, lambda it: it.kind)

    def fingerprint(self, path: str, symbol: str) -> str:
        """Return a definition's fingerprint, or "" if there is no such definition."""
        return self.about(path, symbol, lambda it: it.fingerprint) or ""

    def matches(self, digests: Digests) -> bool:
        """Return whether there are digests, and every file still has its own."""
        return bool(digests) and all(self.digest(path) == then for path, then in digests.items())

    def has_file(self, path: str) -> bool:
        """Return whether a path exists. Most that are asked about do not, so that is made quick."""
        if not isinstance(self.tree, Checkout):
            return self.tree.exists(path)
        if path not in self._is_present:
            self._is_present[path] = os.access(f"{self.tree.root}/{path}", os.F_OK)
        return self._is_present[path]

    def source_files_in(self, folder: str, language: Language) -> list[str]:
        """Return one folder's files in a language, without listing the whole work tree."""
        if not isinstance(self.tree, Checkout):
            paths = [path for path in self.files if dirname(path) == folder]
        elif self.tree.is_folder(folder):
            paths = [join(folder, name) for name in os.listdir(self.tree.root / folder)]
        else:
            paths = []
        return [path for path in paths if language_of(path) is language]

    def why_hidden(self, path: str) -> str:
        """Say why a path is missing here without being gone; "" if it is here or is gone."""
        return "" if self.tree.exists(path) else self._why_hidden(path)

    def counterpart(self, anchor: Anchor, path: str) -> Definition | None:
        """Return what has the anchored name in `path`, read by the anchor's own scheme."""
        if anchor.scheme == PATH:
            return None
        if anchor.scheme not in (TEXT, KEYS):
            return self.definition(path, anchor.symbol)
        self.consult(path)
        text = self.tree.read_text(path)
        return None if text is None else self.counterpart_in(anchor, path, text)

    def counterpart_in(self, anchor: Anchor, path: str, text: str) -> Definition | None:
        """Like `counterpart`, in another version of the file."""
        if anchor.scheme == KEYS:
            return self._parse_keys(anchor.path, text).find(anchor.symbol)
        outline = (
            PlainOutline(path, text) if anchor.scheme == TEXT else self._parse_version(path, text)
        )
        return _find(outline, anchor.symbol)


def _find(outline: Outline, symbol: str) -> Definition | None:
    """Return a definition, a key, or a part of a class such as `Cart.<settings>`."""
    if (found := outline.find("" if symbol == ALL_DATA else symbol)) or not symbol.endswith(">"):
        return found
    from stilltrue.languages.classes.parts import class_part  # which loads the parsers

    return class_part(outline, symbol)


def _key_outline(path: str, text: str) -> "KeyOutline":
    from stilltrue.freshness.keys.outline import KeyOutline  # which a hook seldom needs

    return KeyOutline(path, text)
