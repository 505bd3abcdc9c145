"""The checkout's code as it is now, read no more often than it must be."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING

from stilltrue.checkout import Stamp, Tree
from stilltrue.freshness.anchor import Anchor, Verdict
from stilltrue.freshness.schemes import TEXT
from stilltrue.languages.outline import Definition, Outline, outline_of

if TYPE_CHECKING:
    from stilltrue.freshness.catalogue import Catalogue, Listing
    from stilltrue.import_graph.modules import Modules

Digests = dict[str, str]
"""By path. A file that is missing, or is not text, has ""."""


def digest_of(text: str | None) -> str:
    return "" if text is None else blake2b(text.encode(), digest_size=8).hexdigest()


def _is_text(name: str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in name)


class Code:
    """What is remembered of a checkout between calls. Threads may share it."""

    def __init__(self, checkout: Tree, redact: Callable[[str], str]) -> None:
        self.checkout = checkout
        self.redact = redact
        """Applied to all source before it is kept or shown."""
        self.parse = lru_cache(maxsize=96)(outline_of)
        self.verdicts: dict[str, tuple[Digests, Verdict]] = {}
        """Those that took parsing, each with the files it rests on."""
        self.listing: Listing | None = None
        self._digests: dict[str, tuple[Stamp | None, str]] = {}

    def digest(self, path: str) -> str:
        stamp = self.checkout.stamp(path)
        known = self._digests.get(path)
        if stamp is None or known is None or known[0] != stamp:
            known = self._digests[path] = stamp, digest_of(self.checkout.read_text(path))
        return known[1]


class Snapshot:
    """One call's view. Make a new one to see later edits."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.checkout = code.checkout
        self._digests: Digests = {}
        self._consulted: Digests = {}
        self._module_files: dict[tuple[str, str], list[str]] = {}

    @cached_property
    def files(self) -> list[str]:
        """Without those whose names are not text, which an anchor could not hold."""
        return [path for path in self.checkout.files() if path.isascii() or _is_text(path)]

    @cached_property
    def catalogue(self) -> "Catalogue":
        from stilltrue.freshness.catalogue import Catalogue, Listing

        listing = self.code.listing
        if listing is None or listing.files != self.files:
            listing = self.code.listing = Listing(self.files)
        return Catalogue(self.checkout, listing)

    @cached_property
    def _modules(self) -> "Modules":
        from stilltrue.import_graph.modules import Modules

        return Modules(self.checkout, self.files)

    def module_files(self, importer: str, specifier: str) -> list[str]:
        key = importer, specifier
        if key not in self._module_files:
            self._module_files[key] = self._modules.module_files(importer, specifier)
        return self._module_files[key]

    def digest(self, path: str) -> str:
        if path not in self._digests:
            self._digests[path] = self.code.digest(path)
        return self._digests[path]

    def matches(self, digests: Digests) -> bool:
        return bool(digests) and all(self.digest(path) == then for path, then in digests.items())

    def why_hidden(self, path: str) -> str:
        """Why a file or folder is missing here without being gone; "" if it is here or is gone."""
        return "" if self.checkout.exists(path) else self.checkout.why_hidden(path)

    def outline(self, path: str) -> Outline | None:
        self._consulted[path] = self.digest(path)
        text = self.checkout.read_text(path)
        return None if text is None else self.code.parse(path, text)

    def definition(self, path: str, symbol: str) -> Definition | None:
        """With no `symbol`, the whole file."""
        if (outline := self.outline(path)) is None:
            return None
        return outline.definitions.get(symbol) if symbol else outline.whole

    def counterpart(self, anchor: Anchor, path: str) -> Definition | None:
        """What has the anchored name in `path`, read by the anchor's own scheme."""
        self._consulted[path] = self.digest(path)
        text = self.checkout.read_text(path)
        return None if text is None else self.counterpart_in(anchor, path, text)

    def counterpart_in(self, anchor: Anchor, path: str, text: str) -> Definition | None:
        """Like `counterpart`, in another version of the file."""
        outline = Outline(path, text) if anchor.scheme == TEXT else self.code.parse(path, text)
        return outline.definitions.get(anchor.symbol) if anchor.symbol else outline.whole

    @contextmanager
    def consulting(self) -> Iterator[Digests]:
        """Collect the digests of the files that are outlined inside the block."""
        outer, self._consulted = self._consulted, {}
        try:
            yield self._consulted
        finally:
            self._consulted = outer
