"""A tree with the earlier contents of some of its files put back."""

from collections.abc import Iterable, Mapping

from stilltrue.checkout.cache import Cache
from stilltrue.checkout.links import Links
from stilltrue.checkout.paths import folders_above
from stilltrue.checkout.tree import Stamp, Tree


class EarlierTree(Tree):
    """The tree `now`, but for the files in `earlier`. One that was not there yet has None."""

    def __init__(self, now: Tree, earlier: Mapping[str, bytes | None]) -> None:
        super().__init__(now.root)
        self._now = now
        self._earlier = {
            path: data for path, data in earlier.items() if data != now.read_bytes(path)
        }
        self._links = Links(now)
        self._folders = {it for path in self._earlier for it in folders_above(path)}

    @property
    def changed(self) -> list[str]:
        """The files that were added, edited or deleted."""
        return sorted(self._earlier)

    def files(self) -> list[str]:
        paths = {*self._now.files(), *self._earlier}
        return sorted(path for path in paths if self._earlier.get(path, b"") is not None)

    def exists(self, path: str) -> bool:
        if key := self._key(path):
            return self._earlier[key] is not None
        return self._now.exists(path) or self.is_folder(path)

    def is_folder(self, path: str) -> bool:
        return path in self._folders or self._now.is_folder(path)

    def read_bytes(self, path: str) -> bytes | None:
        return self._earlier[key] if (key := self._key(path)) else self._now.read_bytes(path)

    def stamp(self, path: str) -> Stamp | None:
        return None if self._key(path) else self._now.stamp(path)

    def why_unread(self, path: str) -> str:
        return self._now.why_unread(path)

    def why_hidden(self, path: str) -> str:
        return self._now.why_hidden(path)

    def unfollowed_links(self, listed: Iterable[str]) -> list[str]:
        return self._now.unfollowed_links(listed)

    def link_target(self, path: str) -> str | None:
        return self._now.link_target(path)

    def cache(self, name: str) -> Cache:
        return Cache(self.root, f"before-changes-{name}")

    def _key(self, path: str) -> str | None:
        """Return the path under which a file was put back, which a link may lead to."""
        known = path if path in self._earlier else self._links.real_path(path)
        return known if known in self._earlier else None
