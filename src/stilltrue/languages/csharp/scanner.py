"""What a C# file declares and imports, and the names that its code uses."""

import re

from stilltrue.languages.csharp.names import declared_names
from stilltrue.languages.csharp.outline import CSharpOutline, full_name
from stilltrue.languages.engine.facts import Fact, FactScanner, first_uses, without_bodies
from stilltrue.languages.imports import Declaration, Import
from stilltrue.languages.namespaces import NAME, NAMESPACE, import_of, qualified

GLOBAL = "global"
"""Declared by a file that counts for its whole project, in each namespace that it opens there."""

_NAMES = re.compile(
    r"""(?:\A(?=/)|(\.?[^\W\d]\w*+(?:\.\w++)*+))
    (?: \A//[^\n]*+ | [^\w\n.]++
      | \n\s*+(?:(?:namespace|using)\ [\w.]++(?=\s*+[;{])|//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+)?
    )*+""",
    re.VERBOSE,
)
_CONDITION = re.compile(rb"\n[ \t]*+#[ \t]*+(?:if|elif|else|endif)\b[^\n]*+")
_METHOD = re.compile(
    rb"\)\r?\n(?P<indent>[ \t]++)\{\r?"
    rb"(?P<body>(?:\n(?:(?P=indent)[ \t].*+|\r?(?=\n)))*+)(?=\n(?P=indent)\})"
)
_MAY_STATE_FACTS = re.compile(rb"\(this \w|namespace \w|class \w")
_RUNS_UNASKED = re.compile(
    r"\[(?:assembly:|(?:\w++\.)*+(?:ModuleInitializer|SetUpFixture|AssemblyInitialize"
    r"|CollectionDefinition|Binding)\b)"
)
_TEST_ATTRIBUTE = re.compile(
    r"[\[,] *+[\w.]*?(?:Fact|Theory|Test|TestCase|TestCaseSource|TestMethod|TestFixture|TestClass)"
    r"(?:Attribute)? *+[\](,]"
)
_CONCRETE_CLASS = re.compile(r"class(?<!abstract class)(?<!abstract partial class) \w")
_INHERITS_TESTS = re.compile(r"class(?<!abstract class) (?=[^{;]{0,200}?(?:Test|Spec))\w++\s*+:")


def _shortened(source: bytes) -> bytes:
    """Parse every branch of an `#if`. Left to itself, the grammar reads only the first."""
    code = _CONDITION.sub(b"\n", b"\n" + source)[1:]
    return without_bodies(code, _METHOD, _MAY_STATE_FACTS)


_facts = FactScanner(CSharpOutline.grammar, _shortened).facts


def scan(path: str, source: str) -> list[Import]:
    found: list[Import] = []
    for namespace, fact in _placed(source):
        if fact.kind == "namespace":
            found.append((namespace, (), fact.line, NAMESPACE))
        elif fact.kind in ("using", "static"):
            found.append((full_name(fact.text), ("*",), fact.line, 0))
        elif fact.kind == "alias" and (name := full_name(fact.text)):
            found.append(import_of(name, fact.alias, fact.line))
    return found + first_uses(source, _NAMES, NAME)


def declarations(path: str, source: str) -> list[Declaration]:
    """Return the top-level types, and each extension method with a dot before it."""
    found, placed, type_end = set(), _placed(source), 0
    global_starts = {fact.start for _, fact in placed if fact.kind == "global"}
    for namespace, fact in placed:
        if fact.kind == "type" and fact.start >= type_end:
            type_end = fact.end
            found.add((namespace, fact.text))
            if fact.text.endswith("Attribute"):
                found.add((namespace, fact.text.removesuffix("Attribute")))
        elif fact.kind == "extension":
            found.add((namespace, f".{fact.text}"))
        elif fact.kind == "program":
            found.add(("", "Program"))
        elif fact.start in global_starts:
            found.add((full_name(fact.text) if fact.kind == "using" else "", GLOBAL))
    if any(fact.kind == "error" for _, fact in placed) or "extension(" in source:
        namespaces = {namespace for namespace, fact in placed if fact.kind == "namespace"}
        namespaces = namespaces or {*re.findall(r"\bnamespace ([\w.]+)", source)} or {""}
        found.update((each, name) for name in declared_names(source) for each in namespaces)
    if _RUNS_UNASKED.search(source):
        found.add(("", GLOBAL))
    return sorted(found)


def is_test(path: str, source: str) -> bool:
    if not ("Test" in source or "Fact" in source or "Theory" in source or "Spec" in source):
        return False
    is_in_tests = bool(re.search(r"(?i)test|spec", path))
    if (is_in_tests or "using Xunit" in source or "NUnit" in source) and _TEST_ATTRIBUTE.search(
        source
    ):
        return bool(_CONCRETE_CLASS.search(source))
    return is_in_tests and bool(_INHERITS_TESTS.search(source))


def _placed(source: str) -> list[tuple[str, Fact]]:
    """Return each fact with the namespace that it is in, or opens."""
    placed, around = [], [("", len(source) * 4 + 2)]
    for fact in _facts(source):
        while fact.start >= around[-1][1]:
            around.pop()
        if fact.kind == "namespace":
            around.append((qualified(around[-1][0], full_name(fact.text)), fact.end))
        placed.append((around[-1][0], fact))
    return placed
