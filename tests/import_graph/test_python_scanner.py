"""The scanner against `ast`, which it must agree with wherever `ast` can read a file."""

import ast
import random
import sysconfig
from pathlib import Path
from textwrap import indent

import pytest

from benchmarks.graph_checks.python_oracle import statements
from stilltrue.languages.imports import LAZY, MENTIONED, TYPE_ONLY
from stilltrue.languages.python.scanner import scan

IMPORTS = [
    "import a",
    "import a.b as c, d",
    "import a . b",
    "import \\\n  a",
    "from . import a",
    "from .import a",
    "from...a import b as c",
    "from a import(b)",
    "from a \\\n  import b, \\\n  c",
    "from a import (  # it's (not) over\n  b,\n  c as d,  # import e\n)",
    "from importlib import import_module",
    "from é import ü",
]
NOISE = [
    "pass",
    "important = reimport",
    "x = 'import no'",
    'x = "it\'s # not; import no"',
    "x = '''\nimport no\n'''",
    'x = """\\"""\nfrom no import no\ndef f():\n"""',
    "x = r'\\'; import no'",
    "x = '\\\\'",
    "x = 'a\\\nimport no'",
    "x = ''",
    "x = f'{y!r:>{w}} {{ import no'",
    "x = f\"{y['#']} import no\"",
    "x = rf'\\{y}'",
    "x = f'\\N{BULLET}'",
    "x = f'''{\ny}\nimport no'''",
    "x = 1 if'{'else 2",
    "x = [\ny\nfor y in z\nif y\n]",
    "x = (1\nif y\nelse 2)",
    "x = {1: lambda: 2}",
    "x = y[\n1:]",
    "match = case = 1",
    "raise X from y",
]
COMMENTS = ["", "", "", "  # import no", "  # it's", '  # """', "  # \\", "  # a: b; c"]
HEADERS = [
    "def f():",
    "async def f(\n  a: int,\n) -> 'x':",
    "class C:",
    "if x:",
    "if TYPE_CHECKING:",
    "if typing.TYPE_CHECKING:",
    "if not TYPE_CHECKING:",
    "with a as b:",
    "for a in b:",
]


def scanned(source):
    return [
        [module, list(names), line, bool(flags & TYPE_ONLY), bool(flags & LAZY)]
        for module, names, line, flags in scan("m.py", source)
        if not flags & MENTIONED
    ]


def random_line(rng):
    parts = [rng.choice(rng.choice([IMPORTS, NOISE])) for _ in range(rng.choice([1, 1, 1, 2, 3]))]
    return "; ".join(parts) + rng.choice(COMMENTS) + rng.choice(["\n", "\n", "\n\n"])


def random_block(rng, margin=""):
    block = ""
    for _ in range(rng.randint(1, 4)):
        if len(margin) > 4 or rng.random() < 0.6:
            block += margin + random_line(rng)
            continue
        headers = [rng.choice(HEADERS)]
        if headers[0].startswith("if") and rng.random() < 0.4:
            headers.append("else:")
        for header in headers:
            nested = rng.choice(COMMENTS) + "\n" + random_block(rng, margin + "  ")
            block += margin + header + rng.choice([nested, nested, " " + random_line(rng)])
    return block


@pytest.mark.parametrize("seed", range(4))
def test_random_programs(seed):
    rng = random.Random(seed)
    for _ in range(500):
        source = random_block(rng)
        assert scanned(source) == list(statements(ast.parse(source))), source


def test_part_of_the_standard_library():
    library = Path(sysconfig.get_path("stdlib"))
    files = [*library.glob("[a-d]*.py"), *library.glob("importlib/**/*.py")]
    assert len(files) > 20
    for file in files:
        source = file.read_text("utf-8")
        assert scanned(source) == list(statements(ast.parse(source))), file


@pytest.mark.parametrize(
    "literal",
    [
        'f"{x["import no"]}"',
        'f"{f"{f"{x}"}"} import no"',
        "f'{x # it's import no\n}'",
        'f"{"""\nimport no\n"""}"',
        "f'{x:#x}' f\"{x:'>{w}}\"",
        't"{x["k"]}; import no"',
        "'never closed",
    ],
)
def test_syntax_that_ast_may_not_know(literal):
    source = f"x = {literal}\nlazy import a\nlazy from b import c\n"
    assert [module for module, *_ in scanned(source)] == ["a", "b"]


def test_tabs_indent_too():
    source = "def f():\n" + indent("if x:\n\timport a\nimport b\n", "\t") + "import c\n"
    assert [local for *_, local in scanned(source)] == [True, True, False]
