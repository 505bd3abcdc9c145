"""The files of Ruby's constants, which Rails and Zeitwerk load by name and others load earlier."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from stilltrue.languages.imports import Declaration, Import, Link, Project
from stilltrue.languages.namespaces import MAX_SEGMENTS, NamespaceResolver, qualified
from stilltrue.languages.paths import Nearest
from stilltrue.languages.ruby import LANGUAGE, import_support
from stilltrue.languages.ruby.testing import is_test_code

_MAX_REOPENINGS = 6
"""A hook parses no more files than this for one constant."""


class Constants(NamespaceResolver):
    """Any file may reopen a class or module. Its home is the one that is named after it."""

    family = "ruby"
    endings = tuple(f".{extension}" for extension in LANGUAGE.extensions)

    def __init__(self, project: Project) -> None:
        super().__init__(project, import_support())
        self._facts = cache(self._facts_of)
        self._nesting = cache(self._nesting_of)
        self._parts = cache(self._parts_of)

    def declarations(self, file: str) -> Sequence[Declaration]:
        facts = self._facts(file)
        names = (name.rpartition(".") for name in (*facts["type"], *facts["constant"]))
        return [(namespace, name) for namespace, _, name in names]

    def module_files(self, importer: str, specifier: str) -> list[str]:
        """Return the files that declare or reopen a constant, its home first."""
        if not specifier[:1].isupper():
            return []
        resolver = self
        if likely := self.project.likely_declaring:
            files = [*likely("ruby", specifier)]
            homes = [file for file in files if _is_named_after(file, specifier)]
            resolver = self.narrowed(frozenset(homes if files[_MAX_REOPENINGS:] else files))
        homes_of = resolver.homes(specifier)
        for namespace in self._nesting(importer):
            files = homes_of.get(namespace, [])
            if files := [f for f in files if is_test_code(importer) or not is_test_code(f)]:
                return sorted(files, key=lambda file: not _is_named_after(file, specifier))
        return []

    def links_of(self, importer: str, entry: Import) -> Iterator[Link]:
        """Yield the home of a constant, and as implicit the other files that it may need."""
        written, _, line, _ = entry
        segments = written.removeprefix("::").split("::", MAX_SEGMENTS)
        roots = [""] if written.startswith("::") else self._nesting(importer)
        is_found, is_in_tests = False, is_test_code(importer)
        for depth, name in reversed([*enumerate(segments)]):
            homes, qualifier = self.homes(name), ".".join(segments[:depth])
            for namespace in (qualified(root, qualifier) for root in roots) if homes else ():
                if namespace not in homes:
                    continue
                is_own = qualified(namespace, name) in self._facts(importer)["type"]
                own, others = (it.to(importer) for it in self._parts(namespace, name, is_in_tests))
                if not is_found and not is_own:
                    yield from ((file, "import", (written, (name,), line, 0)) for file in own)
                yield from ((file, "implicit", None) for file in (*own, *others))
                is_found = True

    def _parts_of(self, namespace: str, name: str, with_tests: bool) -> list[Nearest[str]]:
        """Return a constant's homes, and the files that reopen it to add more than a type."""
        files = [f for f in self.homes(name)[namespace] if with_tests or not is_test_code(f)]
        files = [file for file in files if not file.endswith(("_spec.rb", "_test.rb"))]
        adding = [f for f in files if qualified(namespace, name) not in self._facts(f)["holds"]]
        own = [file for file in files if _is_named_after(file, name)] or adding
        return [Nearest((file, file) for file in each) for each in (own, adding)]

    def _nesting_of(self, file: str) -> list[str]:
        """Return the namespaces in which a file's constants are looked up, innermost first."""
        facts = self._facts(file)
        own = sorted(facts["type"], key=lambda name: -name.count("."))
        holders = [name for name in own if name in facts["holds"]]
        bases = (qualified(root, base) for base in facts["inherits"] for root in (*holders, ""))
        return [*dict.fromkeys((*own, *bases, ""))]

    def _facts_of(self, file: str) -> dict[str, dict[str, None]]:
        facts: dict[str, dict[str, None]] = defaultdict(dict)
        for kind, name in super().declarations(file):
            facts[kind][name] = None
        return facts


def _is_named_after(file: str, constant: str) -> bool:
    stem = file.rpartition("/")[2].removesuffix(".rb")
    return stem.replace("_", "").lower() == constant.replace("_", "").lower()
