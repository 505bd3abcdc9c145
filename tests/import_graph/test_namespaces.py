"""C#, PHP and Swift: namespaces, projects, users, and the tests to run."""

import json
import shutil
import subprocess

import pytest

from stilltrue.languages.cases import Case
from stilltrue.languages.engine.cases import find_cases
from stilltrue.languages.imports import Project
from stilltrue.languages.reading import code_outline_of
from stilltrue.symbols.modules import Resolvers
from tests.import_graph.building import graph_of

PHP = {
    "src/Cart.php": "<?php namespace Shop; class Cart { function total() {} }",
    "src/Pay.php": "<?php namespace Shop; class Pay {}",
    "src/Pay/Card.php": "<?php namespace Shop\\Pay; final class Card {}",
    "src/Pay/Cash.php": "<?php namespace Shop\\Pay; enum Cash {}",
    "src/tax.php": "<?php namespace Shop; const RATE = 1;\nfunction tax() {}",
    "lib/old.php": "<?php if (!function_exists('old')) { function old() {} } define('OLD', 1);",
}
CSHARP = {
    "App/App.csproj": '<ProjectReference Include="..\\Pay\\Pay.csproj" />',
    "Pay/Pay.csproj": '<ProjectReference Include="$(Root)Shop.csproj" />',
    "Shop/Shop.csproj": "",
    "Other/Other.csproj": "",
    "Shop/Cart.cs": "namespace Shop; public class Cart { class Line {} public int Total() => 1; }",
    "Shop/Tags.cs": "namespace Shop { namespace Tags { class SaleAttribute {} } }",
    "Pay/Card.cs": "#if A\n#else\nnamespace Shop.Pay { public record Card(); }\n#endif",
    "Pay/Sums.cs": "namespace Shop.Pay; static class Sums { static int Twice(this int a) => a; }",
    "Other/Cart.cs": "namespace Shop; public class Cart { public int Total() => 2; }",
}
SWIFT = {
    "Package.swift": """let package = Package(targets: [
        .target(name: "Shop"),
        .target(name: "shop-pay", dependencies: [.target(name: "Shop")], path: "Pay"),
        .target(name: "Other"), .target(name: "App"), .testTarget(name: "ShopTests")])""",
    "Sources/Shop/Cart.swift": "public struct Cart { func total() {} }\nprivate func hidden() {}",
    "Sources/Shop/Text.swift": "extension String { var slug: String { self } }",
    "Sources/Other/Cart.swift": "public struct Cart { func total() {} }",
    "Pay/Card.swift": "public final class Card {}\npublic func pay() {}",
    "Pay/More.swift": "extension Card: Equatable {}",
}


def used_by(path, source, sources):
    files = graph_of(sources | {path: source}).dependencies(path)
    return " ".join(file.rpartition(".")[0] for file in files)


def commands(sources, *cases):
    resolver = Resolvers(Project(frozenset(sources), sources.get)).of(cases[0].path)
    return [(each.folder, *each.arguments) for each in resolver.test_commands(cases)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("namespace Shop; new Cart;", "src/Cart"),
        ("namespace App; new Cart; $Cart->old();", ""),
        ("namespace Shop; use Other\\Cart; new Cart;", ""),
        ("namespace Shop;\n// Cart\n/* Cart */", ""),
        ("use Shop\\Pay\\Card as C;", "src/Pay/Card"),
        ("use Shop\\Pay\\Gone;", ""),
        ("use Shop\\{Cart, Pay\\Cash as C, function tax};", "src/Cart src/Pay/Cash src/tax"),
        ("use const Shop\\RATE;", "src/tax"),
        ("use Shop as S; new S\\Cart;", "src/Cart"),
        ("namespace Shop; new Pay\\Card;", "src/Pay/Card"),
        ("namespace App; \\Shop\\Cart::make();", "src/Cart"),
        ("$a = 'Shop\\\\Pay\\\\Card';", "src/Pay/Card"),
        ("namespace App; old();", "lib/old"),
        ("echo OLD;", "lib/old"),
        ("namespace Shop;\nreturn [\n  'a' => 'Empty your Cart',\n];", ""),
        ("namespace Shop;\nreturn [\n  'a' => 'A b' . Cart::C . 'd e',\n];", "src/Cart"),
        ("\nreturn [\n  'a' => require 'old.php',\n];", "lib/old"),
        ("require_once __DIR__ . '/../lib/old.php';", "lib/old"),
        ("include ROOT . '/old.php';", "lib/old"),
    ],
)
def test_php(source, expected):
    assert used_by("app/a.php", f"\ufeff<?php\r\n{source}", PHP) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("class A { Cart cart; }", ""),
        ("using Shop; class A { Cart cart; Line line; }", "Shop/Cart"),
        ("namespace Shop.App; class A { Cart cart; Pay.Card card; }", "Pay/Card Shop/Cart"),
        ("using static Shop.Cart;", "Shop/Cart"),
        ("using C = global::Shop.Cart;", "Shop/Cart"),
        ("using P = Shop.Pay; class A { P.Card card; }", "Pay/Card"),
        ("using Shop.Tags; [Sale] class A {}", "Shop/Tags"),
        ("using Shop.Pay; class A { int a = F()\r\n.Twice(); }", "Pay/Sums"),
        ("class A { int a = F().Twice(); }", ""),
        ("using Shop;\n/// <see cref='Cart'/>\nclass A {}", ""),
    ],
)
def test_csharp(source, expected):
    assert used_by("App/A.cs", source, CSHARP) == expected


@pytest.mark.parametrize(
    "usings",
    [
        {"App/Usings.cs": "global using Shop;"},
        {"Directory.Build.props": '<Using Include="Shop" />'},
    ],
)
def test_csharp_usings_of_a_whole_project(usings):
    assert used_by("App/A.cs", "class A { Cart cart; }", CSHARP | usings) == "Shop/Cart"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("let a = Cart()", ""),
        ("@testable import Shop\nlet a = Cart()", "Sources/Shop/Cart"),
        ("import struct Shop.Cart", "Sources/Shop/Cart"),
        ("import Shop\nlet a: String = hidden()", ""),
        ('import Shop\nlet a = "".slug', "Sources/Shop/Text"),
        ("import shop_pay\nlet a = Card()", "Pay/Card Pay/More"),
        ("import shop_pay\nlet a = pay(Cart())", "Pay/Card Sources/Shop/Cart"),
    ],
)
def test_swift(source, expected):
    assert used_by("Sources/App/A.swift", source, SWIFT) == expected


def test_swift_without_a_package_is_one_module_that_does_not_see_its_tests():
    sources = {"App/Cart.swift": "class Cart {}", "AppTests/Fake.swift": "class Fake {}"}
    assert used_by("App/A.swift", "let a = Cart(Fake)", sources) == "App/Cart"


@pytest.mark.parametrize(
    ("sources", "path", "source", "home", "symbol"),
    [
        (
            PHP,
            "a.php",
            "<?php use Shop\\Cart as C; function f(C $c) { $c->total(); }",
            "src/Cart.php",
            "Cart.total",
        ),
        (PHP, "a.php", "<?php namespace Shop; tax();", "src/tax.php", "tax"),
        (
            CSHARP,
            "App/A.cs",
            "using Shop; class A { int F(Cart c) => c.Total(); }",
            "Shop/Cart.cs",
            "Cart.Total",
        ),
        (
            CSHARP,
            "App/A.cs",
            "using static Shop.Cart; class A { int F() => Total(); }",
            "Shop/Cart.cs",
            "Cart.Total",
        ),
        (
            SWIFT,
            "Sources/App/A.swift",
            "import Shop\nfunc f(c: Cart) { c.total() }",
            "Sources/Shop/Cart.swift",
            "Cart.total",
        ),
    ],
)
def test_users_are_certain_and_not_a_namesakes(sources, path, source, home, symbol):
    graph = graph_of(sources | {path: source})
    assert [(user.path, user.certain) for user in graph.users(home, symbol)] == [(path, True)]
    for namesake in (file for file in sources if "Other/Cart" in file):
        assert graph.users(namesake, symbol) == []


PHP_TEST = "<?php\nclass CartTest extends \\PHPUnit\\Framework\\TestCase {\n%s\n}"


@pytest.mark.parametrize(
    ("settings", "body"),
    [
        ({"composer.json": json.dumps({"autoload": {"files": ["src/Pay/Card.php"]}})}, ""),
        ({"phpunit.xml.dist": '<phpunit bootstrap="./src/Pay/Card.php">'}, ""),
        ({"phpunit.xml": '<listener class="Shop\\Pay\\Card"/>'}, ""),
        ({"composer.json": "[broken"}, "function a($b) { new ('Shop\\\\Pay\\\\' . $b); }"),
        ({}, "use CreatesApplication;"),
    ],
)
def test_php_that_runs_without_being_named(settings, body):
    graph = graph_of(PHP | settings | {"tests/CartTest.php": PHP_TEST % body})
    assert graph.affected_tests("src/Pay/Card.php") == ["tests/CartTest.php"]


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        (
            "tests/CartTest.php",
            PHP_TEST % "function testA() {} /** @test */ function b() {} #[Test] function c() {} "
            "function d() {}",
            ["CartTest.testA", "CartTest.b", "CartTest.c"],
        ),
        (
            "tests/Cart.php",
            "<?php\ndescribe('cart', fn() => it('adds', fn() => 1));",
            ["cart.adds"],
        ),
        (
            "Tests/A.cs",
            "class A { [Fact] void B() {} [TestCase(1)] void C() {} "
            "[TestMethod] void D() {} void E() {} }",
            ["A.B", "A.C", "A.D"],
        ),
        (
            "Tests/A.swift",
            "class A: XCTestCase {\nfunc testB() {}\nfunc testing(a: Int) {}\n}\n@Test func c() {}",
            ["A.testB", "c"],
        ),
    ],
)
def test_cases(path, source, expected):
    assert graph_of({path: source}).affected_tests(path) == [path]
    assert [
        ".".join(it.names) for it in find_cases(path, code_outline_of(path, source))
    ] == expected


def test_commands():
    sources = CSHARP | SWIFT | {"App/A.cs": "class A {}", "Tests/ShopTests/B.swift": "class B {}"}
    assert commands(sources, Case("App/A.cs", (), ())) == [
        ("App", "dotnet", "test", "App.csproj", "--filter", "FullyQualifiedName~A")
    ]
    assert commands(sources, Case("Tests/ShopTests/B.swift", (), ())) == [
        ("", "swift", "test", "--filter", r"\b(?:B)\b")
    ]
    pest = {"api/composer.json": '{"require-dev": {"pestphp/pest": "3"}}'}
    assert commands(pest, Case("api/tests/A.php", ("adds",), ())) == [
        ("api", "vendor/bin/pest", "tests/A.php")
    ]


@pytest.mark.skipif(not shutil.which("phpunit"), reason="PHPUnit is not installed")
@pytest.mark.parametrize(("names", "count"), [((), 2), (("CartTest", "testA"), 1)])
def test_phpunit_runs_just_what_is_named(tmp_path, names, count):
    passing = "function test%s() { $this->assertTrue(true); }"
    sources = {
        "phpunit.xml": '<phpunit><testsuite name=""><directory>t</directory></testsuite></phpunit>',
        "t/CartTest.php": PHP_TEST % (passing % "A" + passing % "AB"),
        "t/BigCartTest.php": PHP_TEST.replace("Cart", "BigCart") % (passing % "A"),
    }
    (tmp_path / "t").mkdir()
    for path, source in sources.items():
        (tmp_path / path).write_text(source)
    [(_, *command)] = commands(sources, Case("t/CartTest.php", names, ()))
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert f"OK ({count} test" in run.stdout


def test_a_swift_test_that_starts_a_process_may_run_the_packages_programs():
    sources = {
        "Package.swift": '[.executableTarget(name: "tool"), .testTarget(name: "ToolTests")]',
        "Sources/tool/main.swift": "print(1)",
        "Tests/ToolTests/A.swift": "@Test func a() { Process() }",
        "Tests/ToolTests/B.swift": "@Test func b() {}",
    }
    assert graph_of(sources).affected_tests("main.swift") == ["Tests/ToolTests/A.swift"]


def test_a_swift_file_that_extends_a_type_still_uses_it():
    source = "extension Cart {}\nlet cart = Cart()"
    graph = graph_of(SWIFT | {"Sources/Shop/More.swift": source})
    assert 2 in [user.line for user in graph.users("Sources/Shop/Cart.swift", "Cart")]


@pytest.mark.parametrize(
    "before", ["import func C.exit", "func external()", "func f() {\n  g()\n}"]
)
def test_swift_extension_after_a_function(before):
    source = f"{before}\nextension Int {{\n  var twice: Int {{ 2 }}\n  struct Unit {{}}\n}}\n"
    assert used_by("A.swift", "let a = 1.twice", {"B.swift": source}) == "B"
    assert used_by("A.swift", "let a = Int.Unit()", {"B.swift": source}) == "B"


@pytest.mark.parametrize(
    ("path", "units"),
    [
        ("a.php", ["\n public function a() {", "\n/*", "A\\", "'a", "\n", " ", "\n#[", "define("]),
        ("Test.cs", [")\n {", "\n/*", "A.", "\n", " ", ",Test", "class A", "namespace A{"]),
        ("a.swift", ["\nfunc a(", "\n func a() {", "\n/*", "\n", " ", "extension A{"]),
    ],
)
def test_a_repeated_fragment_leaves_the_other_files_their_edges(path, units):
    for unit in units:
        graph = graph_of(PHP | {path: "<?php " + unit * 300, "b.php": "<?php old();"})
        assert graph.dependencies("b.php") == ["lib/old.php"]


def test_a_swift_type_inside_an_extension_hides_no_imported_one():
    sources = SWIFT | {"Sources/App/B.swift": "extension Int { struct Cart {} }"}
    assert "Sources/Shop/Cart" in used_by("Sources/App/A.swift", "import Shop\nCart()", sources)


def test_a_php_class_is_no_test_for_its_name_alone():
    graph = graph_of({"src/Test/EvenTest.php": "<?php class EvenTest extends Node {}"})
    assert graph.affected_tests("EvenTest.php") == []


def test_a_php_function_that_is_only_named_counts_for_tests_alone():
    sources = PHP | {"a.php": "<?php class A { function old() { array_map('old', []); } }"}
    assert [(it.imported, it.kind) for it in graph_of(sources).edges("a.php")] == [
        ("lib/old.php", "string")
    ]
    assert used_by("a.php", "<?php f('old'); old (1);", PHP) == "lib/old"


def test_a_swift_extension_is_imported_by_those_who_name_its_members():
    sources = {"Cart.swift": "struct Cart {}", "Tax.swift": "extension Cart { func tax() {} }"}
    sources |= {"A.swift": "let a = Cart().tax()", "Tests/B.swift": "@Test func b() { Cart() }"}
    graph = graph_of(sources)
    assert graph.importers("Tax.swift") == ["A.swift"]
    assert graph.affected_tests("Tax.swift") == ["Tests/B.swift"]


@pytest.mark.parametrize(("package", "expected"), [("Serilog", 0), ("xunit.v3", 1)])
def test_a_csharp_project_without_a_framework_has_no_tests(package, expected):
    project = f'<Project><PackageReference Include="{package}"/></Project>'
    sources = {"Lib/Lib.csproj": project, "Lib/Testing/A.cs": "class TestResult : Result {}"}
    assert graph_of(sources).stats()["tests"] == expected
