"""Whatever the graph cannot see through widens the list of tests."""

import os

import pytest

from stilltrue import ImportGraph, PathError
from stilltrue.checkout import MAX_FILE_BYTES
from tests.import_graph.building import graph_of

BASE = {"base.py": "", "tests/test_base.py": "import base", "tests/test_other.py": ""}
JAVA = {
    "pom.xml": "",
    "src/main/java/shop/Cart.java": "package shop; public class Cart {}",
    "src/test/java/shop/CartTest.java": "package shop; class CartTest { @Test void a(Cart c) {} }",
}


def chosen(repo, changed):
    return sorted(ImportGraph.from_directory(repo.root).select_tests(changed).tests)


@pytest.mark.parametrize(
    ("document", "code", "is_read"),
    [
        ("README.md", "open('README.md')", True),
        ("prompt.md", 'open(HERE / "../prompt.md")', True),
        ("docs/use.md", "Path('docs').glob('*.md')", True),
        ("docs/use.md", "open(f'docs/{name}.md')", True),
        (".claude/agents/a.md", "open('.claude/agents/a.md')", True),
        ("README.md", "# See README.md for more.", False),
        ("docs/use.md", "open(f'prompts/{name}.md')", False),
        ("README.md", "# Finds each ``*.md`` file.", False),
        ("shop/README.md", "", False),
    ],
)
def test_documentation_selects_the_tests_of_the_code_that_reads_it(document, code, is_read):
    graph = graph_of(
        {"shop/bot.py": code, "test_bot.py": "import shop.bot"}, f"{document} test_b.py"
    )
    selected = graph.select_tests(document)
    expected = (["test_bot.py"], []) if is_read else ([], [document])
    assert (selected.tests, selected.untested) == expected


@pytest.mark.parametrize("document", ["shop/prompt.md", "skills/pay/SKILL.md"])
def test_other_markdown_is_data(document):
    assert graph_of({}, f"{document} test_a.py").select_tests(document).tests == ["test_a.py"]


@pytest.mark.parametrize("has_git", [True, False])
def test_a_chain_is_followed_through_ignored_code(repo, tmp_path, has_git):
    if not has_git:
        (repo.root / ".git").rename(tmp_path / "moved")
    repo.write(BASE | {".gitignore": "made/\n_version.py\n", "_version.py": ""})
    repo.write({"made/a.py": "import made.b", "made/b.py": "import base"})
    repo.write({"made/test_copy.py": "import base", "tests/test_other.py": "import _version"})
    repo.write({"tests/test_made.py": "import made.a"})
    assert chosen(repo, "base.py") == ["tests/test_base.py", "tests/test_made.py"]


def test_and_through_a_generated_class(repo):
    repo.write(JAVA | {".gitignore": "target/\n"})
    repo.write({"target/generated-sources/Made.java": "package shop; class Made { Cart c; }"})
    test = "src/test/java/shop/MadeTest.java"
    repo.write({test: "package shop; class MadeTest { @Test void a(Made m) {} }"})
    assert test in chosen(repo, "Cart.java")


def test_a_built_copy_does_not_hide_its_source(repo):
    repo.write({".gitignore": "a.js\n", "a.ts": "", "a.js": "", "b.test.js": "import './a.js'"})
    repo.write({"a.test.ts": "import './a'", "c.test.ts": ""})
    assert chosen(repo, "a.ts") == ["a.test.ts", "b.test.js"]


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_a_chain_is_followed_through_a_linked_folder(repo):
    repo.write({"u.ts": "", "u.test.ts": "import './u'", "common/a.ts": "import '../u'"})
    repo.write({"app/b.test.ts": "import './shared/a'", "app/c.test.ts": ""})
    (repo.root / "app/shared").symlink_to("../common")
    assert chosen(repo, "u.ts") == ["app/b.test.ts", "u.test.ts"]


@pytest.mark.parametrize("content", ["x".encode("utf-16"), b"#" * (MAX_FILE_BYTES + 1)], ids=len)
def test_a_file_that_cannot_be_read_may_import_anything_in_its_language(repo, content):
    repo.write(BASE | {"odd.py": content, "tests/test_odd.py": "import odd"})
    repo.write({"odd.ts": content, "odd.test.ts": "import './odd'"})
    assert chosen(repo, "base.py") == ["tests/test_base.py", "tests/test_odd.py"]


def test_so_may_the_files_under_settings_that_cannot_be_read():
    sources = {"app/tsconfig.json": "{{", "app/b.test.ts": "import '@lib'"}
    graph = graph_of(sources | {"a.test.ts": "import './a'"}, "a.ts c.test.ts")
    assert graph.select_tests("a.ts").tests == ["a.test.ts", "app/b.test.ts"]


def test_glue_that_the_change_reaches_selects_its_package():
    runner = "src/test/java/shop/RunCucumberTest.java"
    sources = JAVA | {runner: "package shop; @Suite class RunCucumberTest {}"}
    assert runner not in graph_of(sources).select_tests("Cart.java").tests
    steps = {"src/test/java/shop/Steps.java": "package shop; class Steps { Cart cart; }"}
    selected = graph_of(sources | steps, "src/test/resources/a.feature").select_tests("Cart.java")
    assert (selected.widened, selected.by_name) == ([runner], [])


def test_features_count_only_where_no_known_test_runs_their_steps():
    assert graph_of(BASE, "features/pay.feature").select_tests("base.py").by_name == []
    graph = graph_of(BASE | {"features/steps/pay.py": "import base"}, "features/pay.feature")
    assert graph.select_tests("base.py").by_name == ["features/pay.feature"]


def test_the_build_is_given_its_groovy_tests():
    spec = "package shop\nclass CartSpec extends Specification {}"
    sources = JAVA | {"src/test/groovy/shop/CartSpec.groovy": spec}
    sources["build.gradle"] = sources.pop("pom.xml")
    graph = graph_of(sources)
    arguments = graph.runner_arguments(graph.select_tests("Cart.java").tests)
    assert arguments == [":test", "--tests=shop.CartTest", "--tests=shop.CartSpec"]


def test_a_test_that_takes_no_filter_is_not_hidden_by_those_that_do():
    sources = JAVA | {"test/OldTest.java": "class OldTest { @Test void a(shop.Cart c) {} }"}
    sources["build.gradle"] = sources.pop("pom.xml")
    graph = graph_of(sources)
    assert graph.runner_arguments(graph.select_tests("Cart.java").tests) == [":test"]


def test_tests_that_are_not_read_count_unless_they_are_data_or_another_projects():
    others = "app/pubspec.yaml app/test/a_test.dart tests/fixtures/a_spec.lua"
    graph = graph_of(BASE, f"pyproject.toml tests/pay.robot {others}")
    assert graph.select_tests("base.py").tests == ["tests/test_base.py", "tests/pay.robot"]
    assert graph.select_tests("base.py", language="python").tests == ["tests/test_base.py"]


@pytest.mark.parametrize(
    ("source", "test", "other"),
    [
        ("src/main/scala/LineItem.scala", "src/test/scala/LineItemSpec.scala", "ASuite.scala"),
        ("lib/line_item.ex", "test/line_item_test.exs", "test/a_test.exs"),
        ("R/line_item.R", "tests/testthat/test-line_item.R", "tests/testthat/test-a.R"),
        ("lib/LineItem.pm", "t/line-item.t", "t/a.t"),
    ],
)
def test_another_language_is_answered_from_names(source, test, other):
    user = source.replace(".", "s.")
    graph = graph_of({user: "new LineItem"}, f"{source} {test} {other} x_spec.lua")
    assert graph.select_tests(source).tests == [test, other]
    impact = graph.impact(source)
    assert (impact["tests"], impact["spelled_in"]) == ([test], [user])
    text = graph.format_impact(source)
    assert all(part in text for part in (test, user, "only a guess from names"))
    assert "Direct dependents" not in text
    assert user not in graph.format_impact(source, symbol="LineItem.total")


def test_a_folder_without_source_is_not_called_ignored(repo):
    repo.write({"docs/use.md": "", "a.py": ""})
    with pytest.raises(PathError, match="docs is a folder with no source"):
        ImportGraph.from_directory(repo.root).impact("docs")


@pytest.mark.parametrize("changed", ["app/controllers/hats_controller.py", "app/views/hats/a.html"])
def test_equally_far_tests_are_ordered_by_the_words_that_they_share_with_the_change(changed):
    tests = ["app", "cart_controller", "hat_request", "user_controller"]
    graph = graph_of({changed: ""} | {f"tests/test_{name}.py": "" for name in tests})
    assert graph.select_tests(changed).tests[0] == "tests/test_hat_request.py"


@pytest.mark.parametrize(("others", "expected"), [("a.pl", []), ("a.pl t/a.t", [".pl"])])
def test_a_stray_script_is_not_taken_for_a_language_with_tests(others, expected):
    assert graph_of(BASE, f"data.csv {others}").select_tests("data.csv").unsupported == expected
