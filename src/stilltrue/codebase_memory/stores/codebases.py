"""The codebases in a database, the names that lead to each, and the joining of two."""

import copy
import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypedDict

from stilltrue.checkout.identity import Identity, named_by_place
from stilltrue.codebase_memory.record import Record, reconciled
from stilltrue.codebase_memory.stores.base import Row, Store
from stilltrue.errors import InvalidInputError

# Starts the alias that records which repository was last seen in a folder.
_REPOSITORY_AT = "repository at "

_OWNERS = "SELECT private, id FROM findings WHERE codebase = ? AND private != ''"
_SET_OWNER = "UPDATE findings SET private = ? WHERE codebase = ? AND id = ? AND private != ''"
_SET_ALIAS = """INSERT INTO aliases VALUES (?, ?, ?)
    ON CONFLICT (name) DO UPDATE SET codebase = excluded.codebase"""


class Codebase(TypedDict):
    """One of the codebases in a database."""

    id: str
    findings: int
    """How many are neither replaced nor forgotten."""
    aliases: list[str]
    """The other names that lead to it."""
    current: bool
    looks_alike: bool
    """Whether it is another one with the current one's project name, or about its files."""


class _Registration(NamedTuple):
    """Where an identity leads, and what must be written for it to lead there."""

    codebase: str
    to_join: set[str]
    new_aliases: set[str]


def enter(store: Store, identity: Identity) -> None:
    """Settle which codebase this store holds. Nothing is written if its names are known."""
    entry = _plan_entry(store, identity)
    if entry.to_join or entry.new_aliases:
        with _changing_codebases(store) as writer:
            entry = _plan_entry(writer, identity)  # another process may have come first
            for name in entry.new_aliases:
                writer.execute(_SET_ALIAS, name, entry.codebase, int(name in identity.remotes))
            if entry.to_join:
                _move(writer, entry.to_join, entry.codebase)
    store.codebase = entry.codebase


def join(store: Store, name: str) -> int:
    """Move the codebase called `name` into the store's own, and count its active findings."""
    with _changing_codebases(store) as writer:
        other = _aliased(writer, name)
        if other is None:
            raise InvalidInputError(
                f"{store.location} has no codebase {name}. `stilltrue codebases` lists them."
            )
        own = _aliased(writer, store.codebase) or store.codebase
        moved = _move(writer, {other} - {own}, own)
    return sum(not (record.is_forgotten or record.replaced_by) for record in moved)


def listed(store: Store, root: Path) -> list[Codebase]:
    """Describe the store's own codebase, and then each other one that holds anything."""
    count = """SELECT codebase, count(*) FILTER (WHERE state = 'active' AND replaced_by IS NULL)
        FROM findings GROUP BY 1"""
    counts: dict[str, int] = dict(store.execute(count))
    aliases: dict[str, list[str]] = {}
    for name, id in store.execute("SELECT name, codebase FROM aliases WHERE name != codebase"):
        if not name.startswith(_REPOSITORY_AT):
            aliases.setdefault(id, []).append(name)

    def looks_alike(id: str) -> bool:
        projects = {_project(name) for name in (id, *aliases.get(id, []))}
        if projects & {_project(store.codebase), root.name.lower()}:
            return True
        return bool(_has_files_of(store, id, root))

    return [
        Codebase(
            id=id,
            findings=counts.get(id, 0),
            aliases=sorted(aliases.get(id, [])),
            current=id == store.codebase,
            looks_alike=id != store.codebase and looks_alike(id),
        )
        for id in (store.codebase, *sorted(counts.keys() - {store.codebase}))
    ]


def _project(name: str) -> str:
    """Return `shop` for both `github.com/team/shop` and `shop-0123456789ab`."""
    return re.sub(r"-[0-9a-f]{12}$", "", name.rpartition("/")[2]).lower()


def _plan_entry(store: Store, identity: Identity) -> _Registration:
    def may_be_joined(codebase: str) -> bool:
        """A codebase that has another remote too may be another project, such as a template."""
        return _remotes_of(store, codebase) <= set(identity.remotes)

    known = {name: _aliased(store, name) for name in (*identity.remotes, identity.name)}
    own = known[identity.name]
    of_remote = [codebase for name in identity.remotes if (codebase := known[name])]
    of_folder = _earlier_in_folder(store, identity, own)

    if of_remote and (own in (None, of_remote[0]) or may_be_joined(own or "")):
        codebase, related = of_remote[0], {*of_remote, own, of_folder}
    else:
        new = identity.remotes[0] if identity.name in identity.remotes else identity.name
        codebase, related = own or of_folder or new, {of_folder}
    to_join = {each for each in related if each and each != codebase and may_be_joined(each)}

    new_aliases = {name for name, leads_to in known.items() if leads_to is None}
    if identity.folder:
        place = named_by_place(identity.folder)
        is_repository = identity.name != place
        if is_repository and not (own and _aliased(store, _REPOSITORY_AT + place)):
            new_aliases.add(_REPOSITORY_AT + place)
    return _Registration(codebase, to_join | _aliases_with_findings(store, codebase), new_aliases)


def _earlier_in_folder(store: Store, identity: Identity, own: str | None) -> str | None:
    """Return the codebase that the folder had before `git init`, or before it lost its `.git`."""
    if identity.folder is None:
        return None
    place = named_by_place(identity.folder)
    without_git, with_git = _aliased(store, place), _aliased(store, _REPOSITORY_AT + place)
    if without_git and without_git not in (with_git, own):
        # A repository that is known already may have been moved here, in place of another project.
        is_other = own and _has_files_of(store, without_git, identity.folder) is False
        return None if is_other else without_git
    if own is None and with_git and _has_files_of(store, with_git, identity.folder):
        # Deleting a `.git` that has a remote is the way to start a new project from a template.
        return with_git if without_git or not _remotes_of(store, with_git) else None
    return None


def _has_files_of(store: Store, codebase: str, folder: Path) -> bool | None:
    """Tell whether most files that a codebase's findings name are there. None if they name none."""
    rows = store.execute("SELECT DISTINCT path FROM clues WHERE codebase = ?", codebase)
    present = [os.path.exists(folder / path) for (path,) in rows if path]
    return sum(present) > len(present) / 2 if present else None


def _aliased(store: Store, name: str) -> str | None:
    rows = store.execute("SELECT codebase FROM aliases WHERE name = ?", name)
    return rows[0][0] if rows else None


def _remotes_of(store: Store, codebase: str) -> set[str]:
    rows = store.execute("SELECT name FROM aliases WHERE codebase = ? AND is_remote = 1", codebase)
    return {name for (name,) in rows}


def _aliases_with_findings(store: Store, codebase: str) -> set[str]:
    """Find what was stored under a joined codebase's id, by a process that still had it open."""
    sql = """SELECT name FROM aliases WHERE codebase = ? AND name != codebase
        AND (SELECT 1 FROM findings WHERE findings.codebase = aliases.name LIMIT 1) = 1"""
    return {name for (name,) in store.execute(sql, codebase)}


@contextmanager
def _changing_codebases(store: Store) -> Iterator[Store]:
    """Yield a copy of the store in a transaction, whose codebase no other thread sees change."""
    writer = copy.copy(store)
    writer.codebase = ""  # one lock for all such changes, so that two cannot deadlock
    with writer.transaction():
        yield writer


def _move(writer: Store, sources: Collection[str], target: str) -> list[Record]:
    """Move all that `sources` hold to `target`, and lead their names there. Vectors are dropped."""
    writer.lock(target)
    moved: list[Record] = []
    owners: list[Row] = []
    for source in sources:
        writer.lock(source)
        writer.execute("UPDATE aliases SET codebase = ? WHERE codebase = ?", target, source)
        writer.codebase = source
        moved += writer.of_every_user()
        owners += writer.execute(_OWNERS, source)
        writer.clear()

    writer.codebase = target
    records = writer.get([record.id for record in moved])
    for record in moved:
        records[record.id] = reconciled(records.get(record.id), record)
    writer.save(records.values())
    for owner, id in owners:  # saving made each private finding this user's
        writer.execute(_SET_OWNER, owner, target, id)
    return moved
