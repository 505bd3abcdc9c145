"""Code that no test is known to reach selects the tests of its package."""

import pytest

from stilltrue import ImportGraph
from tests.import_graph.building import graph_of

JUNIT = "class OneTest { @Test void runs() {} }"


@pytest.mark.parametrize(
    ("manifest", "orphan", "test", "source"),
    [
        ("pyproject.toml", "src/orphan.py", "tests/test_one.py", ""),
        ("package.json", "src/orphan.ts", "test/one.test.ts", ""),
        ("go.mod", "cmd/main.go", "db/one_test.go", ""),
        ("Cargo.toml", "extra/orphan.rs", "tests/one.rs", "#[test]\nfn runs() {}"),
        ("pom.xml", "src/main/java/Orphan.java", "src/test/java/OneTest.java", JUNIT),
        ("build.gradle", "src/main/kotlin/Orphan.kt", "src/test/java/OneTest.java", JUNIT),
    ],
)
def test_only_its_own_package_is_added(manifest, orphan, test, source):
    empty = f"a/{manifest} b/{manifest} a/{orphan}"
    graph = graph_of({f"a/{test}": source, f"b/{test}": source}, empty)
    selected = graph.select_tests(f"a/{orphan}")
    assert selected.tests == selected.widened == [f"a/{test}"]
    assert (selected.untested, selected.unjudged) == ([f"a/{orphan}"], [])
    assert graph.affected_tests(f"a/{orphan}") == []


def test_the_packages_that_use_it_count_and_known_tests_come_first():
    sources = {"b/test_b.py": "import shop", "c/test_c.py": "import other"}
    empty = "a/setup.py a/shop/__init__.py a/shop/orphan.py a/test_a.py c/setup.py c/other.py"
    selected = graph_of(sources, empty).select_tests(["orphan.py", "other.py"])
    assert selected.tests == ["c/test_c.py", "a/test_a.py", "b/test_b.py"]
    assert selected.widened == ["a/test_a.py", "b/test_b.py"]


def test_a_package_without_tests_takes_those_of_the_workspace_but_not_its_neighbours():
    graph = graph_of({}, "a/package.json a/orphan.ts b/package.json b/b.test.ts e2e/all.test.ts")
    assert graph.select_tests("orphan.ts").tests == ["e2e/all.test.ts"]


def test_another_languages_tests_count_only_where_its_own_has_none():
    graph = graph_of({}, "orphan.py orphan.go test_a.py a.test.ts")
    assert graph.select_tests("orphan.py").tests == ["test_a.py"]
    assert graph.select_tests("orphan.go").tests == ["a.test.ts", "test_a.py"]
    assert graph.select_tests("orphan.go", language="python").widened == ["test_a.py"]


def test_a_deleted_file_is_widened_too(repo):
    repo.write({"orphan.py": "", "test_a.py": ""})
    repo.commit()
    repo.delete("orphan.py")
    assert ImportGraph.from_directory(repo.root).select_tests().widened == ["test_a.py"]


@pytest.mark.parametrize(
    ("manifest", "test", "source"),
    [
        ("Cargo.toml", "tests/one.rs", "#[test]\nfn runs() {}"),
        ("pom.xml", "src/test/java/OneTest.java", JUNIT),
        ("build.gradle", "src/test/kotlin/OneTest.kt", "class OneTest { @Test fun runs() {} }"),
    ],
)
def test_code_behind_bindings_selects_the_tests_of_its_callers(manifest, test, source):
    changed = f"lib/core/{test}"
    empty = f"lib/core/{manifest} lib/setup.py lib/test_a.py web/package.json web/a.test.ts"
    graph = graph_of({changed: source}, f"{empty} other/setup.py other/test_b.py")
    assert graph.select_tests(changed).tests == [changed, "lib/test_a.py"]
    assert graph.select_tests(changed, language="typescript").tests == ["web/a.test.ts"]
    assert graph.select_tests("lib/test_a.py", language="typescript").tests == []
