"""Follows a Rust path through modules, re-exports and crates, to where it is defined."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from stilltrue.languages.rust.cargo import CargoTarget
from stilltrue.languages.rust.crates import Crate, Crates, Module

_MAX_REEXPORTS = 40  # in a row


class ModuleItem(NamedTuple):
    """A module, or an item in it."""

    module: Module
    item: str = ""


class Destination(NamedTuple):
    named: list[Module]
    """The last modules that the path spells out. They may only re-export what it means."""
    places: list[ModuleItem]


class _PathLookup(NamedTuple):
    answers: dict[tuple[Module, str], list[ModuleItem]]
    """Empty while a name is being looked up, which ends a circle of re-exports."""
    through_globs: bool = True
    depth: int = 0


class Paths:
    def __init__(self, crates: Crates) -> None:
        self._crates = crates
        self._libraries = cache(self._find_libraries)
        self._globbed = cache(self._find_globbed)
        self._visible = cache(self._find_visible)

    def follow(self, module: Module, path: Sequence[str]) -> Destination:
        """What `path` means inside `module`. Both lists are empty if it is not in the project."""
        return self._follow(module, path, _PathLookup({}))

    def macros(self, module: Module, name: str) -> list[Module]:
        """Where a macro that is called by its bare name is defined."""
        if name in module.uses:
            return [place.module for place in self.follow(module, [name]).places if place.item]
        if own := module.crate.macros.get(name):
            return own
        crates = map(self._crates.of, self._libraries(module.crate).values())
        return [found for crate in crates for found in crate.macros.get(name, ())]

    def _follow(self, module: Module, path: Sequence[str], search: _PathLookup) -> Destination:
        if not path or search.depth > _MAX_REEXPORTS:
            return Destination([], [])
        places = self._start(module, path[0], search)
        named: list[Module] = []
        for name in path[1:]:
            modules = [place.module for place in places if not place.item]
            if not modules:  # the rest is a variant or an associated item
                break
            places, named = [], []
            for outer in modules:
                # A macro may have made the item, so one that is not found is taken to be there.
                places += self._member(outer, name, search) or [ModuleItem(outer, name)]
                if name != "super" and name not in outer.children:
                    named.append(outer)
            places = list(dict.fromkeys(places))
        return Destination(named, places)

    def _start(self, module: Module, name: str, search: _PathLookup) -> list[ModuleItem]:
        root = module.crate.root
        if name in ("crate", "self"):
            return [ModuleItem(root if name == "crate" else module)]
        if places := self._member(module, name, search):
            return places
        if library := self._libraries(module.crate).get(name):
            return [ModuleItem(self._crates.of(library).root)]
        if self._starts_at_root(module, name):
            return self._member(root, name, search)
        return []

    def _starts_at_root(self, module: Module, name: str) -> bool:
        """Whether `name` is an `extern crate a as name`, or a path in the 2015 edition."""
        crate = module.crate
        if name in module.uses and [name] not in module.uses[name]:
            return False
        if any(len(path) == 1 for path in crate.root.uses.get(name, ())):
            return True
        return bool(crate.target and self._crates.cargo.is_2015(crate.target.package))

    def _member(self, module: Module, name: str, search: _PathLookup) -> list[ModuleItem]:
        if name == "super":
            return [ModuleItem(module.parent)] if module.parent else []
        if (module, name) not in search.answers:
            search.answers[module, name] = []
            places = self._own_member(module, name, search)
            if not places and name not in module.uses and search.through_globs:
                for source in self._visible(module):
                    if name in source.items or name in source.children or name in source.uses:
                        places += self._member(source, name, search)
            if not places and module is module.crate.root:  # `#[macro_export]`
                places = [ModuleItem(home, name) for home in module.crate.macros.get(name, ())]
            search.answers[module, name] = list(dict.fromkeys(places))
        return search.answers[module, name]

    def _own_member(self, module: Module, name: str, search: _PathLookup) -> list[ModuleItem]:
        places = [ModuleItem(child) for child in module.children.get(name, ())]
        if name in module.items:
            places.append(ModuleItem(module, name))
        deeper = search._replace(depth=search.depth + 1)
        for path in module.uses.get(name, ()):
            if path == [name] and name in module.crate.macros:
                places += (ModuleItem(home, name) for home in module.crate.macros[name])
            else:
                places += self._follow(module, path, deeper).places
        return places

    def _find_globbed(self, module: Module) -> list[Module]:
        found = (
            self._follow(module, path, _PathLookup({}, through_globs=False))
            for path in module.uses.get("*", ())
        )
        return [place.module for _, places in found for place in places if not place.item]

    def _find_visible(self, module: Module) -> list[Module]:
        """The modules whose names `module` takes by globs, and by the globs of those."""
        seen, sources = {module}, [module]
        for current in sources:
            for source in self._globbed(current):
                if source not in seen:
                    seen.add(source)
                    sources.append(source)
        return sources[1:]

    def _find_libraries(self, crate: Crate) -> dict[str, CargoTarget]:
        """The project's other crates that this one can name."""
        cargo = self._crates.cargo
        package = crate.target.package if crate.target else cargo.package_of(crate.root.file)
        if package is None:
            return {}
        libraries = {found.name: found.library for found in cargo.dependencies(package)}
        if (own := cargo.library(package)) and own != crate.target:
            libraries[own.name] = own
        return libraries
