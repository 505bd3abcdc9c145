"""Which TypeScript and JavaScript files are tests, where no configuration says."""

import re

SCRIPT_EXTENSIONS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
COMPONENT_EXTENSIONS = (".vue", ".svelte", ".astro")
PAGES = (".html", ".htm")
SETUP_FILE = re.compile(
    r"(?:(?:vite|vitest|jest|playwright)[.-](?:config|setup|workspace)|setupTests|\.mocharc)(?:\.\w+)?\.[cm]?[jt]sx?"
)
TEST_NAME = re.compile(r"(?:(?:.*[._-])?(?:test|test-d|spec)|.*\.cy)\.[cm]?[jt]sx?")

_TEST_FOLDERS = {"test", "tests", "spec", "specs", "__tests__", "__test__", "e2e", "cypress"}
_SUPPORT_FOLDERS = {"fixtures", "__fixtures__", "__mocks__"}
_CALL = r"(?:describe|context|it|test|suite|(?:t|tap|Deno|QUnit)\.test)(?:\.\w++)*+[(`]"
_TEST_CALL = re.compile(rf"^[ \t]*+(?:await (?=[\w.]++\([^)]))?{_CALL}", re.MULTILINE)
_TOP_LEVEL_TEST = re.compile(rf"\n{_CALL}\s*+['\"`\[]")
_RUNNER_IMPORT = re.compile(
    r"""['"](?:(?:node|bun):test|vitest|ava|tape?|uvu|mocha|qunit|@jest/globals|@playwright/test)['"]"""
)
_HEAD = 2000  # imports come first, and most files are not tests


def is_script(path: str) -> bool:
    return path.endswith(SCRIPT_EXTENSIONS)


def is_source(path: str) -> bool:
    return path.endswith(SCRIPT_EXTENSIONS + COMPONENT_EXTENSIONS)


def is_test_code(path: str) -> bool:
    """Whether it is named or placed like a test or a test's helper."""
    *folders, name = path.split("/")
    return not _TEST_FOLDERS.isdisjoint(folders) or TEST_NAME.fullmatch(name) is not None


def is_test(path: str, source: str) -> bool:
    """By the runners' usual names, and else by content, since Mocha takes any name."""
    *folders, name = path.split("/")
    if name.endswith(".d.ts"):
        return False
    if TEST_NAME.fullmatch(name):
        return True
    if "__tests__" in folders and _SUPPORT_FOLDERS.isdisjoint(folders):
        return True
    if not _TEST_FOLDERS.isdisjoint(folders) and _TEST_CALL.search(source):
        return True
    if "if (import.meta.vitest" in source:
        return True
    return bool(_RUNNER_IMPORT.search(source, 0, _HEAD) and _TOP_LEVEL_TEST.search(source))
