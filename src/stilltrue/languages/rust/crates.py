"""The tree of modules in each crate, which grows from its root file by `mod` declarations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial

from stilltrue.languages.imports import Project, folder_of, inside, joined, upwards
from stilltrue.languages.rust import scanner
from stilltrue.languages.rust.cargo import Cargo, CargoTarget

_MAX_DEPTH = 64  # inline modules below this depth share a folder, which keeps paths short


class Module:
    def __init__(self, crate: "Crate", parent: "Module | None", file: str, folder: str) -> None:
        self.crate = crate
        self.parent = parent
        self.file = file
        self.folder = folder
        """Where the files of its submodules are."""
        self.children: dict[str, list[Module]] = defaultdict(list)
        """A name has several where `cfg` chooses between them."""
        self.items: set[str] = set()
        self.uses: dict[str, list[list[str]]] = defaultdict(list)
        """The paths behind each name that a `use` brings in. Those of globs are under `*`."""


class Crate:
    def __init__(self, project: Project, root: str, target: CargoTarget | None) -> None:
        self._project = project
        self.target = target
        self.root = Module(self, None, root, folder_of(root))
        self.modules = {root: self.root}
        """The outermost module of each file."""
        self.macros: dict[str, list[Module]] = defaultdict(list)
        self.inline_modules: dict[str, list[Module]] = defaultdict(list)
        """Those of each file, in the order of its text."""
        self._unread = [self.root]
        while self._unread:
            self._read(self._unread.pop())

    def _read(self, outermost: Module) -> None:
        around = [outermost]
        for kind, specifier, *names in self._project.declarations(
            outermost.file, scanner.declarations
        ):
            module = around[-1]
            # `#[path]` starts from the file's own folder, except inside an inline module.
            base = folder_of(module.file) if module is outermost else module.folder
            if kind == "mod":
                self._add_files(module, specifier, [joined(base, name) for name in names])
            elif kind == "enter":
                folder = joined(base, names[0]) if names else inside(module.folder, specifier)
                inline = Module(
                    self, module, module.file, folder if len(around) < _MAX_DEPTH else base
                )
                module.children[specifier].append(inline)
                self.inline_modules[module.file].append(inline)
                around.append(inline)
            elif kind == "leave":
                around.pop()
            elif kind == "items":
                module.items.update(names)
            elif kind == "macro":
                self.macros[specifier].append(module)
            elif kind == "use":
                for name, path in paths_in(specifier, names):
                    module.uses[name.rpartition(" ")[2]].append(path)

    def _add_files(self, parent: Module, name: str, chosen: list[str]) -> None:
        folder = inside(parent.folder, name)
        files = self._project.files
        folders = {file: folder_of(file) for file in chosen if file in files}
        for file in folders or (f"{folder}.rs", f"{folder}/mod.rs"):
            if file in files:
                if file not in self.modules:
                    self.modules[file] = Module(self, parent, file, folders.get(file, folder))
                    self._unread.append(self.modules[file])
                parent.children[name].append(self.modules[file])


class Crates:
    """The crates of a project, each read when it is first needed."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.cargo = Cargo(project)
        self._crate = cache(partial(Crate, project))
        self._crates_by_file = cache(self._index_package)

    def of(self, target: CargoTarget) -> Crate:
        return self._crate(target.root, target)

    def holding(self, file: str) -> list[Crate]:
        """The crates that a file is compiled into. If there is none, it is a crate of its own."""
        package = self.cargo.package_of(file)
        if package is not None and (crates := self._crates_by_file(package).get(file)):
            return crates
        for other in self.cargo.folders:  # `path` may lead out of a package's folder
            if crates := self._crates_by_file(other).get(file):
                return crates
        for folder in upwards(folder_of(file)):  # a project that is built without Cargo
            roots = {inside(folder, "lib.rs"), inside(folder, "main.rs")} & self._project.files
            for root in sorted(roots):
                if file in (crate := self._crate(root, None)).modules:
                    return [crate]
        return [self._crate(file, None)]

    def _index_package(self, package: str) -> dict[str, list[Crate]]:
        crates = defaultdict(list)
        for crate in map(self.of, self.cargo.targets(package)):
            for file in crate.modules:
                crates[file].append(crate)
        return crates


def paths_in(prefix: str, names: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Each name of a `use` (`a`, `a as b` or `*`), with its path. That of a glob is its prefix."""
    segments = prefix.split("::") if prefix else []
    for name in names:
        yield name, segments if name == "*" else [*segments, name.partition(" ")[0]]
