"""What is particular to Rust, Java, Kotlin and C#."""

from pathlib import Path
from random import Random

import pytest

from stilltrue import CodebaseMemory
from stilltrue.languages.reading import outline_of
from stilltrue.languages.registry import language_of

IMPL = """#[cfg(unix)]
mod inner {
    #[allow(unused)]
    #[cfg(feature = "x")]
    impl<T: Copy> Priced for Cart<T> where T: Send {
        fn total(&self) -> u32 { 1 }
    }
    impl Other for Cart<u8> {}
}
"""
BRANCHES = """class Cart {
#if FAST
    int Quick() => 1;
#else
    int Total() => 2;
#endif
    int Fee() {
#if TAXED // why
        return 3;
#else
        return Log("a b");
#endif
    }
}
"""
TWO_ENDINGS = 'class Cart {\n  string Total() =>\n#if A\n  "x";\n#else\n  "a b";\n#endif\n}\n'
LOCAL = """class Cart {
    fun rate() = 5
    fun total(): Int {
        val limit = 1
        fun capped(n: Int) = minOf(n, limit) * this.rate()
        fun other() = 2
        return capped(3)
    }
}
"""
MADE = """class Cart
internal actual constructor(val size: Int = 1) {
    init { check(size < 9) }
}

fun make() = Cart()
"""
ANNOTATED = """@Test
fun first() {}
@Timeout(1)
fun second() {}
@Suppress("a") internal inline fun Cart.third() = items.size
@Target(FIELD)
annotation class Marker
"""
STATIC = "class Cart { static Map RATES; static int N; static { RATES.put(1, 2); } }"


def tokens(path, text):
    return language_of(path).outline(path, text).whole.tokens


@pytest.fixture
def verdict(repo):
    def after(files, symbol, old, new):
        """Store a finding on `symbol` in the first file, then edit every file."""
        for path, text in files.items():
            (Path(repo.root) / path).parent.mkdir(exist_ok=True)
            (Path(repo.root) / path).write_text(text, "utf-8")
        with CodebaseMemory(root=repo.root, embedder=lambda texts: [[1.0]] * len(texts)) as memory:
            stored = memory.store("It holds.", file_path=next(iter(files)), symbols=[symbol])
            assert any(old in text for text in files.values())
            for path, text in files.items():
                (Path(repo.root) / path).write_text(text.replace(old, new), "utf-8")
            return memory.get(stored)["status"]

    return after


CASES = [
    ("a.rs", IMPL, "Cart::total", "Priced", "Taxed", "stale"),
    ("a.rs", IMPL, "Cart::total", "Copy", "Clone", "stale"),
    ("a.rs", IMPL, "Cart::total", "Send", "Sync", "stale"),
    ("a.rs", IMPL, "Cart::total", '"x"', '"y"', "stale"),
    ("a.rs", IMPL, "Cart::total", "unix", "windows", "stale"),
    ("a.rs", IMPL, "Cart::total", "unused", "dead_code", "fresh"),
    ("a.rs", IMPL, "Cart::total", "Other", "Another", "fresh"),
    ("a.cs", BRANCHES, "Cart.Total", "FAST", "SLOW", "stale"),
    ("a.cs", BRANCHES, "Cart.Total", "2", "4", "stale"),
    ("a.cs", BRANCHES, "Cart.Total", "1", "4", "fresh"),
    ("a.cs", BRANCHES, "Cart.Fee", "TAXED", "!TAXED", "stale"),
    ("a.cs", BRANCHES, "Cart.Fee", "a b", "a  b", "stale"),
    ("a.cs", BRANCHES, "Cart.Fee", "why", "because", "fresh"),
    ("a.cs", BRANCHES, "Cart.Fee", "Log(", "Log(\n", "fresh"),
    ("a.cs", TWO_ENDINGS, "Cart.Total", "a b", "a  b", "stale"),
    ("a.kt", LOCAL, "capped", "minOf", "maxOf", "stale"),
    ("a.kt", LOCAL, "capped", "= 1", "= 4", "stale"),
    ("a.kt", LOCAL, "capped", "5", "4", "suspect"),
    ("a.kt", LOCAL, "capped", "2", "4", "fresh"),
    ("a.kt", MADE, "Cart.constructor", "internal", "private", "suspect"),
    ("a.kt", MADE, "Cart.constructor", "Cart\n", "Cart ", "fresh"),
    ("a.kt", MADE, "Cart.size", "1", "2", "stale"),
    ("a.kt", MADE, "make", "1", "2", "suspect"),
    ("a.kt", MADE, "make", "9", "8", "suspect"),
    ("a.kt", ANNOTATED, "second", "1", "2", "stale"),
    ("a.kt", ANNOTATED, "second", "(1)\n", "(1) ", "fresh"),
    ("a.kt", ANNOTATED, "third", '"a"', '"b"', "stale"),
    ("a.kt", ANNOTATED, "Marker", "FIELD", "CLASS", "suspect"),
    ("a.kt", "class Cart { fun total() = 1 }", "Cart.total", " }", "\n}", "fresh"),
    ("A.java", STATIC, "Cart.RATES", "2", "3", "stale"),
    ("a.kt", "val v = (-((7 | 7) - 8))", "v", "8", "9", "stale"),
    ("a.kt", "val Cart.net: Int get() = 1", "Cart.net", "1", "2", "stale"),
    ("A.java", STATIC, "Cart.N", "2", "3", "fresh"),
]


@pytest.mark.parametrize(
    ("path", "text", "symbol", "old", "new", "expected"),
    CASES,
    ids=[f"{path} {symbol} {old}" for path, _, symbol, old, _, _ in CASES],
)
def test_verdicts(verdict, path, text, symbol, old, new, expected):
    assert verdict({path: text}, symbol, old, new) == expected


@pytest.mark.parametrize("old", ["41", "42"], ids=["beside it", "with the type"])
def test_a_method_of_an_imported_rust_type_uses_the_others(verdict, old):
    files = {
        "src/price.rs": "use crate::cart::Cart;\n"
        "impl Cart { fn total(&self) -> u32 { self.fee() + self.net() }\nfn fee(&self) { 41 } }",
        "src/cart.rs": "pub struct Cart;\nimpl Cart { pub fn net(&self) -> u32 { 42 } }",
        "src/lib.rs": "mod cart;\nmod price;",
        "Cargo.toml": '[package]\nname = "shop"',
    }
    assert verdict(files, "Cart::total", old, "7") == "suspect"


def test_a_csharp_method_uses_the_types_in_its_folder(verdict):
    files = {
        "Cart.cs": "class Cart { int Total() => Tax.Rate(); }",
        "Tax.cs": "class Tax { public static int Rate() => 41; }",
    }
    assert verdict(files, "Cart.Total", "41", "42") == "suspect"


BODIES = {
    "a.rs": "fn f() {{ let v = {}; }}",
    "A.java": "class A {{ int v = {}; }}",
    "a.cs": "class A {{ int v = {}; }}",
    "a.kt": "val v = {}",
}


@pytest.mark.parametrize(
    ("path", "one", "other", "is_same"),
    [
        *((path, "(f((a + 1)))", "f(a + 1)", True) for path in BODIES),
        *((path, "!(a == b) && c", "!a == b && c", False) for path in BODIES),
        *((path, "(a + b).c()", "a + b.c()", False) for path in BODIES),
        ("A.java", "(a && b) || (c < 1)", "a && b || c < 1", True),
        ("A.java", "(a ? b : c) ? d : e", "a ? b : c ? d : e", False),
        ("A.java", "(Integer) (-a)", "(Integer) -a", False),
        ("a.rs", "(a.f)()", "a.f()", False),
        ("a.cs", "(a?.b).c", "a?.b.c", False),
        ("a.cs", "(a + b?.c()) * 2", "a + b?.c() * 2", False),
    ],
)
def test_parentheses(path, one, other, is_same):
    first, second = (tokens(path, BODIES[path].format(each)) for each in (one, other))
    assert (first == second) is is_same


@pytest.mark.parametrize("path", BODIES)
def test_expressions_with_the_same_tokens_have_the_same_value(path):
    random, values = Random(path), {}

    def expression(depth):
        if not depth:
            return "7"
        left, right = expression(depth - 1), expression(random.randrange(depth))
        text = f"{left} {random.choice('+-*' if path == 'a.kt' else '+-*&|')} {right}"
        return random.choice((text, f"({text})", f"(-({text}))"))

    for text in (expression(2) for _ in range(600)):
        value = eval(text)  # Python ranks these operators as the four languages do
        assert values.setdefault(tuple(tokens(path, BODIES[path].format(text))), value) == value


def test_rejected_kotlin_ignores_layout_but_not_its_strings():
    broken = 'fun f( {\n  g("a ${h("b c")}")\n  k(1, 2) // note\n'
    assert tokens("a.kt", broken) == tokens("a.kt", broken.replace("1, 2) // note", "\n1,\n2)"))
    assert tokens("a.kt", broken) != tokens("a.kt", broken.replace("b c", "b  c"))


@pytest.mark.parametrize(
    "use",
    ["crate::a::b::fee", "crate::{a::b::fee}", "crate::a::b::{fee}", "crate::a::b::fee as fee"],
)
def test_every_form_of_a_rust_use_binds_the_last_name(use):
    imports = outline_of("src/cart.rs", f"use {use};\n").imports
    assert imports["fee"] == [("crate::a::b", ("fee",))]
