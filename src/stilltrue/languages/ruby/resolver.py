"""Which files a Ruby file depends on: those that it loads, and those whose constants it names."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command
from stilltrue.languages.imports import (
    MENTIONED,
    EdgeKind,
    Import,
    Link,
    Project,
    folder_of,
    inside,
    upwards,
)
from stilltrue.languages.paths import PathResolver
from stilltrue.languages.ruby.constants import Constants
from stilltrue.languages.ruby.requires import CONSTANT, RELATIVE
from stilltrue.languages.ruby.testing import needs_a_browser, ruby_commands

_FOLDERS = re.compile(r"(?<![\w-])-I ?([\w./:-]++)|(?:\.libs|require_paths?|LOAD_PATH)\b(.*+)")
_PRELOADED = re.compile(r"""(?<![\w-])(?:--require[ =]++|-r ?)["']?([\w./-]++)""")


class RubyResolver(PathResolver):
    usual_folders = frozenset({"lib", "spec", "test"})
    settings = re.compile(r"\.rspec|Rakefile|.+\.gemspec")

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._constants = Constants(project)
        self._preloaded = cache(self._preloaded_in)

    def folders_named_in(self, text: str) -> Iterator[str]:
        for option, statement in _FOLDERS.findall(text):
            yield from re.findall(r"[\w./-]++", option or statement)

    def module_files(self, importer: str, specifier: str) -> list[str]:
        """Return the files that declare or reopen a constant."""
        return self._constants.module_files(importer, specifier)

    def links(self, importer: str, imports: Sequence[Import], is_test: bool) -> Iterator[Link]:
        for entry in imports:
            written, _, _, flags = entry
            if flags & CONSTANT:
                yield from self._constants.links_of(importer, entry)
            else:
                files, kind = self._loaded(importer, written, bool(flags & RELATIVE))
                yield from ((f, "string" if flags & MENTIONED else kind, entry) for f in files)
        for folder in upwards(folder_of(importer)) if is_test else ():
            yield from ((file, "implicit", None) for file in self._preloaded(folder))
        yield from ((file, "implicit", None) for file in self._booted(importer, imports))

    def is_left_out(self, test: str) -> bool:
        return needs_a_browser(self.project, test)

    def test_commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        return ruby_commands(self.project, cases)

    def _loaded(self, importer: str, written: str, is_relative: bool) -> tuple[list[str], EdgeKind]:
        path = written if written.endswith((".rb", ".rake")) else f"{written}.rb"
        if "*" in path or "{" in path:
            return self.matching(importer, path, is_relative=is_relative), "string"
        if is_relative and (found := self.beside(importer, path)):
            return found, "import"
        files, kind = self.searched(importer, path)
        return files, "implicit" if is_relative else kind

    def _preloaded_in(self, folder: str) -> list[str]:
        """Return the helpers that a folder's `.rspec` or Rakefile loads before its tests."""
        return [
            file
            for settings in (inside(folder, ".rspec"), inside(folder, "Rakefile"))
            if settings in self.project.files
            for written in _PRELOADED.findall(self.project.read(settings) or "")
            for file in self._loaded(settings, written, is_relative=False)[0]
        ]

    def _booted(self, importer: str, imports: Sequence[Import]) -> list[str]:
        """Return what a Rails application finds by routes, associations and other convention."""
        if not any(name.endswith(("Rails::Application", "Rails::Engine")) for name, *_ in imports):
            return []
        homes = [f for f in upwards(folder_of(importer)) if self.under(inside(f, "app"))]
        folders = (inside(home, name) for home in homes[:1] for name in ("app", "config", "lib"))
        return [file for folder in folders for file in self.under(folder) if file.endswith(".rb")]
