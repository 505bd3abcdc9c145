"""Rust: modules, paths, Cargo's packages, and the tests to run."""

import os
import random
import shlex
import shutil
import subprocess

import pytest

from stilltrue import ImportGraph
from stilltrue.languages.imports import Project
from stilltrue.languages.rust.resolver import RustResolver
from tests.import_graph.building import graph_of, imported_by, runner_lines

# Found now, since each test is given an empty home folder.
RUSTUP_HOME = os.environ.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup")


def manifest(name, rest=""):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n{rest}'


SHOP = {
    "Cargo.toml": manifest("my-shop"),
    "src/lib.rs": "mod macros; pub mod cart; pub mod pay; pub use pay::card::Card as Visa;",
    "src/macros.rs": "#[macro_export] macro_rules! money { () => {} }",
    "src/cart.rs": "pub mod line; pub struct Cart; pub mod inner { pub mod deep; }",
    "src/cart/line.rs": "",
    "src/cart/inner/deep.rs": "pub fn f() {}",
    "src/pay/mod.rs": "pub mod card; mod cash; pub use self::cash::*;",
    "src/pay/card.rs": "pub struct Card;",
    "src/pay/cash.rs": "pub const fn change() {}",
}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("use crate::pay::card::Card;", "src/pay/card.rs"),
        ("use crate::{cart::{self, Cart}, pay::{card::*}};", "src/cart.rs src/pay/card.rs"),
        ("use super::Cart;", "src/cart.rs"),
        ("use super::super::pay::card;", "src/pay/card.rs"),
        ("use super::inner::deep::f;", "src/cart/inner/deep.rs"),
        ("mod tests { use super::*; }", ""),
        ("mod tests { use super::super::Cart; }", "src/cart.rs"),
        ("mod a { fn f() { '}'; } } use super::Cart;", "src/cart.rs"),
        ("fn f<'a>(x: &'a u8) { crate :: pay::card::Card::new() }", "src/pay/card.rs"),
        ("use crate::pay as p; fn f() { p::card::f() }", "src/pay/card.rs src/pay/mod.rs"),
        ("use crate::Visa;", "src/lib.rs src/pay/card.rs"),
        ("use crate::pay::change;", "src/pay/cash.rs src/pay/mod.rs"),
        ("use crate::r#pay::card::MadeByAMacro;", "src/pay/card.rs"),
        ("fn f() { money!() }", "src/macros.rs"),
        ("macro_rules! m { () => { $crate::pay::card::Card } }", "src/pay/card.rs"),
        ("use std::fmt; use pay::card; fn f() { cart::g() }", ""),
        ('#[path = "../pay/cash.rs"] pub mod other;', "src/pay/cash.rs"),
        ("\ufeffuse super::{\r\n  // a\r\n  Cart,\r\n};", "src/cart.rs"),
    ],
)
def test_paths(source, expected):
    assert imported_by("src/cart/line.rs", source, sources=SHOP) == expected


def test_an_edge_has_its_line_and_names():
    source = "\nuse crate::pay::card::{Card, fee};\nfn f() { Card::new() }"
    edges = graph_of(SHOP | {"src/cart/line.rs": source}).edges("line.rs")
    assert [(e.imported, e.line, e.names, e.kind) for e in edges] == [
        ("src/pay/card.rs", 2, ("Card", "fee"), "import"),
        ("src/cart.rs", None, (), "implicit"),
    ]


def test_comments_and_strings_never_count():
    decoy = "crate::pay::card::Card"
    hiding = [
        "// {}\n",
        "/* /* */ {} */",
        '"\\" {}"',
        'r#"" {}"#',
        'br"{}\\"',
        "/// {}\n",
        '"\n{}"',
    ]
    harmless = ["'\"'", "'\\''", "b'{'", "&'a T", "'\\u{7d}'", "{ }", "a / b", "r#fn"]
    pieces = [each.format(f"use {decoy}; {decoy}") for each in hiding] + harmless
    rng = random.Random(0)
    for _ in range(100):
        source = " ".join(rng.choices(pieces, k=8)) + " use super::Cart;"
        assert imported_by("src/cart/line.rs", source, sources=SHOP) == "src/cart.rs", source


def test_path_attributes_and_included_files():
    library = """
        #[cfg_attr(unix, path = "os/unix.rs")] #[cfg_attr(windows, path = "os/windows.rs")] mod os;
        const A: &str = include_str!("../a.sql");
        const B: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/b.bin"));
    """
    sources = {"Cargo.toml": manifest("a"), "src/lib.rs": library, "src/os/unix.rs": "mod fd;"}
    graph = graph_of(sources, "src/os/windows.rs src/os/fd.rs a.sql b.bin")
    expected = ["src/os/unix.rs", "src/os/windows.rs", "a.sql", "b.bin"]
    assert [edge.imported for edge in graph.edges("lib.rs")] == expected
    assert graph.dependencies("unix.rs") == ["src/os/fd.rs"]


def test_circles_of_reexports_and_deep_nesting_end():
    library = "pub mod a { pub use crate::b::{X, *}; } pub mod b { pub use crate::a::{X, *}; }"
    library += "mod c; use a::{X, Y};" + "mod m {" * 5000
    assert imported_by("src/lib.rs", library, "src/c.rs") == "src/c.rs"


def test_the_first_edition_starts_from_the_root():
    sources = SHOP | {"Cargo.toml": '[package]\nname = "old"'}
    assert imported_by("src/cart/line.rs", "use pay::card;", sources=sources) == "src/pay/card.rs"


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        ('my-shop = { path = "../shop" }', "my_shop"),
        ('store = { path = "../shop", package = "my-shop" }', "store"),
        ("shared-shop.workspace = true", "shared_shop"),
        ('my-shop = "0.1"', "my_shop"),
    ],
)
def test_a_workspace(entry, name):
    sources = {f"shop/{path}": text for path, text in SHOP.items()}
    sources["Cargo.toml"] = """
        [workspace.dependencies]
        shared-shop = { path = "shop", package = "my-shop" }
        [patch.crates-io]
        my-shop = { path = "shop" }
    """
    sources["app/Cargo.toml"] = manifest("app", f"[dependencies]\n{entry}")
    found = imported_by("app/src/main.rs", f"use {name}::cart::Cart;", sources=sources)
    assert found == "shop/src/cart.rs"


def test_module_files():
    resolver = RustResolver(Project(frozenset(SHOP), SHOP.get))
    assert resolver.module_files("src/cart/line.rs", "crate::pay::card") == ["src/pay/card.rs"]
    assert resolver.module_files("src/cart/line.rs", "super") == ["src/cart.rs"]
    assert resolver.module_files("src/cart/line.rs", "super::Cart") == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#[test] fn a() {}", True),
        ('#[tokio::test(flavor = "x")] async fn a() {}', True),
        ("#[rstest] fn a() {}", True),
        ("#[cfg(test)] mod tests { cases!(); }", True),
        ("/// ```\n/// f();\n/// ```\nfn f() {}", True),
        ("/// ```text\n/// a\n/// ```\n/// ```rust,ignore\n/// ```\nfn f() {}", False),
        ('// #[test]\nconst A: &str = "#[test]"; #[cfg(test)] mod tests;', False),
    ],
)
def test_which_files_are_tests(source, expected):
    assert graph_of({"src/lib.rs": source}).stats()["tests"] == expected


def test_a_macro_or_a_main_function_may_run_the_tests_in_a_test_folder():
    sources = {
        "tests/all/main.rs": "mod cases; mod util; fn main() {}",
        "tests/all/cases.rs": "check!(empty, 0);",
        "tests/all/util.rs": "macro_rules! check { () => {} }",
    }
    assert {*graph_of(sources).affected_tests("util.rs")} == {
        "tests/all/main.rs",
        "tests/all/cases.rs",
    }


WORKSPACE = {
    "Cargo.toml": '[workspace]\nmembers = ["my shop", "other"]\nresolver = "2"',
    "my shop/Cargo.toml": manifest(
        "shop",
        '[features]\nx = []\n[[test]]\nname = "it"\npath = "it.rs"\nrequired-features = ["x"]',
    ),
    "my shop/build.rs": "fn main() {}",
    "my shop/src/lib.rs": "mod sums;\n/// ```\n/// shop::Cart.sum();\n/// ```\npub struct Cart;",
    "my shop/src/sums.rs": "impl crate::Cart { pub fn sum(&self) {} } #[test] fn unit() {}",
    "my shop/src/main.rs": "fn main() {}",
    "my shop/it.rs": '#[test] fn runs() { let _ = env!("CARGO_BIN_EXE_shop"); }',
    "other/Cargo.toml": manifest("other"),
    "other/src/lib.rs": "#[test] fn apart() {}",
}


def test_tests_follow_impl_blocks_programs_and_build_scripts():
    graph = graph_of(WORKSPACE)
    whole = {"my shop/it.rs", "my shop/src/lib.rs", "my shop/src/sums.rs"}
    assert {*graph.affected_tests("sums.rs")} == {*graph.affected_tests("build.rs")} == whole
    assert graph.affected_tests("main.rs") == graph.affected_tests("it.rs") == ["my shop/it.rs"]


@pytest.mark.skipif(not shutil.which("cargo"), reason="needs cargo")
def test_cargo_runs_what_is_printed(tmp_path, monkeypatch):
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)
    lines = runner_lines(tmp_path, WORKSPACE, "my shop/src/sums.rs")
    assert [line.removeprefix("--manifest-path 'my shop/Cargo.toml' ") for line in lines] == [
        "--lib",
        "--doc",
        "--test it --features x",
    ]
    for line in lines:
        command = ["cargo", "test", "--offline", "--target-dir=target", *shlex.split(line)]
        assert "1 passed" in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_a_broken_manifest_is_reported():
    graph = graph_of(SHOP | {"Cargo.toml": "[package"})
    assert graph.stats()["skipped_files"] == {"Cargo.toml": "not valid TOML"}
    assert "src/cart.rs" in graph.dependencies("lib.rs")


def test_an_edit_to_a_reexport_moves_the_edges_of_other_files(tmp_path):
    runner_lines(tmp_path, SHOP | {"src/cart/line.rs": "use crate::Visa;"}, "src/lib.rs")
    graph = ImportGraph.from_directory(tmp_path)
    (tmp_path / "src/lib.rs").write_text("pub mod cart; pub use cart::Cart as Visa;")
    assert graph.refresh().dependencies("line.rs") == ["src/cart.rs", "src/lib.rs"]
