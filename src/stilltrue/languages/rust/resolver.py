"""Which files a Rust file depends on."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command
from stilltrue.languages.imports import (
    MENTIONED,
    BaseResolver,
    Import,
    Link,
    Project,
    folder_of,
    joined,
)
from stilltrue.languages.rust.crates import Crate, Crates, Module, paths_in
from stilltrue.languages.rust.paths import Paths
from stilltrue.languages.rust.running import CargoRunner
from stilltrue.languages.rust.scanner import CALLS_MACRO, ENTER, LEAVE, MODULE, PATH


class RustResolver(BaseResolver):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._crates = Crates(project)
        self._paths = Paths(self._crates)
        self._runner = CargoRunner(project, self._crates)

    def module_files(self, importer: str, specifier: str) -> list[str]:
        module = self._crates.holding(importer)[0].modules[importer]
        _, places = self._paths.follow(module, specifier.removeprefix("::").split("::"))
        return sorted({place.module.file for place in places if not place.item})

    def links(self, importer: str, imports: Sequence[Import], is_test: bool) -> Iterator[Link]:
        links: dict[Link, None] = {}
        for crate in self._crates.holding(importer):
            links.update(dict.fromkeys(self._written(crate, importer, imports)))
            for file in self._built_with(crate, importer, is_test):
                links[file, "implicit", None] = None
        return iter(links)

    def is_left_out(self, test: str) -> bool:
        return self._runner.is_left_out(test)

    def test_commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        return self._runner.commands(cases)

    def runner_arguments(self, cases: Sequence[Case], spell: Callable[[str], str]) -> list[str]:
        return self._runner.lines(cases, spell)

    def single_command(self, cases: Sequence[Case], spell: Callable[[str], str]) -> list[str]:
        return self._runner.single_command(cases, spell)

    def _written(self, crate: Crate, importer: str, imports: Sequence[Import]) -> Iterator[Link]:
        """The links that the file's own text makes."""
        named: set[tuple[str, str]] = set()
        for module, entry in _with_modules(crate, importer, imports):
            specifier, _, line, flags = entry
            if flags & MENTIONED:
                if (file := self._included(importer, specifier)) in self.project.files:
                    yield file, "import" if file.endswith(".rs") else "string", entry
                continue
            names_by_file: dict[str, list[str]] = defaultdict(list)
            for file, name in self._uses(module, entry):
                key = file, name.partition(" ")[0]
                if key not in named or flags & MODULE:
                    named.add(key)
                    names_by_file[file].append(name)
            for file, names in names_by_file.items():
                yield file, "import", (specifier, tuple(filter(None, names)), line, 0)

    def _uses(self, module: Module, entry: Import) -> Iterator[tuple[str, str]]:
        """Each file that an entry leads to, with the name it takes there ("" for a module)."""
        specifier, names, _, flags = entry
        if flags & MODULE:
            yield from ((child.file, "") for child in module.children.get(specifier, ()))
        elif flags & CALLS_MACRO:
            yield from ((home.file, specifier) for home in self._paths.macros(module, specifier))
        elif flags & PATH:
            yield from self._reached(module, specifier.split("::"))
        elif not flags:
            for name, path in paths_in(specifier, names):
                for file, item in self._reached(module, path):
                    yield file, item or ("*" if name == "*" else "")

    def _reached(self, module: Module, path: list[str]) -> Iterator[tuple[str, str]]:
        named, places = self._paths.follow(module, path)
        for place in places:
            yield place.module.file, place.item
            yield from ((outer.file, place.item) for outer in named)

    def _included(self, importer: str, path: str) -> str:
        if path.startswith("/"):
            return joined(self._crates.cargo.package_of(importer) or "", path.lstrip("/"))
        return joined(folder_of(importer), path)

    def _built_with(self, crate: Crate, importer: str, is_test: bool) -> Iterator[str]:
        """What Cargo compiles for this file, whether or not the file names it.

        A crate is compiled whole, and an `impl` anywhere in it applies everywhere. So each module
        needs its parent, which leads to the root and from there to all the others.
        """
        parent, target, cargo = crate.modules[importer].parent, crate.target, self._crates.cargo
        if parent:
            yield parent.file
        if target is None:
            return
        sections = {"dev-dependencies"} if is_test else set()
        if not parent and target.kind == "build":
            sections.add("build-dependencies")
        elif not parent:
            sections.add("dependencies")
            # Cargo builds a package's programs for its integration tests to run.
            kinds = ("build", "lib", "bin") if target.kind == "test" else ("build", "lib")
            yield from (own.root for own in cargo.targets(target.package) if own.kind in kinds)
        for dependency in cargo.dependencies(target.package):
            if dependency.section in sections:
                yield dependency.library.root


def _with_modules(
    crate: Crate, file: str, imports: Sequence[Import]
) -> Iterator[tuple[Module, Import]]:
    """Each entry of a file's scan, with the module that it is in."""
    around, inline = [crate.modules[file]], iter(crate.inline_modules[file])
    for entry in imports:
        _, _, _, flags = entry
        if flags & ENTER:
            around.append(next(inline, around[-1]))
        elif flags & LEAVE:
            around.pop()
        else:
            yield around[-1], entry
