"""Which Python files are tests."""

import re

_TEST_NAME = re.compile(r"test_.*\.py|.*_tests?\.py|tests\.py")
TEST_FOLDERS = {"test", "tests", "testing"}
_TEST_FUNCTION = re.compile(r"^[ \t]*+(?:async )?def (?:test[_A-Z]|load_tests\()", re.MULTILINE)
_TEST_METHOD = re.compile(r"^[ \t]++(?:async )?def test\w*+\(\s*+self\s*+[,)]", re.MULTILINE)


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
    if not TEST_FOLDERS.isdisjoint(folders) or (has_unittest_name and "TestCase" in source):
        return bool(_TEST_FUNCTION.search(source) or _TEST_METHOD.search(source))
    # A base class may have any name, but a `testing.py` is more often a library's helpers.
    return has_unittest_name and name != "testing.py" and bool(_TEST_METHOD.search(source))
