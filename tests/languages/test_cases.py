"""Each language's test cases, and the arguments that run them."""

import re
from textwrap import dedent

import pytest

from stilltrue.errors import InvalidInputError
from stilltrue.import_graph.commands import case_arguments
from stilltrue.languages.cases import Case
from stilltrue.languages.reading import outline_of
from stilltrue.languages.registry import language_of
from tests.import_graph.building import graph_of


def cases_in(path, source):
    return language_of(path).case_support().find(path, outline_of(path, dedent(source)))


def names_in(path, source):
    return ["::".join(case.names) + "?" * case.may_be_skipped for case in cases_in(path, source)]


def arguments(path, source, others=None):
    graph = graph_of({path: dedent(source), **(others or {})})._view.graph
    return case_arguments(graph, cases_in(path, source), str)


def test_python_cases_are_those_that_pytest_collects():
    source = """
        async def test_a(): ...
        @pytest.fixture
        def test_data(): ...
        class Shared:
            def test_b(self): ...
        class TestOne(Shared):
            class TestInner:
                @pytest.mark.skipif(WINDOWS)
                def test_c(self): ...
        class Checks(unittest.TestCase):
            def testD(self): ...
        class TestHelper:
            def __init__(self): ...
            def test_e(self): ...
        class TestOff:
            __test__ = False
            def test_f(self): ...
        class TestFar(base.StoreTests):
            kind = 1
    """
    assert names_in("test_a.py", source) == [
        "test_a",
        "TestOne::test_b",
        "TestOne::TestInner::test_c?",
        "Checks::testD",
        "TestFar",
    ]


def test_a_file_with_no_case_to_tell_apart_is_run_whole():
    assert arguments("test_a.py", "check(1)") == ["test_a.py"]
    assert arguments("a.test.js", "assert(1)", {"package.json": '{"jest": {}}'}) == ["a.test.js"]


def test_javascript_cases_have_the_titles_of_their_suites():
    source = """
        describe("Cart", () => {
          beforeEach(() => fill());
          it('isn\\'t empty', () => { /x/.test("a", 1) });
          it.todo("later");
          describe.skip(`old`, function () { test("sums", () => {}) });
          it.each([1])("adds %i to $name", (n) => {});
          for (const n of all) it(`has ${n}`, () => {});
        });
        test.describe("page", () => { test.only("opens", async () => {}) });
        describe("shared", () => behavesLikeACart());
    """
    assert names_in("a.test.ts", source) == [
        "Cart::isn't empty",
        "Cart::old::sums?",
        "Cart::adds … to …",
        "Cart::has …",
        "page::opens",
        "shared",
    ]


@pytest.mark.parametrize(
    ("manifest", "imported", "option"),
    [
        ('{"devDependencies": {"jest": "29"}}', "x", "--testNamePattern"),
        ('{"scripts": {"test": "mocha -R dot"}, "devDependencies": {"jest": "1"}}', "x", "--grep"),
        ("{}", "vitest", "--testNamePattern"),
        ("{}", "node:test", "--test-name-pattern"),
    ],
)
def test_the_title_pattern_is_in_the_runners_option_and_survives_xargs(manifest, imported, option):
    source = f'import x from "{imported}"; describe("a (b)", () => it("c\'s [d] | é", () => 1))'
    pattern, file = arguments("a.test.js", source, {"package.json": manifest})
    assert (pattern.partition("=")[0], file) == (option, "a.test.js")
    assert not re.search(r"""[\s'"\\]""", pattern)
    assert re.search(pattern.partition("=")[2], "a (b) c's [d] | é")
    assert not re.search(pattern.partition("=")[2], "a (b) other")


def test_node_is_given_a_title_without_its_suites():
    source = 'import { it } from "node:test"; describe("a", () => it("b", () => 1))'
    assert arguments("a.test.js", source) == ["--test-name-pattern=b", "a.test.js"]


def test_an_unknown_runner_is_given_only_files():
    assert arguments("a.test.js", "test('a', () => 1)") == ["a.test.js"]


def test_go_cases():
    source = """
        package cart
        func TestMain(m *testing.M) {}
        func Testify() {}
        func TestA(t *testing.T) {}
        func ExampleSilent() {}
        func ExampleB() {
            // Output: 1
        }
        func (s *Suite) TestC() {}
    """
    assert arguments("cart/a_test.go", source) == ["./cart", "-run=^(TestA|ExampleB)$"]


RUST = """
    /// ```
    /// total();
    /// ```
    pub fn total() {}
    #[cfg(test)]
    mod tests {
        #[test]
        // Slow.
        #[ignore]
        fn total() {}
        mod empty { #[tokio::test] async fn is_zero() {} }
    }
"""


def test_rust_cases():
    assert names_in("src/lib.rs", RUST) == ["tests::total?", "tests::empty::is_zero"]
    assert arguments("src/lib.rs", RUST, {"Cargo.toml": "[package]\nname='a'"}) == [
        "--manifest-path Cargo.toml --lib -- tests::total tests::empty::is_zero"
    ]


def test_cargos_runs_are_joined_into_one_command():
    sources = {
        "Cargo.toml": "[workspace]\nmembers=['a', 'b c']",
        "a/Cargo.toml": "[package]\nname='a'",
        "a/src/lib.rs": dedent(RUST),
        "a/tests/x.rs": "#[test] fn x() {}",
        "a/examples/e.rs": "#[test] fn e() {}",
        "b c/Cargo.toml": "[package]\nname='b'\n[[test]]\nname='y'\nrequired-features=['f']",
        "b c/tests/y.rs": "#[test] fn y() {}",
    }

    def command(*files):
        cases = [Case(file, (), ()) for file in files]
        return "|".join(
            case_arguments(graph_of(sources)._view.graph, cases, str, single_command=True)
        )

    assert command("b c/tests/y.rs") == "--manifest-path|b c/Cargo.toml|--test|y|--features|f"
    assert command("a/tests/x.rs", "b c/tests/y.rs") == (
        "--manifest-path|Cargo.toml|--package=a|--package=b|--features=b/f"
    )
    assert command("a/src/lib.rs") == "--manifest-path|Cargo.toml|--package=a"
    with pytest.raises(InvalidInputError, match="several runs"):
        command("a/src/lib.rs", "a/examples/e.rs")


def test_java_cases_for_maven():
    source = """
        package shop;
        class CartTest {
            @BeforeEach void fill() {}
            @Test
            void total() {}
            @Nested class Empty { @ParameterizedTest void isZero(int n) {} }
        }
    """
    given = arguments("src/test/java/shop/CartTest.java", source, {"pom.xml": "<project/>"})
    assert given[0] == "-Dtest=shop.CartTest#total,shop.CartTest*"


def test_kotlin_cases_for_gradle():
    source = "package shop\nclass CartTest {\n  @Test\n  fun `adds it up`() {}\n}"
    assert arguments("src/test/kotlin/CartTest.kt", source, {"build.gradle": ""}) == [
        ":test",
        "--tests=shop.CartTest.adds*it*up",
    ]
