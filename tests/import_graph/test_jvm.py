"""Java and Kotlin: packages, imports, modules, and the tests to run."""

import random

import pytest

from stilltrue.languages.imports import Project
from stilltrue.languages.jvm.resolver import JvmResolver
from tests.import_graph.building import graph_of, runner_lines

MAIN, TEST = "src/main/java/", "src/test/java/"
SHOP = {
    f"{MAIN}shop/Cart.java": "package shop; public class Cart { class Line {} } record Slip() {}",
    f"{MAIN}shop/Card.java": "package shop; class Card {}",
    f"{MAIN}pay/Card.java": "package pay; public class Card {}",
    f"{MAIN}pay/Cash.java": "package pay; public enum Cash {}",
    "src/main/kotlin/prices.kt": """package shop
        fun <T : Comparable<T>> Map<T, List<Int>>.total(): Int { val inner = 1 }
        val Cart.weight: Int get() = 1
        private fun hidden() {}
        fun interface Rule { fun holds(): Boolean }
        val rate by lazy { 1 }
    """,
}


def used_by(name, source, sources=SHOP):
    """The files that a new file depends on, without the folders of the layout."""
    files = graph_of(sources | {MAIN + name: source}).dependencies(MAIN + name)
    return " ".join(file.removeprefix(MAIN).removeprefix("src/main/kotlin/") for file in files)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("class A {}", ""),
        ("class A { Cart.Line line; }", "shop/Cart.java"),
        ("class A { Slip slip; }", "shop/Cart.java"),
        ("class A { Line line; other.Cart cart; }", ""),
        ("class A { Card card; class Card {} }", ""),
        ("class A extends Card { class Card {} }", "shop/Card.java"),
        ("import pay.Card; class A { Card card; }", "pay/Card.java"),
        ("import java.awt.Card; class A { Card card; }", ""),
        ("import pay.*; class A { Cash cash; }", "pay/Cash.java"),
        ("import pay.*; class A { Card card; }", "shop/Card.java"),
        ("import static pay.Cash.COIN;", "pay/Cash.java"),
        ("import static pay.Cash.*;", "pay/Cash.java"),
        ("class A { Object a = pay\r\n.Card.of(); }", "pay/Card.java"),
        ("class A { int a = PricesKt.total(); }", "prices.kt"),
        ("class A implements Rule {}", "prices.kt"),
    ],
)
def test_java(source, expected):
    assert used_by("shop/A.java", f"\ufeffpackage shop;\n{source}") == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("package shop\nval a = Cart()", "shop/Cart.java"),
        ("package shop\nval a = load()?.total()", "prices.kt"),
        ("package shop\nval a = b.weight", "prices.kt"),
        ("package shop\nval a = inner + hidden() + b.holds()", ""),
        ('package shop\nval a = "$rate"', "prices.kt"),
        ('package shop\nval a = "${f("}") { Card() }} Cart"', "shop/Card.java"),
        ("package shop\nfun `it's a Cart`() = Card()", "shop/Card.java"),
        ("package app\nval a = b.total()", ""),
        ("package app\nimport shop.total as sum", "prices.kt"),
        ("package app\nimport shop.*\nval a = b.total()", "prices.kt"),
        ("package app\nval a = shop.rate", "prices.kt"),
        ("import `pay`.Cash", "pay/Cash.java"),
    ],
)
def test_kotlin(source, expected):
    assert used_by("A.kt", source) == expected


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("A.java", ['"""\n\\""" Cart\n"""', "/* /* Cart */", '"${Cart}"']),
        ("A.kt", ['""" "Cart" \\"""', "/* /* */ Cart */", '"\\${Cart}"', '"${"Cart"}"']),
    ],
)
def test_comments_and_strings_never_count(name, own):
    pieces = [*own, "// import pay.Cash;\n", "/** {@link Cart} */", '"\\" Cart"', "'\"'", "'\\''"]
    rng = random.Random(0)
    for _ in range(100):
        source = f"package shop; {' '.join(rng.choices(pieces, k=8))} Card"
        assert used_by(name, source) == "shop/Card.java", source


@pytest.mark.parametrize(
    ("build_file", "text"),
    [
        ("pom.xml", "<artifactId>app</artifactId><dependency><artifactId>new-core</artifactId>"),
        ("build.gradle", "dependencies { api project(':libs:new-core') }"),
        ("build.gradle.kts", "dependencies { api(projects.libs.newCore) }"),
    ],
)
def test_a_class_in_two_modules_comes_from_the_one_that_is_depended_on(build_file, text):
    sources = {f"libs/{m}-core/{MAIN}a/B.java": "package a; class B {}" for m in ("old", "new")}
    sources |= {f"app/{build_file}": text, f"app/{MAIN}App.java": "import a.B;"}
    assert graph_of(sources).dependencies("App.java") == [f"libs/new-core/{MAIN}a/B.java"]


def test_main_code_does_not_see_test_code():
    sources = {f"{TEST}a/Clock.java": "package a; class Clock {}"}
    assert used_by("a/A.java", "package a; class A { Clock clock; }", sources) == ""


def test_a_deleted_class_is_still_wanted():
    graph = graph_of(SHOP | {f"{MAIN}shop/A.java": "package shop; class A { Gone gone; }"})
    assert graph.importers(f"{MAIN}shop/Gone.java") == [f"{MAIN}shop/A.java"]


def test_module_files():
    resolver, importer = JvmResolver(Project(frozenset(SHOP), SHOP.get)), f"{MAIN}shop/Cart.java"
    assert resolver.module_files(importer, "pay.Card") == [f"{MAIN}pay/Card.java"]
    assert resolver.module_files(importer, "pay") == [
        f"{MAIN}pay/Card.java",
        f"{MAIN}pay/Cash.java",
    ]
    assert resolver.module_files(importer, "java.util.List") == []


def test_module_files_reads_only_the_folders_that_it_needs():
    read = []
    resolver = JvmResolver(Project(frozenset(SHOP), lambda path: read.append(path) or SHOP[path]))
    assert resolver.module_files(f"{MAIN}pay/Card.java", "pay.Cash") == [f"{MAIN}pay/Cash.java"]
    assert all("/pay/" in path for path in read)
    assert resolver.module_files("src/main/kotlin/prices.kt", "shop.total") == [
        "src/main/kotlin/prices.kt"
    ]


def test_tests_that_do_not_name_what_they_run():
    tests = {
        "Base.java": "public abstract class Base { @Test void a() { new Cart(); } }",
        "CartTest.java": "class CartTest extends Base {}",
        "Carts.java": "class Carts { Cart cart; }",
        "ByName.java": 'class ByName { @Test void a() { Class.forName("shop.Cart"); } }',
        "Whole.java": "@SpringBootTest class Whole { @Test void a() {} }",
        "Apart.java": "class Apart { @Test void a() {} }",
    }
    graph = graph_of(SHOP | {TEST + name: f"package shop; {text}" for name, text in tests.items()})
    found = [test.removeprefix(TEST) for test in graph.affected_tests("Cart.java")]
    assert found == ["CartTest.java", "ByName.java", "Whole.java"]


@pytest.mark.parametrize(
    "changed",
    ["build.gradle.kts", "buildSrc/src/main/kotlin/Versions.kt", f"{MAIN}module-info.java"],
)
def test_a_change_to_the_build_selects_every_test(tmp_path, changed):
    sources = {changed: "", f"{TEST}A.java": "class A { @Test void a() {} }"}
    assert runner_lines(tmp_path, sources, changed)[-1].endswith("A")


def test_an_operator_is_used_without_its_name():
    sources = {
        f"{MAIN}sums.kt": "package a\noperator fun Int.plus(b: String) = 1",
        f"{TEST}SumSpec.kt": 'package a\nclass SumSpec : StringSpec({ 1 + "" })',
    }
    assert graph_of(sources).affected_tests("sums.kt") == [f"{TEST}SumSpec.kt"]


@pytest.mark.parametrize(
    ("build", "expected"),
    [
        ({"pom.xml": ""}, "-Dtest=a.One,a.Two -Dsurefire.failIfNoSpecifiedTests=false"),
        ({"settings.gradle": "include 'libs:core'"}, ":libs:core:test --tests=a.One --tests=a.Two"),
        ({"settings.gradle": "include(findModules())"}, "test"),
        (
            {"settings.gradle.kts": 'project(":x").projectDir = file("libs/core")'},
            ":x:test --tests=a.One --tests=a.Two",
        ),
        ({}, "a.One a.Two"),
    ],
)
def test_runner_arguments(tmp_path, build, expected):
    test = f"libs/core/{TEST}Both.kt"
    source = "package a\nclass One { @Test fun a() {} }\nclass Two { @Test fun a() {} }"
    assert " ".join(runner_lines(tmp_path, build | {test: source}, test)) == expected


@pytest.mark.parametrize(
    ("source_set", "other_file", "expected"),
    [
        ("integrationTest", "src/main/kotlin/B.kt", ":check"),
        ("test", "src/main/AndroidManifest.xml", ":test"),
        ("jvmTest", "src/commonMain/kotlin/B.kt", ":jvmTest --tests=A"),
        ("nativeTest", "src/commonMain/kotlin/B.kt", ":allTests"),
    ],
)
def test_gradle_tasks(tmp_path, source_set, other_file, expected):
    test = f"src/{source_set}/kotlin/A.kt"
    sources = {"build.gradle": "", other_file: "", test: "class A { @Test fun a() {} }"}
    assert " ".join(runner_lines(tmp_path, sources, test)) == expected


def test_too_many_classes_for_a_command_are_not_named(tmp_path):
    source = "".join(f"class {'A' * 99}{n} {{ @Test fun a() {{}} }}\n" for n in range(1000))
    sources = {"build.gradle": "", f"{TEST}A.kt": source}
    assert runner_lines(tmp_path, sources, f"{TEST}A.kt") == [":test"]
