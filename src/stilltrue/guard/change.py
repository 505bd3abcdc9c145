"""A change to a project: its files before and after, and the definitions that differ."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from stilltrue import deadline
from stilltrue.checkout import Checkout, Tree
from stilltrue.checkout.baseline import Baseline, BeforeChanges
from stilltrue.checkout.branch import changed_files, fork_point
from stilltrue.checkout.earlier import EarlierTree
from stilltrue.checkout.renames import pair_renamed
from stilltrue.checkout.revision import Revision
from stilltrue.errors import InvalidInputError
from stilltrue.freshness import Code, Snapshot
from stilltrue.languages.outline import Definition
from stilltrue.languages.registry import language_of
from stilltrue.symbols.index import SymbolIndex


class ChangedFile(NamedTuple):
    """A file's path before and after. An added file has "" for `old`, a deleted one for `new`."""

    old: str
    new: str


class ChangedDefinition(NamedTuple):
    """A definition that was added, removed or edited. A class changes when its members do."""

    file: ChangedFile
    name: str
    old: Definition | None
    new: Definition | None


class Change:
    """Two states of a project, and the paths in which they differ.

    Args:
        base: The last commit that `before` holds, or "" if there is none.
    """

    def __init__(self, before: Tree, after: Tree, paths: Iterable[str], base: str = "") -> None:
        self.before, self.after = before, after
        self.root = after.root
        self.paths = sorted(paths)
        """The paths that differ. A renamed file is listed under both."""
        self.base = base
        self.index_before = Snapshot(Code(before))
        self.index_after = Snapshot(Code(after))
        self._definitions: dict[ChangedFile, list[ChangedDefinition]] = {}

    @cached_property
    def files(self) -> list[ChangedFile]:
        """The changed files. A renamed one is listed once."""
        olds = {path for path in self.paths if _is_file(self.before, path)}
        news = {path for path in self.paths if _is_file(self.after, path)}
        renames = {}
        if olds - news and news - olds:
            deleted = {path: self.before.read_bytes(path) or b"" for path in olds - news}
            added = {path: self.after.read_bytes(path) or b"" for path in news - olds}
            renames = pair_renamed(deleted, added)
        files = [ChangedFile(old, old if old in news else renames.get(old, "")) for old in olds]
        files += [ChangedFile("", new) for new in news - olds - {*renames.values()}]
        return sorted(files, key=lambda file: (file.new or file.old, file.old))

    @property
    def definitions(self) -> list[ChangedDefinition]:
        """The definitions whose tokens differ, in every changed file."""
        return [each for file in self.files for each in self.definitions_in(file)]

    def definitions_in(self, file: ChangedFile) -> list[ChangedDefinition]:
        """Return the definitions of one file whose tokens differ. They are worked out once."""
        if file not in self._definitions:
            deadline.check()
            olds = _definitions(self.index_before, file.old)
            news = _definitions(self.index_after, file.new)
            names, differing = olds | news, set[str]()
            for name in sorted(names, key=len, reverse=True):  # members before their class
                old, new = olds.get(name), news.get(name)
                if old and new and old.lines == new.lines:
                    continue
                member_differs = new and any(it.name in differing for it in new.members)
                if not (old and new) or member_differs or old.tokens != new.tokens:
                    differing.add(name)
            self._definitions[file] = [
                ChangedDefinition(file, name, olds.get(name), news.get(name))
                for name in names
                if name in differing
            ]
        return self._definitions[file]


@contextmanager
def change_since(root: Path, since: str | None = None) -> Iterator[Change]:
    """Give what this branch changed since it left `since`, or else the uncommitted change."""
    now, paths = Checkout(root), changed_files(root, since)
    commit = "HEAD" if since is None else fork_point(root, since)
    try:
        before = Revision(root, commit)
    except InvalidInputError:
        if since is not None:
            raise
        before = None  # there is no commit yet
    if before is None:
        yield Change(EarlierTree(now, dict.fromkeys(paths)), now, paths)
    else:
        with before:
            yield Change(before, now, paths, before.commit)


def change_after(root: Path, baseline: Baseline) -> Change:
    """Return what was changed in the work tree after a baseline, such as in an agent's turn."""
    before = BeforeChanges(root, baseline)
    return Change(before, Checkout(root), before.changed, baseline.commit)


def change_of_file(root: Path | Checkout, path: str, earlier: str | None) -> Change:
    """Return the change of one edit, given the file's text before it, or None if it is new."""
    now = root if isinstance(root, Checkout) else Checkout(root)
    before = EarlierTree(now, {path: None if earlier is None else earlier.encode()})
    return Change(before, now, before.changed, "HEAD")


def _is_file(tree: Tree, path: str) -> bool:
    return tree.exists(path) and not tree.is_folder(path)


def _definitions(index: SymbolIndex, path: str) -> dict[str, Definition]:
    outline = index.outline(path) if path and language_of(path) else None
    return outline.definitions if outline else {}
