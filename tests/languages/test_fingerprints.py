"""Fingerprints keep meaning and drop layout, and never change between releases."""

import ast
import random
from pathlib import Path
from textwrap import dedent

import pytest

import stilltrue
from stilltrue.languages.reading import outline_of


def whole(suffix, text):
    outline = outline_of(f"a.{suffix}", dedent(text))
    assert not outline.has_errors, text
    return outline.whole.fingerprint


ALIKE = [
    ("py", "def f():\n    'Doc.'\n    return 1  # one", "def f():\n\n  return 1"),
    ("py", "f(a, b)", "f(\n    a,\n    b,\n)"),
    ("py", "x = 'it\\'s'", 'x = "it\'s"'),
    ("py", "x = ('a' 'b'\n  'c')", "x = 'abc'"),
    ("py", "x = f'a{b}' 'c'", 'x = f"a{b}c"'),
    ("py", "x = r'\\d'", "x = '\\\\d'"),
    ("py", "x = (a + (b * c))", "x = a + \\\n b * c"),
    ("py", "return (a, b)", "return a, b"),
    ("py", "for (a, b) in (c): pass", "for a, b in c:\n    pass"),
    ("py", "with (a as b, c as d,): pass", "with a as b, c as d: pass"),
    ("py", "x = 0XFF + 1_000", "x = 255 + 1000"),
    ("py", "f(*(a * b), **(c or d))", "f(*a * b, **c or d)"),
    ("py", r"x = '\U0010ffff0 \u00e9'", "x = '\U0010ffff0 é'"),
    ("py", "class A(): pass", "class A: pass"),
    ("py", "a = 1; b = 2", "a = 1\nb = 2"),
    ("ts", "const a = 'x'; // note", 'const a = "x"'),
    ("ts", "f(x => x, { 'a': 1, })", "f((x) => x, {a: 1})"),
    ("ts", "type A =\n | 'a'\n | 'b'", "type A = 'a' | 'b';"),
    ("ts", "x = a ? (b ? c : d) : (e ? f : g)", "x = a ? b ? c : d : e ? f : g"),
    ("ts", "type A = (typeof B)[number]", "type A = typeof B[number]"),
    ("ts", "interface A { 'a': 1, b: 2 }", "interface A {\n a: 1;\n b: 2;\n}"),
    ("tsx", "x = <p>one two</p>", "x = (\n<p>\n one\n two\n</p>\n)"),
    ("go", "func f() { a(); b() } // note", "func f() {\n\ta()\n\tb()\n}"),
    ("go", "var x = T{a: 1}", "var x = T{\n\ta: (1),\n}"),
    ("go", "var x = `a`", 'var x = "a"'),
]
UNLIKE = [
    ("py", "if a:\n    b\n    c", "if a:\n    b\nc"),
    ("py", "@a\ndef f(): pass", "def f(): pass"),
    ("py", "def f(a=1): pass", "def f(a=2): pass"),
    ("py", "def f(a: int): pass", "def f(a: str): pass"),
    ("py", "x = 'a b'", "x = 'a  b'"),
    ("py", "x = '# a'", "x = '# b'"),
    ("py", "x = 'a'", "x = b'a'"),
    ("py", "x = '{a}'", "x = f'{a}'"),
    ("py", "x = r'\\n'", "x = '\\n'"),
    ("py", "x = (a,)", "x = (a)"),
    ("py", "x[a,]", "x[a]"),
    ("py", "f((a, b))", "f(a, b)"),
    ("py", "x = ['a', 'b']", "x = ['a' 'b']"),
    ("py", "(a + b) * c", "a + b * c"),
    ("py", "f(*(a + b) * c)", "f(*a + b * c)"),
    ("py", "a - (b - c)", "a - b - c"),
    ("py", "(a < b) < c", "a < b < c"),
    ("py", "(-a) ** b", "-a ** b"),
    ("py", "assert (a, b)", "assert a, b"),
    ("py", "x = 1", "x = 1.0"),
    ("ts", "f = () => ({})", "f = () => {}"),
    ("ts", "function f() { return\n a }", "function f() { return a }"),
    ("ts", "x = `a ${b}`", "x = `a  ${b}`"),
    ("ts", "x = [a, , b]", "x = [a, b]"),
    ("ts", "x = (a?.b).c", "x = a?.b.c"),
    ("ts", "x = (new A).b", "x = new A.b"),
    ("ts", "let a: (A | B)[]", "let a: A | B[]"),
    ("ts", "x = /a b/", "x = /a  b/"),
    ("go", "var x = (a + b) * c", "var x = a + b*c"),
    ("go", "var x = (*p).f", "var x = *p.f"),
    ("go", 'type T struct{ A int `json:"a"` }', 'type T struct{ A int `json:"b"` }'),
]


@pytest.mark.parametrize(("suffix", "one", "other"), ALIKE)
def test_layout_does_not_count(suffix, one, other):
    assert whole(suffix, one) == whole(suffix, other)


@pytest.mark.parametrize(("suffix", "one", "other"), UNLIKE)
def test_meaning_does(suffix, one, other):
    assert whole(suffix, one) != whole(suffix, other)


def random_expression(rng, depth):
    if not depth:
        return rng.choice(["a", "b", "1", "'s'"])
    form = rng.choice(
        ["{} + {}", "{} - {}", "{} * {}", "{} ** {}", "{} < {}", "{} | {}", "not {}", "-{}",
         "{} if {} else {}", "lambda: {}", "{}, {}", "[{}]", "x[{}]", "{}[0]", "{}()", "{} and b",
         "{} or b", "await {}", "{} in {}", "{},", "f({})", "f(*{})", "[*{}, a]"]
    )  # fmt: skip
    parts = [random_expression(rng, rng.randrange(depth)) for _ in range(form.count("{}"))]
    return form.format(*(f"«{part}»" for part in parts))


def bracketed(rng, expression):
    """With each «marked» part in brackets, or not."""
    text, closers = "", []
    for character in expression:
        if character == "«":
            closers.append(rng.choice([")", ""]))
            text += "(" * len(closers[-1])
        else:
            text += closers.pop() if character == "»" else character
    return f"y = {text}"


def tree(text):
    module = ast.parse(text)
    for node in reversed(list(ast.walk(module))):  # `a or (b or c)` means `a or b or c`
        if isinstance(node, ast.BoolOp):
            node.values = [
                inner
                for value in node.values
                for inner in (
                    value.values if type(getattr(value, "op", 0)) is type(node.op) else [value]
                )
            ]
    return ast.dump(module)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_brackets_that_change_the_tree_always_count():
    rng, differing = random.Random(0), 0
    for _ in range(3000):
        expression = random_expression(rng, 3)
        one, other = bracketed(rng, expression), bracketed(rng, expression)
        try:
            if tree(one) == tree(other):
                continue
        except SyntaxError:
            continue
        differing += 1
        prints = [outline_of("a.py", text).whole.fingerprint for text in (one, other)]
        assert prints[0] != prints[1], (one, other)
    assert differing > 300


def real_functions():
    for file in sorted(Path(stilltrue.__file__).parent.rglob("*.py")):
        for node in ast.parse(file.read_text("utf-8")).body:
            if isinstance(node, ast.FunctionDef):
                yield node, file


def mutate(rng, function):
    """One small edit of meaning, somewhere but in a docstring."""
    docstrings = [n.value for n in ast.walk(function) if isinstance(n, ast.Expr)]
    node = rng.choice([n for n in ast.walk(function) if n not in docstrings])
    match node:
        case ast.Name():
            node.id += "_"
        case ast.Attribute():
            node.attr += "_"
        case ast.Constant(value=str()):
            node.value += " "
        case ast.Constant(value=int()):
            node.value += 2
        case ast.Compare():
            node.ops[0] = ast.GtE()
        case ast.BinOp():
            node.left, node.right = node.right, node.left
        case ast.Call():
            node.args = [ast.Tuple(node.args, ast.Load())]
        case ast.If() | ast.For() | ast.With() if node in function.body and len(node.body) > 1:
            function.body.insert(function.body.index(node) + 1, node.body.pop())
        case ast.FunctionDef():
            node.decorator_list.append(ast.Name("cache", ast.Load()))


def test_small_edits_of_meaning_always_count():
    rng, edits = random.Random(0), 0
    for function, _ in real_functions():
        before = ast.unparse(function)
        for _ in range(4):
            mutate(rng, function)
            if (after := ast.unparse(function)) != before:
                edits += 1
                assert whole("py", before) != whole("py", after), after
            before = after
    assert edits > 200


def test_code_rewritten_from_its_tree_keeps_its_fingerprint():
    for function, file in real_functions():
        source = ast.get_source_segment(file.read_text("utf-8"), function)
        if "\\N{" in source:  # python/1 does not look up characters by name
            continue
        function.decorator_list = []
        assert whole("py", source) == whole("py", ast.unparse(function)), file


GOLDEN = {
    "py": """\
        LIMIT: int = 0x10
        @cache
        async def fetch(url: str, *rest, retries=3, **options) -> list[bytes] | None:
            async with pool as (a, b):
                for n in range(retries):
                    try:
                        yield await a.get(f"{url!r:>{n}}/x" "y", *rest, key=lambda v: -v ** 2)
                    except (OSError, ValueError) as error:
                        raise Failure(b"\\0", {k: v[1:] for k, v in options.items()}) from error
            match url:
                case [1, *_] | {"a": 2.50} if not n:
                    del options["a"]
        class Box[T](Base, metaclass=Meta):
            def get(self): return (self.a or 1) and (b := 2)
        """,
    "tsx": """\
        export const LIMIT = { a: 1e3, 'b': /x+/g, ...rest } as const;
        export async function fetchAll<T extends object>(url: string, n = 3): Promise<T[]> {
          for (const [k, v] of pairs) { if (!k) continue; else await get?.(`${url}/${v!}`); }
          switch (n) { case 1: throw new Failure; default: return (a ?? b) && c; }
        }
        interface Props { title?: string | null }
        class Box extends Base { #n = 1; get size() { return <p id="a">n is {this.#n}</p>; } }
        """,
    "go": """\
        package p
        const (
            A = iota
            B
        )
        type Box[T any] struct { Base; items []T `json:"items"` }
        func (b *Box[T]) Get(keys ...string) (n int, err error) {
            defer func() { recover() }()
            for i, k := range keys { if v, ok := m[k]; ok { n += (i + v) << 1 } }
            select { case x := <-ch: return x, nil; default: }
            return 0, fmt.Errorf("no %q\\n", T{a: 1.50})
        }
        """,
}
# These are in users' databases. If one changes, the fault is in the change, not in this table.
FINGERPRINTS = {
    "py": {
        "": "d109936ad7a264f8",
        "LIMIT": "1b2ef9c96d81bf39",
        "fetch": "763cd64dccde3df4",
        "Box": "f15c76eab7e35d0c",
        "Box.get": "7a39d2f2ffd8ad4f",
    },
    "tsx": {
        "": "030403366cecf3ee",
        "LIMIT": "8634c4fe12db1f95",
        "fetchAll": "1f3475e9050b847f",
        "Props": "230b3bdd7a39272a",
        "Box": "3adeb903583516d7",
        "Box.#n": "3a851999974ecd2c",
        "Box.size": "47c590ab35447f17",
    },
    "go": {
        "": "c5479a038e7135f6",
        "A": "2f64d792c9216b77",
        "B": "285758a25a158580",
        "Box": "72d44db53fc57e4e",
        "Box.Get": "4a2bc3212691dac4",
    },
}


@pytest.mark.parametrize("suffix", GOLDEN)
def test_version_1_fingerprints_are_fixed(suffix):
    outline = outline_of(f"a.{suffix}", dedent(GOLDEN[suffix]))
    assert not outline.has_errors
    found = {name: each.fingerprint for name, each in outline.definitions.items()}
    assert {"": outline.whole.fingerprint, **found} == FINGERPRINTS[suffix]
