"""The targets of SwiftPM's packages, and the commands that run their tests."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import MAX_LENGTH, Command, nearest_with
from stilltrue.languages.imports import Project, folder_of, inside, joined, upwards
from stilltrue.languages.swift.scanner import facts

_MANIFEST = "Package.swift"
_FOLDERS = ("Sources", "Source", "src", "srcs", "Tests", "Plugins")
_TARGET = re.compile(
    r'\.(?:target|testTarget|executableTarget|macro|plugin)\(\s*+name:\s*+"([^"]++)"'
)
_PATH = re.compile(r'\bpath:\s*+"([^"]*+)"')
_QUOTED = re.compile(r'"([^"\n]*+)"')
_BRACKET = re.compile(r"[()]")


class SwiftTarget(NamedTuple):
    """One module of a package."""

    module: str
    mentions: list[str]
    """The strings in its declaration, among which are the targets that it depends on."""
    is_program: bool
    """Whether it is built to be run, as a command, a macro or a plug-in is."""


class Targets:
    """Says which module a file is in. One in no target, as in an Xcode project, is in ""."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._of_folder = cache(self._find)
        self.needed_by = cache(self._needed_by)

    def module_of(self, path: str) -> str:
        return self._of_folder(folder_of(path))

    @cached_property
    def programs(self) -> dict[str, list[str]]:
        """The files of each module that is run, and so is used without its names."""
        files: dict[str, list[str]] = {t.module: [] for t in self._targets.values() if t.is_program}
        for file in sorted(self._project.files):
            if file.endswith(".swift") and self.module_of(file) in files:
                files[self.module_of(file)].append(file)
        return files

    def package_of(self, path: str) -> str | None:
        return nearest_with(self._project, folder_of(path), [_MANIFEST])

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        groups: dict[str | None, list[Case]] = {}
        for case in cases:
            groups.setdefault(self.package_of(case.path), []).append(case)
        for folder, own in groups.items():
            patterns = dict.fromkeys(map(self._pattern, own))
            wanted = rf"\b(?:{'|'.join(patterns)})\b"
            options = ("--filter", wanted) if all(patterns) and len(wanted) < MAX_LENGTH else ()
            # Xcode needs a scheme and a destination, which only the user knows.
            yield (
                Command("", ()) if folder is None else Command(folder, ("swift", "test", *options))
            )

    def _pattern(self, case: Case) -> str:
        """Return a regular expression for a case's name, or "" if none is sure to match."""
        found = facts(self._project.read(case.path) or "")
        names = [it.text for it in found if it.kind in ("declared", "extension", "error")]
        names = [name.rpartition(".")[2] for name in case.names[-1:] or names]
        return "|".join(dict.fromkeys(names)) if all(map(str.isidentifier, names)) else ""

    def _find(self, folder: str) -> str:
        return next((self._targets[f].module for f in upwards(folder) if f in self._targets), "")

    def _needed_by(self, module: str) -> list[str]:
        """Return the modules that one depends on, at any distance."""
        found = [module]
        for each in found:
            found += sorted(self._mentions.get(each, set()).difference(found))
        return found[1:]

    @cached_property
    def _mentions(self) -> dict[str, set[str]]:
        mentions: dict[str, set[str]] = {}
        for target in self._targets.values():
            mentions.setdefault(target.module, set()).update(map(_module_name, target.mentions))
        return mentions

    @cached_property
    def _targets(self) -> dict[str, SwiftTarget]:
        """The targets, by each folder that may hold them."""
        targets: dict[str, SwiftTarget] = {}
        for file in sorted(f for f in self._project.files if f"/{f}".endswith(f"/{_MANIFEST}")):
            package, text = folder_of(file), self._project.read(file) or ""
            end = 0
            for match in _TARGET.finditer(text):
                if match.start() < end:  # it is another target's dependency
                    continue
                end = _end_of_call(text, match.end())
                arguments = text[match.end() : end]
                is_program = not match[0].startswith((".target", ".testTarget"))
                target = SwiftTarget(_module_name(match[1]), _QUOTED.findall(arguments), is_program)
                paths = _PATH.findall(arguments) or [inside(it, match[1]) for it in _FOLDERS]
                for folder in (joined(package, path) for path in paths):
                    # Targets that share a folder divide its files by lists that are not read.
                    is_shared = targets.get(folder, target).module != target.module
                    targets[folder] = target._replace(module="") if is_shared else target
        return targets


def _end_of_call(text: str, start: int) -> int:
    depth = 1
    for bracket in _BRACKET.finditer(text, start):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return bracket.end()
    return len(text)


def _module_name(target: str) -> str:
    return re.sub(r"\W", "_", target)
