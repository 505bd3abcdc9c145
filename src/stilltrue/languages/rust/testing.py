"""Which Rust files hold tests."""

import re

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
    return has_test_functions(path, source) or has_doc_tests(source)


def has_test_functions(path: str, source: str) -> bool:
    text = code_of(source).text
    if TEST_ATTRIBUTE.search(text) or _TEST_ONLY.search(text):
        return True
    if "/tests/" in f"/{path}" and _CALLS_MACRO.search(text):
        return True
    return bool(_TEST_CRATE.search(path) and _MAIN.search(text))  # `harness = false`


def has_doc_tests(source: str) -> bool:
    code = code_of(source)
    openings = _FENCE.findall("\n".join(code.documentation))[::2]
    if any(_RUST_FENCE.match(tags) and "ignore" not in tags for tags in openings):
        return True
    return bool(_INCLUDED_DOCUMENT.search(code.text))
