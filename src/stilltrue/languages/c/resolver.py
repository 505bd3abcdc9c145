"""Which files a C or C++ file depends on: its headers, and the sources of what they declare."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from stilltrue import deadline
from stilltrue.languages.c import LANGUAGE
from stilltrue.languages.c.includes import DECLARED, SOURCE_ENDINGS, declarations, includes
from stilltrue.languages.c.testing import build_commands, is_of_another_project, is_test_code
from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command
from stilltrue.languages.imports import EdgeKind, Import, Link, Project
from stilltrue.languages.paths import Nearest, PathResolver

_FOLDERS = re.compile(
    r"include_directories\s*+\(([^)]*+)|\bincludes\s*+=\s*+\[([^\]]*+)"
    r"|(?<![\w-])(?:-I|-isystem|-iquote) ?(\S++)",
    re.IGNORECASE,
)
_VARIABLE = re.compile(r"\$\{\w++\}|\$\(\w++\)|\$<\w++:")
_MAX_NAMESAKES = 6
"""A hook parses no more sources than this to find one function's body."""


class CResolver(PathResolver):
    usual_folders = frozenset({"include", "inc", "src"})
    settings = re.compile(
        r"CMakeLists\.txt|(?:GNUm|[Mm])akefile(?:\.\w+)?|.+\.(?:mk|cmake)|meson\.build"
        r"|BUILD(?:\.bazel)?|compile_flags\.txt"
    )

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._facts = cache(self._facts_of)
        self._headers = cache(self._headers_of)
        self._closure = cache(self._closure_of)
        self._definers = cache(self._definers_of)

    def folders_named_in(self, text: str) -> Iterator[str]:
        for match in _FOLDERS.finditer(text):
            yield from re.findall(r"[\w./+-]++", _VARIABLE.sub("/", match[match.lastindex or 0]))

    def links(self, importer: str, imports: Sequence[Import], is_test: bool) -> Iterator[Link]:
        yield from ((file, "implicit", None) for file in self._own_sources.get(importer, ()))
        for entry in imports:
            written, _, _, flags = entry
            if flags & DECLARED:
                yield from ((file, "import", entry) for file in self._defining(importer, written))
                continue
            headers, kind = self._included(importer, written)
            for header in headers:
                yield header, kind, entry
                yield from ((file, kind, entry) for file in self._own_sources.get(header, ()))

    def module_files(self, importer: str, specifier: str) -> list[str]:
        """Return the included files that may declare a name, and the sources that define it."""
        if not self.project.likely_declaring:
            seen = self._closure(importer)
            declaring = [file for file in seen if specifier in self._facts(file)["declares"]]
            sources = (it for file in declaring for it in self._defining(file, specifier))
            return [*dict.fromkeys((*seen, *sources))]
        likely = {*self.project.likely_declaring("c", specifier)}
        declaring = sorted(file for file in likely if not file.endswith(SOURCE_ENDINGS))
        headers = [file for file in declaring if file in self._closure(importer)]
        others = [file for file in sorted(likely) if headers and file.endswith(SOURCE_ENDINGS)]
        own = [file for file in others if any(each in self._closure(file) for each in headers)]
        return headers + (own or others)[:_MAX_NAMESAKES]

    def is_test(self, path: str, imports: Sequence[Import], by_convention: bool) -> bool:
        return by_convention and not is_of_another_project(self.project, path)

    def test_commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        return build_commands(self.project, cases)

    def _included(self, importer: str, delimited: str) -> tuple[list[str], EdgeKind]:
        written, is_quoted = delimited[1:-1].replace("\\", "/"), delimited[0] == '"'
        if is_quoted and (found := self.beside(importer, written)):
            return found, "import"
        found, kind = self.searched(importer, written)
        return found, "import" if is_quoted else kind  # `<time.h>` is hardly `os/time.h`

    def _defining(self, importer: str, name: str) -> list[str]:
        """Return the sources that define a name and include the file, or else the nearest.

        A test's stand-in hides no real definition.
        """
        if name == "operator":  # all operators have this name, so being near says nothing
            return [file for file in self._defined.get(name, ()) if importer in self._closure(file)]
        found = []
        for sources in self._definers(name):
            own = [file for file in sources.to("") if importer in self._headers(file)]
            found += own or sources.to(importer)
        return found

    def _definers_of(self, name: str) -> list[Nearest[str]]:
        files = self._defined.get(name, ())
        return [Nearest((f, f) for f in files if is_test_code(f) == it) for it in (False, True)]

    def _closure_of(self, path: str) -> dict[str, None]:
        """Return a file and all that it includes, at any distance, nearest first."""
        seen, pending = {path: None}, [path]
        for file in pending:
            new = [header for header in self._headers(file) if header not in seen]
            seen.update(dict.fromkeys(new))
            pending += new
        return seen

    def _headers_of(self, path: str) -> list[str]:
        if self.project.likely_declaring:  # there is no time to parse it
            deadline.check()
            written = [each[0] for each in includes(self.project.read(path) or "")]
        else:
            written = [*self._facts(path)["includes"]]
        return [header for each in written for header in self._included(path, each)[0]]

    def _facts_of(self, path: str) -> defaultdict[str, dict[str, None]]:
        facts: defaultdict[str, dict[str, None]] = defaultdict(dict)
        is_code = path.rpartition(".")[2] in LANGUAGE.extensions
        for kind, text in self.project.declarations(path, declarations) if is_code else ():
            facts[kind][text] = None
        return facts

    @cached_property
    def _linked(self) -> list[str]:
        """The sources that others may be linked with, which a test with its own `main` is not."""
        sources = (file for file in self._files if file.endswith(SOURCE_ENDINGS))
        return [f for f in sources if not (is_test_code(f) and "main" in self._facts(f)["defines"])]

    @cached_property
    def _defined(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for file in self._linked:
            for name in self._facts(file)["defines"]:
                files[name].append(file)
        return files

    @cached_property
    def _own_sources(self) -> dict[str, list[str]]:
        """Each header's sources of the same name, which count even if macros hide their code."""
        files = defaultdict(list)
        for file in self._linked:
            for header in self._headers(file):
                if _stem(header) == _stem(file):
                    files[header].append(file)
        return files


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]
