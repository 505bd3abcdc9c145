"""Finds the files that a specifier means once bundlers and test runners have had their say."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from stilltrue.languages.imports import Project, folder_of, inside, joined
from stilltrue.languages.typescript.flags import ADDRESS, GLOB, PATH, PREFIX, STYLE
from stilltrue.languages.typescript.globs import SortedFiles, fixed_folder
from stilltrue.languages.typescript.locator import RELATIVE, Locator, SpecifierTargets, first
from stilltrue.languages.typescript.manifests import substitute
from stilltrue.languages.typescript.testing import is_source

if TYPE_CHECKING:
    from stilltrue.languages.typescript.aliases import Aliases
    from stilltrue.languages.typescript.configurations import Configurations

# Aliases that frameworks set up themselves. No package can have such a name.
_CONVENTIONS = {
    **{alias: ["src/*", "*", "app/*"] for alias in ("@/*", "~/*")},
    **dict.fromkeys(("@@/*", "~~/*"), "*"),
    "$lib": "src/lib",
    "$lib/*": "src/lib/*",
    "/*": ["*", "public/*"],
}
# A bundler's prefix and options, as in `url:./a.png` and `./a.svg?raw`.
_DECORATION = re.compile(r"^(?!node:)[a-z-]++:(?=[.~@])|\?.*|(?<=\w)#[^/]*+$")
_IS_DECORATED = re.compile(r"[!?#:]")
_PLAIN_NAME = re.compile(r"(?:node:|[\w@#$~])[\w@./-]*+")
_REMOTE = re.compile(r"[a-z]++:|//|#")
_STYLE_EXTENSIONS = ("", ".scss", ".sass", ".css", ".less", ".styl", ".pcss")
_HOW_TO_READ = GLOB | PREFIX | ADDRESS | STYLE | PATH


class Specifiers:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.locator = Locator(project)
        self.listing = SortedFiles(project.files)
        self._meaning = cache(self._find)
        self._alike = cache(self._find_alike)
        self._first_folders: dict[tuple[object, ...], str] = {}
        self.module = cache(self._find_module)

    @cached_property
    def configurations(self) -> "Configurations":
        from stilltrue.languages.typescript.configurations import Configurations

        return Configurations(self._project, self.locator)

    @cached_property
    def _aliases(self) -> "Aliases":
        from stilltrue.languages.typescript.aliases import Aliases

        return Aliases(self.configurations)

    def meaning(self, folder: str, specifier: str, flags: int) -> SpecifierTargets:
        flags &= _HOW_TO_READ
        if not flags and _PLAIN_NAME.fullmatch(specifier):
            folder = self._alike(folder)
        return self._meaning(folder, specifier, flags)

    def _find_alike(self, folder: str) -> str:
        """Return the first folder seen in which a package's name means what it does in this one."""
        configs = self.locator.configs
        rules = (*configs.nearest(folder), *configs.outer(folder), *self._aliases.around(folder))
        key = self.locator.packages.owner(folder), *map(id, rules)
        return self._first_folders.setdefault(key, folder)

    def _find_module(self, folder: str, specifier: str) -> str | None:
        """Return the one file of a module, reading no tool's settings unless it must."""
        found = self.locator.find(folder, specifier).named
        if not found and specifier.startswith("node:"):
            return None
        return first(found or self._module(folder, specifier).named)

    def _find(self, folder: str, specifier: str, flags: int) -> SpecifierTargets:
        if flags & PREFIX:
            return SpecifierTargets(self._starting_with(folder, specifier))
        if flags & GLOB or ("*" in specifier and "?" not in specifier and "!" not in specifier):
            return SpecifierTargets(self._matching(folder, specifier))
        if not flags:
            return self._module(folder, specifier)
        if flags & PATH:
            return self._path(folder, specifier)
        if _REMOTE.match(specifier):
            return SpecifierTargets()
        specifier = _DECORATION.sub("", specifier)
        file = self._style(folder, specifier) if flags & STYLE else None
        file = file or self.locator.as_file(joined(folder, specifier.lstrip("/")))
        return SpecifierTargets((file,)) if file else self._module(folder, specifier)

    def _module(self, folder: str, written: str) -> SpecifierTargets:
        specifier, others = written, []
        if _IS_DECORATED.search(written):
            *loaders, specifier = (_DECORATION.sub("", part) for part in written.split("!"))
            others = [file for each in loaders for file in self.locator.find(folder, each).named]
        named, stand_ins = self.locator.find(folder, specifier)
        is_relative = RELATIVE.match(specifier)
        for alias in (self._aliases.for_relative if is_relative else self._aliases.around)(folder):
            if (target := alias.applied(specifier)) is not None:
                places = alias.configuration.places(target)
                file = first(map(self.locator.at, places))
                files = (file,) if file else self.locator.find(folder, target).named
                if named or is_relative or alias.is_stub:
                    others += files
                else:
                    named = files
        if not named and not is_relative:
            usual = first(map(self.locator.at, self._usual_places(folder, specifier)))
            named = (usual,) if usual else ()
        return SpecifierTargets(
            named, (*stand_ins, *(file for file in others if file not in named))
        )

    def _usual_places(self, folder: str, specifier: str) -> list[str]:
        if not specifier.startswith(("@", "~", "$", "/")):
            return []
        home = self.locator.packages.owner(folder)
        return [joined(home, place) for place in substitute(_CONVENTIONS, specifier)]

    def _places(self, folder: str, specifier: str) -> Iterator[str]:
        """Yield where a specifier may lead, whether or not there is a file."""
        if RELATIVE.match(specifier):
            yield joined(folder, specifier)
            return
        configs = self.locator.configs
        for config in (*configs.nearest(folder), *configs.outer(folder)):
            yield from config.places(specifier)
        for alias in self._aliases.around(folder):
            if not alias.is_stub and (target := alias.applied(specifier)) is not None:
                yield from alias.configuration.places(target)
        packages = self.locator.packages
        yield from packages.imported(packages.owner(folder), specifier)
        if package := packages.find(folder, specifier):
            yield from packages.entries(*package)
        yield from self._usual_places(folder, specifier)
        if specifier.startswith("/"):  # from the bundler's root, which its settings may move
            for configuration in self.configurations.around(folder):
                yield from (joined(root, specifier[1:]) for root in configuration.roots)

    def _starting_with(self, folder: str, start: str) -> tuple[str, ...]:
        prefixes = [place.partition("*")[0] for place in self._places(folder, f"{start}*")]
        files = (file for prefix in prefixes for file in self.listing.starting_with(prefix))
        # From the top folder, that would be all of the project's data too.
        return _distinct(filter(is_source, files) if "" in prefixes else files)

    def _matching(self, folder: str, glob: str) -> tuple[str, ...]:
        start = fixed_folder(glob)
        if start == glob:
            return self._module(folder, glob).named
        rest = glob[len(start) :].lstrip("/")
        if glob.startswith("**"):
            places: Iterable[str] = [self.locator.packages.owner(folder)]
        else:
            places = (p.partition("*")[0].rstrip("/") for p in self._places(folder, f"{start}/*"))
        return _distinct(file for place in places for file in self.listing.matching(place, rest))

    def _path(self, folder: str, path: str) -> SpecifierTargets:
        """Return the scripts and pages that a path may be. Other data stays unjudged."""
        home = self.locator.packages.owner(folder)
        places = dict.fromkeys(joined(base, path.lstrip("/")) for base in (folder, home, ""))
        files = [self.locator.as_file(place) for place in places]
        if not any(files) and "/" in path and "." in path.rpartition("/")[2]:  # not built yet
            files = [self.locator.source_of(home, place) for place in places if place]
        return SpecifierTargets(_distinct(filter(None, files)))

    def _style(self, folder: str, specifier: str) -> str | None:
        """Follow Sass's rules, which cover those of CSS and Less."""
        as_module = specifier if specifier.startswith("~/") else specifier.removeprefix("~")
        for place in (joined(folder, specifier), *self._places(folder, as_module)):
            if file := first(filter(self._project.files.__contains__, _style_names(place))):
                return file
        if specifier.startswith((".", "/")):
            return None
        # Load paths are set where they cannot be read, but tend to be near.
        home = self.locator.packages.owner(folder)
        tops = (
            inside(home, top) for top in ("", "src", "styles", "src/styles", "scss", "src/scss")
        )
        names = (name for top in tops for name in _style_names(joined(top, as_module)))
        return first(filter(self._project.files.__contains__, names))


def _style_names(place: str) -> Iterator[str]:
    partial = inside(folder_of(place), "_" + place.rpartition("/")[2])
    for stem in (place, partial, f"{place}/_index", f"{place}/index"):
        yield from (stem + extension for extension in _STYLE_EXTENSIONS)


def _distinct(files: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(files))
