"""What a PHP file declares and imports, and the names that its code uses."""

import re

from stilltrue.languages.engine.facts import FactScanner, first_uses, without_bodies
from stilltrue.languages.imports import BY_PATH, MENTIONED, Declaration, Import
from stilltrue.languages.namespaces import NAME, NAMESPACE, import_of
from stilltrue.languages.php.names import declared_names
from stilltrue.languages.php.outline import PhpOutline, dotted

COMPUTED = 1 << 7
"""A namespace in which the code looks for a class by a name that it computes."""
UNCALLED = 1 << 8
"""With `NAME`: the code never calls it, so a function of that name is at most named in a string."""
FUNCTION = "("
"""Put before a function's name, which is declared both with it and without."""

_METHOD = re.compile(
    rb"\n(?P<indent>[ \t]++)(?:[a-z]++ ){1,3}?function [^{};]{1,500}+\{\r?"
    rb"(?P<body>(?:\n(?:(?P=indent)[ \t].*+|\r?(?=\n)))*+)(?=\n(?P=indent)\})"
)
_RETURNED_ARRAY = re.compile(rb"\nreturn \[(?P<body>(?:\n(?:[ \t].*+|(?=\n)))*+)(?=\n\];)")
_MAY_STATE_FACTS = re.compile(rb"\.php|function \w|class \w")
# Each match is a name and what is passed over after it, which is quicker than searching.
# An array's value that is a phrase is passed over: translations can be most of the words.
# A comment counts from its first `@`, since annotations name classes that frameworks load.
_NAMES = re.compile(
    r"""(\\?[^\W\d][\w\\]*+(?:\ ?\()?)
    (?: (?<=\bfunction)\ \w++ | [^\w\n$:\\-]++ | (?:\$|->|::)\w*+ | [:-]
      | (?<==>\ ')[^'\\\n(\ ]*+\ [^'\\\n(]*+(?=',?\n)
      | \n\s*+(?:namespace\ [\w\\]++|//[^\n?]*+|/\*(?:[^*@]++|\*(?!/))*+)?
    )*+""",
    re.VERBOSE,
)
_SCRIPT = re.compile(r"""["']([\w./-]++)(?<=\.php)["']""")
_GLOBAL_NAME = re.compile(r"""(?:define\(|class_alias\([^,()]++,)\s*+["']?([\w\\]++)""")
_TEST_CLASS = re.compile(r"^[ \t]*+(?:#\[.*\] *+)?(?:<\?php )?(?:final |readonly )*+class \w", re.M)
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|Tests)/")
_TEST_SIGN = re.compile(
    r"TestCase|function test|@test\b|#\[Test\b|extends [\w\\]*(?:Test|TestBase)\b"
)
_PEST_TEST = re.compile(r"^(?:<\?php )?(?:it|test|describe|arch)\(", re.M)


def _shortened(source: bytes) -> bytes:
    code = without_bodies(source, _RETURNED_ARRAY, _MAY_STATE_FACTS)
    return without_bodies(code, _METHOD, _MAY_STATE_FACTS)


_facts = FactScanner(PhpOutline.grammar, _shortened).facts


def scan(path: str, source: str) -> list[Import]:
    facts = _facts(source)
    own = [dotted(fact.prefix) for fact in facts if fact.kind == "namespace"] or [""]
    found: list[Import] = [(namespace, (), 1, NAMESPACE) for namespace in own]
    required = set()
    for fact in facts:
        if fact.kind == "use":
            found.append(import_of(dotted(fact.prefix, fact.text), fact.alias, fact.line))
        elif fact.kind == "require":
            required.update(_SCRIPT.findall(fact.text))
    for script, _, line, _ in first_uses(source, _SCRIPT, 0) if ".php" in source else ():
        found.append((script, (), line, BY_PATH if script in required else BY_PATH | MENTIONED))
    for written, _, line, _ in first_uses(source, _NAMES, NAME):
        name = written.rstrip(" (")
        if name == "__NAMESPACE__":
            found += ((namespace, (), line, COMPUTED) for namespace in own)
        elif "\\" not in name:
            found.append((name, (), line, NAME | UNCALLED if name == written else NAME))
        elif name.endswith("\\"):
            found.append((dotted(name), (), line, COMPUTED))
        else:
            found.append(("." * name.startswith("\\") + dotted(name), (), line, NAME))
    return found


def declarations(path: str, source: str) -> list[Declaration]:
    found, namespace = set(), ""
    for fact in _facts(source):
        if fact.kind == "namespace":
            namespace = dotted(fact.prefix)
        elif fact.kind == "declared":
            found.add((namespace, fact.text))
        elif fact.kind == "function":
            found.update((namespace, mark + fact.text) for mark in ("", FUNCTION))
    if any(fact.kind == "error" for fact in _facts(source)):
        found.update((namespace, name) for name in declared_names(source) if name[0] != ".")
    if "define(" in source or "class_alias(" in source:
        for written in _GLOBAL_NAME.findall(source):
            namespace, _, name = dotted(written).rpartition(".")
            found.add((namespace, name))
    return sorted(found)


def is_test(path: str, source: str) -> bool:
    if "/vendor/" in f"/{path}":
        return False
    if path.endswith("Test.php") and _TEST_CLASS.search(source):
        return bool(_TEST_FOLDER.search(path) or _TEST_SIGN.search(source))
    return "test" in path.lower() and is_pest_test(source)


def is_pest_test(source: str) -> bool:
    return bool(_PEST_TEST.search(source))
