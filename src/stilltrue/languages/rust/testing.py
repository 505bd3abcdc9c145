"""Which Rust files hold tests, and how Cargo is told to run them."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence

from stilltrue.languages.imports import Project, inside
from stilltrue.languages.rust.cargo import MANIFEST, CargoTarget
from stilltrue.languages.rust.crates import Crates
from stilltrue.languages.rust.scanner import code_of

# `#[test]`, and what libraries add: `#[tokio::test]`, `#[rstest]`, `#[test_case(1)]` and the like.
TEST_ATTRIBUTE = re.compile(
    r"""\#\s*+\[\s*+(?:cfg_attr\s*+\([^\[\]]{0,200}?,\s*+)?(?:\w++::)*+
    (?:test(?:_case|_matrix)?|\w*?(?:_|rs|prop)test|quickcheck)\s*+[\](),]""",
    re.VERBOSE,
)
# In a file that is compiled only for tests, a macro may write them.
_TEST_ONLY = re.compile(r"#!?\[cfg\((?:all\()?test\b[^\[\]]*+\]\s*+(?:mod\s++\w++\s*+\{|\w++!)")
_TEST_CRATE = re.compile(r"(?:^|/)tests/(?:[^/]+|[^/]+/main)\.rs$")
_CALLS_MACRO = re.compile(r"^[\w:]++!(?!\s*+\w)", re.MULTILINE)
_MAIN = re.compile(r"\bfn main\b")
_INCLUDED_DOCUMENT = re.compile(r"\bdoc\s*+=\s*+include_str\b")
_FENCE = re.compile(r"^[ \t*>]*+(?:`{3,}+|~{3,}+)(.*)", re.MULTILINE)
_RUST_FENCE = re.compile(r"\s*+$|.*\b(?:rust|no_run|should_panic|compile_fail|edition\d+)\b")


def is_test(path: str, source: str) -> bool:
    return _has_test_functions(path, source) or _has_doc_tests(source)


def _has_test_functions(path: str, source: str) -> bool:
    text = code_of(source).text
    if TEST_ATTRIBUTE.search(text) or _TEST_ONLY.search(text):
        return True
    if "/tests/" in f"/{path}" and _CALLS_MACRO.search(text):
        return True
    return bool(_TEST_CRATE.search(path) and _MAIN.search(text))  # `harness = false`


def _has_doc_tests(source: str) -> bool:
    code = code_of(source)
    openings = _FENCE.findall("\n".join(code.documentation))[::2]
    if any(_RUST_FENCE.match(tags) and "ignore" not in tags for tags in openings):
        return True
    return bool(_INCLUDED_DOCUMENT.search(code.text))


def cargo_arguments(
    project: Project, crates: Crates, tests: Sequence[str], spell: Callable[[str], str]
) -> list[str]:
    """One line of arguments for each run of `cargo test`, since `--doc` mixes with no other."""
    lines: dict[str, None] = {}
    for test in tests:
        source = project.read(test) or ""
        for crate in crates.holding(test):
            target = crate.target
            package = target.package if target else crates.cargo.package_of(test)
            if package is None:  # it is not built by Cargo
                lines[spell(test)] = None
                continue
            manifest = ["--manifest-path", spell(inside(package, MANIFEST))]
            # Where no `mod` is seen to declare the file, any target may hold it.
            for selector in _selectors(target, test, source) if target else [[]]:
                lines[shlex.join(manifest + selector)] = None
    return list(lines)


def _selectors(target: CargoTarget, path: str, source: str) -> Iterator[list[str]]:
    if _has_test_functions(path, source) and target.kind != "build":
        selector = ["--lib"] if target.kind == "lib" else [f"--{target.kind}", target.name]
        if target.required_features:
            selector += "--features", ",".join(target.required_features)
        yield selector
    if target.has_doc_tests and _has_doc_tests(source):
        yield ["--doc"]
