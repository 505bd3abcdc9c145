"""Which Python files are tests."""

import re

_TEST_NAME = re.compile(r"test_.*\.py|.*_tests?\.py|tests\.py")
TEST_FOLDERS = {"test", "tests", "testing"}
_TEST_FUNCTION = re.compile(r"^[ \t]*+(?:async )?def test[_A-Z]", re.MULTILINE)


def is_test(path: str, source: str) -> bool:
    """By pytest's names; by content in a test folder, or under unittest's looser names."""
    *folders, name = path.split("/")
    if _TEST_NAME.fullmatch(name):
        return True
    is_unittest = name.startswith("test") and "TestCase" in source
    if name == "conftest.py" or (TEST_FOLDERS.isdisjoint(folders) and not is_unittest):
        return False
    return name.endswith(".py") and _TEST_FUNCTION.search(source) is not None
