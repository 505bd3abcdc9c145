"""A file of settings that cannot be parsed is named, and widens the list of tests."""

import pytest

from stilltrue import ImportGraph
from tests.import_graph.building import graph_of

# Each has a changed file first, then a test that uses it, then one that does not.
JS = {"a.js": "", "a.test.js": "import './a'; import 'x'", "b.test.js": ""}
PYTHON = {"a.py": "", "test_a.py": "import a", "test_b.py": ""}
PHP = {
    "A.php": "<?php class A {}",
    "ATest.php": "<?php class ATest extends TestCase { function testA(A $a) {} }",
    "BTest.php": "<?php class BTest extends TestCase { function testB() {} }",
}
CSHARP = {
    "A.cs": "class A {}",
    "ATest.cs": "class ATest { [Fact] void T(A a) {} }",
    "BTest.cs": "class BTest { [Fact] void T() {} }",
}
JAVA = {
    "src/main/java/A.java": "class A {}",
    "src/test/java/ATest.java": "class ATest { @Test void t(A a) {} }",
    "src/test/java/BTest.java": "class BTest { @Test void t() {} }",
}
GO = {"a/a.go": "package a", "a/a_test.go": 'package a\nimport "fmt"', "b/b_test.go": "package b"}
TEST_A = "#[test]\nfn a() {}"
RUST = {"a/src/lib.rs": "", "a/tests/a.rs": TEST_A, "b/src/lib.rs": TEST_A}
RUST |= {"b/Cargo.toml": '[package]\nname = "b"'}


@pytest.mark.parametrize(
    ("sources", "file", "valid", "broken", "reason"),
    [
        (JS, "jest.config.json", "{}", '{"setupFiles": ["./a.js"', "not valid JSON"),
        (JS, "config/jest.config.json", "{}", "<<<<<<< HEAD\n{}", "not valid JSON"),
        (JS, "babel.config.json", "{plugins: []}", "{plugins: [}", "not valid JSON"),
        (JS, "jest.config.js", "module.exports = {}", "module.exports = {a: [", "a syntax error"),
        (JS, ".mocharc.yml", "bail: true", "require: [a.js", "not valid YAML"),
        (JS, "bunfig.toml", "[test]", "[test", "not valid TOML"),
        (JS, "package.json", "{}", '{"jest": ', "not valid JSON"),
        (JS, "package.json", "{}", "[]", "not a JSON object"),
        (JS | {"tsconfig.json": '{"extends": "./b.json"}'}, "b.json", "", "{", "not valid JSON"),
        (PYTHON, "pyproject.toml", "[project]", "[project", "not valid TOML"),
        (PYTHON, "pytest.ini", "[pytest]", "<<<<<<<\n[pytest]", "not valid INI"),
        (PHP, "composer.json", "{}", '{"autoload": ', "not valid JSON"),
        (PHP, "phpunit.xml", "<phpunit/>", "<phpunit", "not valid XML"),
        (CSHARP, "A.csproj", "<Project/>", "<Project><ItemGroup>", "not valid XML"),
        (JAVA, "pom.xml", "<project>&oslash;</project>", "<project>", "not valid XML"),
        (GO, "go.mod", "// only a boundary", "modle shop", "no module line"),
        (RUST, "a/Cargo.toml", '[package]\nname = "a"', "[package", "not valid TOML"),
    ],
)
def test_broken_settings_are_named_and_widen_the_list(sources, file, valid, broken, reason):
    changed, own, other, *_ = sources
    graph = graph_of(sources | {file: valid})
    assert (graph.stats()["skipped_files"], graph.select_tests(changed).tests) == ({}, [own])
    graph = graph_of(sources | {file: broken})
    assert sorted(graph.select_tests(changed).tests) == [own, other]
    assert f"{file} ({reason}) could not be read" in graph.format_impact(changed)


def test_a_package_that_has_lost_its_name_is_tested_by_its_users():
    sources = {"lib/package.json": '{"name": "lib"', "lib/index.js": "", "app/package.json": "{}"}
    sources |= {"lib/a.test.js": "import '.'", "app/b.test.js": "import 'lib'"}
    assert graph_of(sources).select_tests("lib/index.js").widened == ["app/b.test.js"]


def test_a_broken_package_that_the_change_does_not_reach_adds_only_its_own_tests():
    sources = JS | {"template/package.json": "{<%= name %>}", "template/c.test.js": ""}
    assert graph_of(sources).select_tests("a.js").tests == ["a.test.js", "template/c.test.js"]


def test_the_data_of_a_test_may_be_broken():
    assert graph_of(JS | {"test/fixtures/bad/package.json": "{"}).stats()["skipped_files"] == {}


@pytest.mark.parametrize(("sources", "file"), [(JS, "jest.config.json"), (PHP, "composer.json")])
def test_a_fault_is_cached_until_it_is_mended(repo, sources, file):
    def skipped():
        return ImportGraph.from_directory(repo.root).stats()["skipped_files"]

    repo.write(sources | {file: "{"})
    assert skipped() == skipped() == {file: "not valid JSON"}
    repo.write({next(iter(sources)): "\n"})
    assert skipped() == {file: "not valid JSON"}
    repo.write({file: "{}"})
    assert skipped() == {}
