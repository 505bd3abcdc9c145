"""What the graph does with each part of a language's spec, shown on made-up languages."""

import pytest

from stilltrue import ImportGraph
from stilltrue.checkout import Checkout, files
from stilltrue.languages import registry
from stilltrue.languages.imports import BaseResolver, ImportSupport


class NameResolver(BaseResolver):
    """`use x` means whichever file says `declare x`."""

    def module_files(self, importer, specifier):
        sources = registry.source_files(sorted(self.project.files))
        return [
            file for file in sources if (specifier,) in self.project.declarations(file, declared)
        ]

    def links(self, importer, imports, is_test):
        for statement in imports:
            for file in self.module_files(importer, statement[0]):
                yield file, "import", statement

    def is_test(self, path, imports, by_convention):
        is_configured = "tests.txt" in self.project.files
        return path in self.project.read("tests.txt").split() if is_configured else by_convention

    def runner_arguments(self, cases, spell):
        return [f"--project={self.project.read('name.txt')}", *(spell(c.path) for c in cases)]


def after(word, source):
    return [line.split()[1] for line in source.splitlines() if line.startswith(word)]


def declared(path, source):
    return [(name,) for name in after("declare", source)]


def import_support():
    return ImportSupport(
        scan=lambda path, source: [(name, (), 1, 0) for name in after("use", source)],
        resolver=NameResolver,
        is_test=lambda path, source: path.startswith("test"),
        declarations=declared,
    )


@pytest.fixture(autouse=True)
def made_up_languages(monkeypatch):
    base = registry.language_of("a.py")._replace(family="made-up")
    for name, support in {"one": import_support, "two": import_support, "bare": None}.items():
        spec = base._replace(name=name, extensions=(name,), import_support=support)
        monkeypatch.setitem(registry._BY_EXTENSION, name, spec)
    monkeypatch.setattr(registry, "_SCANNED_ENDINGS", (".one", ".two", ".py"))
    monkeypatch.setattr(files, "_TIMESTAMP_STEP_NS", -(10**18))  # trust stamps at once


SOURCES = {"a.one": "declare cart", "b.one": "", "test.two": "use cart", "name.txt": "shop"}


def test_a_family_shares_its_declarations_and_its_runner():
    graph = ImportGraph().build_from_files(SOURCES)
    assert graph.importers("a.one") == ["test.two"]
    assert graph.runner_arguments("test.two") == ["--project=shop", "test.two"]


def test_a_declaration_that_moves_is_followed_without_reading_other_files(repo, monkeypatch):
    repo.write(SOURCES)
    assert ImportGraph.from_directory(repo.root).dependencies("test.two") == ["a.one"]
    repo.write({"a.one": "", "b.one": "declare cart"})
    read, read_each = [], Checkout.read_each
    monkeypatch.setattr(Checkout, "read_bytes", lambda self, path: pytest.fail(f"read {path}"))
    monkeypatch.setattr(
        Checkout,
        "read_each",
        lambda self, paths, *rest: read.extend(paths) or read_each(self, paths, *rest),
    )
    graph = ImportGraph.from_directory(repo.root)
    assert [edge.imported for edge in graph.edges("test.two")] == ["b.one"]
    assert graph.dependencies("test.two") == ["b.one"]
    assert sorted(read) == ["a.one", "b.one"]


def test_configuration_says_what_is_a_test_and_the_cache_follows_it(repo):
    repo.write(SOURCES | {"b.one": "use cart", "tests.txt": "b.one"})
    assert ImportGraph.from_directory(repo.root).affected_tests("a.one") == ["b.one"]
    repo.write({"tests.txt": "test.two"})
    assert ImportGraph.from_directory(repo.root).affected_tests("a.one") == ["test.two"]


def test_deleting_a_file_that_was_found_by_its_declarations_selects_every_test(repo):
    repo.write(SOURCES)
    repo.commit()
    (repo.root / "a.one").unlink()
    selected = ImportGraph.from_directory(repo.root).select_tests()
    assert (selected.tests, selected.unjudged) == (["test.two"], ["a.one"])


@pytest.mark.parametrize("extension", [".bare", ".scala"])
def test_a_language_without_import_support_is_named(extension):
    path = f"lib/cart{extension}"
    graph = ImportGraph().build_from_files({path: "", "test_a.py": ""})
    assert f"does not read the imports of {extension} files" in graph.format_impact(path)
    assert graph.select_tests("lib") == ([path], ["test_a.py"], [path], [], [extension], [], [])
