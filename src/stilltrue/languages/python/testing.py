"""Which Python files are tests."""

import re

_TEST_NAME = re.compile(r"test_.*\.py|.*_tests?\.py|tests\.py")
TEST_FOLDERS = {"test", "tests", "testing"}
_TEST_FUNCTION = re.compile(r"^[ \t]*+(?:async )?def (?:test[_A-Z]|load_tests\()", re.MULTILINE)
_TEST_METHOD = re.compile(r"def test\w*+\(\s*+self\s*+[,)]")
_LIBRARY_HELPERS = ("testing.py", "testcase.py", "testcases.py")


def is_test(path: str, source: str) -> bool:
    """By pytest's names; by content in a test folder, or under unittest's looser names."""
    if "test" not in path:
        return False
    *folders, name = path.split("/")
    if _TEST_NAME.fullmatch(name):
        return True
    if name == "conftest.py" or not name.endswith(".py"):
        return False
    has_unittest_name = name.startswith("test")
    if has_unittest_name and name not in _LIBRARY_HELPERS and _TEST_METHOD.search(source):
        return True  # whatever its base class is called
    if TEST_FOLDERS.isdisjoint(folders) and not (has_unittest_name and "TestCase" in source):
        return False
    is_possible = "def test" in source or "def load_tests" in source  # quicker than the pattern
    return is_possible and _TEST_FUNCTION.search(source) is not None
