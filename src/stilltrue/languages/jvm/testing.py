"""Which Java and Kotlin files hold tests."""

import re

from stilltrue.languages.jvm.builds import (
    is_test_code,
    source_set,
)
from stilltrue.languages.jvm.code import code_of, top_level
from stilltrue.languages.jvm.scanner import package_of

TEST_ANNOTATION = re.compile(
    r"@(?:\w++\.)*+(?:Test|(?:Parameterized|Repeated|Arch)Test|Test(?:Factory|Template)"
    r"|Theory|Property|RunWith|Suite|Nested)\b"
)
_CLASS = re.compile(
    r"(?<![\w$.:])(?P<abstract>abstract\s++(?:(?!class\b)[a-z]++\s++){0,3}+)?"
    r"(?:class|object)\s++(?P<name>[\w$]++)(?=(?P<header>(?:(?!\bclass\b)[^{]){0,400}+))"
)
_INHERITS = re.compile(r"\b(?:extends|implements)\b|:")
_TEST_NAME = re.compile(r"\bTest|(?:Tests?|TestCase|IT|ITCase|Spec|Contract)(?:Base)?\b")


def is_test(path: str, source: str) -> bool:
    """Whether a class in it has tests, of its own or by inheritance, and can be run."""
    if source_set(path) and not is_test_code(path):
        return False
    text = code_of(path, source).text
    classes = _concrete_classes(text)
    if TEST_ANNOTATION.search(text) and (classes or _extends_itself(text)):
        return True
    return is_test_code(path) and any(
        _INHERITS.search(found["header"]) and _TEST_NAME.search(found["name"] + found["header"])
        for found in classes
    )


def _concrete_classes(code: str) -> list[re.Match[str]]:
    return [found for found in _CLASS.finditer(top_level(code)) if not found["abstract"]]


def _extends_itself(code: str) -> bool:
    """Whether an abstract class has a subclass inside it, which a runner finds."""
    outer = _CLASS.search(code)
    return bool(outer and re.search(rf"\bextends\s++{re.escape(outer['name'])}\s*+\{{", code))


def class_names(path: str, source: str) -> list[str]:
    """The full names of a file's classes. A `*` stands for the classes inside an abstract one."""
    text = code_of(path, source).text
    stem = path.rpartition("/")[2].rpartition(".")[0]
    names = [found["name"] for found in _concrete_classes(text)] or [f"{stem}*"]
    package = package_of(text)
    return [f"{package}.{name}" if package else name for name in names]
