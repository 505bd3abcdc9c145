"""Which TypeScript and JavaScript files are tests."""

import re

SETUP_FILE = re.compile(
    r"(?:(?:vite|vitest|jest|playwright)[.-](?:config|setup|workspace)|setupTests|\.mocharc)(?:\.\w+)?\.[cm]?[jt]sx?"
)
_TEST_NAME = re.compile(r"(?:.*[._-])?(?:test|test-d|spec)\.[cm]?[jt]sx?")
_TEST_FOLDERS = {"test", "tests", "spec", "__tests__"}
_SUPPORT_FOLDERS = {"fixtures", "__fixtures__", "__mocks__"}
_TEST_CALL = re.compile(
    r"^[ \t]*+(?:describe|it|test|suite|(?:t|tap)\.test)(?:\.\w++)*+\(", re.MULTILINE
)


def is_test(path: str, source: str) -> bool:
    """By Jest's and Vitest's names; in a test folder, by content, since Mocha takes any name."""
    *folders, name = path.split("/")
    if name.endswith(".d.ts"):
        return False
    if _TEST_NAME.fullmatch(name):
        return True
    if "__tests__" in folders and _SUPPORT_FOLDERS.isdisjoint(folders):
        return True
    return not _TEST_FOLDERS.isdisjoint(folders) and _TEST_CALL.search(source) is not None
