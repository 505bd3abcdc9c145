"""What is particular to C, C++, Ruby, PHP and Swift."""

from pathlib import Path

import pytest

from stilltrue import CodebaseMemory
from stilltrue.languages.registry import language_of

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def memory(repo):
    with CodebaseMemory(root=repo.root, embedder=lambda texts: [[1.0]] * len(texts)) as opened:
        yield opened


def outline(path, text):
    return language_of(path).outline(path, text)


def is_same(path, symbol, one, other):
    tokens = [outline(path, text).find(symbol).tokens for text in (one, other)]
    return tokens[0] == tokens[1]


@pytest.mark.parametrize(
    ("path", "symbol", "text", "old", "new"),
    [
        ("a.c", "f", "#if A\nint f() {}\n#endif", "if A", "if B"),
        ("a.c", "f", "#if A\n#else\nint f() {}\n#endif", "if A", "if B"),
        ("a.c", "f", "#if A\n//\nint f() {}\n#endif", "//", "#else"),
        ("a.h", "N", "#ifndef N\n#define N 8\n#endif", "ifndef", "ifdef"),
        ("a.h", "F", "#define F(x) \\\n a(); /* c */ \\\n b();", "b()", "c()"),
        ("a.cc", "A.f", "class A { int f() LOCKS_IT(m) { g(); } };", "g()", "h()"),
        ("a.cc", "A.f", "class A { public: int f() {} };", "public", "protected"),
        ("a.cc", "A.f", "class A { int f(); };", "class", "struct"),
        ("a.cc", "A.f", "class A { private: class B { public: }; int f(); };", "private", "public"),
        ("a.cc", "A.f", "class A { [[nodiscard]] int f() {} };", "nodiscard", "deprecated"),
        ("a.cc", "f", "template <class T>\nint f() {}", "class T", "int T"),
        ("a.rb", "A.f", "class A\n public\n def f; end\nend", "public", "private"),
        ("a.rb", "A.f", "class A\n def f; end\n private :g\nend", ":g", ":f"),
        (
            "a.rb",
            "A.f",
            "class A\n class << self\n def f; end\n end\nend",
            "class << self",
            "begin",
        ),
        ("a.rb", "A.f", "class A\n if OLD\n else\n def f; end\n end\nend", "OLD", "NEW"),
        ("a.rb", "A.f", "class A\n def f; end unless OLD\nend", "unless", "if"),
        ("a.php", "f", "<?php if (OLD) { function f() {} }", "OLD", "YOUNG"),
        ("a.php", "A.f", "<?php class A { #[Pure]\n function f() {} }", "Pure", "Route"),
        ("a.swift", "A.f", "class A {\n#if DEBUG\nfunc f() {}\n#endif\n}", "DEBUG", "TEST"),
        ("a.swift", "A.f", "public extension A { func f() {} }", "public", "private"),
        ("a.swift", "A.f", "extension A where T: B { func f() {} }", "B", "C"),
    ],
)
def test_the_code_that_governs_a_definition_counts(path, symbol, text, old, new):
    assert not is_same(path, symbol, text, text.replace(old, new))


@pytest.mark.parametrize(
    ("path", "symbol", "text", "old", "new"),
    [
        ("a.h", "f", "// (c)\n#ifndef A_H\n#define A_H\nint f();\n#endif", "A_H", "B_H"),
        ("a.c", "f", "#if A\n#endif\nint f() {}", "if A", "if B"),
        ("a.c", "f", "#if A&&B\nint f() {}\n#endif", "if A&&B", " if A && \\\n B /* c */"),
        ("a.cc", "A.f", "class A { public: int f(); private: int g(); };", "private", "public"),
        ("a.cc", "A.f", "struct A { /* private: */ int f(); };", "private", "public"),
        ("a.rb", "A.f", "class A\n def f; end\n public\n def g; end\nend", "public", "private"),
        ("a.rb", "A.f", "class A\n public\n def self.f; end\nend", "public", "private"),
        ("a.swift", "A.f", "class A { func f() {} }\npublic extension A {}", "public", "private"),
    ],
)
def test_the_code_that_governs_others_does_not(path, symbol, text, old, new):
    assert is_same(path, symbol, text, text.replace(old, new))


@pytest.mark.parametrize(
    ("path", "one", "other", "expected"),
    [
        ("a.c", 'T s = L"a" L"b";', 'T s = L"ab";', True),
        ("a.c", 'T s = "a" L"b";', 'T s = "ab";', False),
        ("a.c", '#include <b.h>\n#include "a.h"', '#include "a.h"\n#include <b.h>', True),
        ("a.c", "{\n#include <b>\n#include <a>\n}", "{\n#include <a>\n#include <b>\n}", False),
        ("a.rb", "A = <<-T\na\n b\nT", "A = <<~U\n  a\n   b\n  U", True),
        ("a.rb", "A = <<-T\n a\nT", "A = <<~T\n a\nT", False),
        ("a.rb", "A = <<T\n\\n\nT", "A = <<'T'\n\\n\nT", False),
        ("a.php", r"'\d+$'", r'"\d+$"', True),
        ("a.php", r"'\n'", r'"\n"', False),
        ("a.php", r'"\{$a}"', r'"\\{$a}"', False),
        ("a.php", "'{$a}'", '"{$a}"', False),
        ("a.php", "!$a instanceof B", "!($a instanceof B)", True),
        ("a.php", "!$a instanceof B", "(!$a) instanceof B", False),
        ("a.php", "(new A)->f(($b * 2) + 1)", "new A()->f($b * 2 + 1)", True),
        ("a.php", "(new $a)->b", "new $a->b", False),
        ("a.php", "($a + 1) * 2", "$a + 1 * 2", False),
        ("a.php", "$a - ($b - $c)", "$a - $b - $c", False),
        ("a.php", "(-$a) ** 2", "-$a ** 2", False),
        ("a.php", "(int) ($a / 2)", "(int) $a / 2", False),
        ("a.php", "($a->f)()", "$a->f()", False),
        ("a.php", "$a = ($b and $c)", "$a = $b and $c", False),
        ("a.php", "($a && $b = $c) || $d", "$a && $b = $c || $d", False),
        ("a.php", "($a ? 1 : 2) ? 3 : 4", "$a ? 1 : 2 ? 3 : 4", False),
        ("a.php", "($a['f'])()", '$a["f"]()', True),
        ("a.php", "$a && $b = f()", "$a && ($b = f())", True),
        ("a.php", "((int) $a) + 1", "(int) $a + 1", True),
        ("a.php", "((int) $a) ** 2", "(int) $a ** 2", False),
        ("a.php", "(int) ($a + 1)", "(int) $a + 1", False),
        ("a.php", "\"{$a['k']}\"", '"{$a["k"]}"', True),
        ("a.php", r'"\{$a->b}"', r'"\\{$a->b}"', False),
        ("a.php", "<<< T\na\nT", "<<<T\n  a\n  T", True),
        ("a.php", "(int) ($a instanceof B)", "(int) $a instanceof B", False),
        ("a.php", "$a instanceof (B)", "$a instanceof B", False),
        ("a.php", "f(($a))", "f($a)", False),
        ("a.php", "(int) '1' . '2'", "(int) '12'", False),
    ],
)  # fmt: skip
def test_spellings(path, one, other, expected):
    if path.endswith(".php"):
        one, other = f"<?php {one};", f"<?php {other};"
    assert is_same(path, "", one, other) is expected


@pytest.mark.parametrize("rejected", ["", "\ndone(.success(()))"], ids=["parsed", "rejected"])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("g(a: 1, b: [1, 2])", "g(\n  a: 1,\n  b: [\n 1,\n 2,\n ]\n)"),
        ("xs.map { $0 }.first", "xs\n  .map {\n $0\n }\n  .first"),
        ("guard let a, b else { return }", "guard\n let a,\n b\nelse {\n return\n}"),
        ("if a && b { c() } else { d() }", "if a\n && b\n{\n c()\n}\nelse {\n d()\n}"),
        ("let a = b ? c : d ?? e + 1", "let a =\n b\n ? c\n : d\n ?? e\n + 1"),
        ("g { a in a }", "g {\n a in\n a\n}"),
        ("switch a { case .b, .c: d() }", "switch a {\ncase .b,\n .c:\n d()\n}"),
        ("a(); b()", "a() // note\n/* note */\nb()"),
        ("func g<T>(a: T) -> T where T: U { a }", "func g<T>(\na: T\n)\n-> T\nwhere T: U\n{\na\n}"),
        ("@MainActor func g() {}", "@MainActor\nfunc g() {}"),
        ('let a = """\n b\n """', 'let a = """\n     b\n     """'),
        ('let a = #"""\n b\n """#', 'let a = #"""\n     b\n     """#'),
    ],
)
def test_swift_may_be_wrapped_in_any_way(one, other, rejected):
    assert is_same("a.swift", "f", *(f"func f() {{\n{code}{rejected}\n}}" for code in (one, other)))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.swift", 'func f() {\n g(x, "\\(h("a b"))")\n done(.success(()))\n}'),
        ("a.swift", 'func f() {\n g(x, #"" a b ""#)\n done(.success(()))\n}'),
        ("a.rb", 'def f\n g(x, "#{h("a b")}")\n 1 +* 2 3\nend'),
        ("a.rb", "def f\n g(x, %q(a b))\n 1 +* 2 3\nend"),
        ("a.php", '<?php function f() { g(x, "{$h["a b"]}"); 1 +* 2; }'),
        ("a.php", "<?php function f() { g(x, <<<T\na b\nT); 1 +* 2; }"),
    ],
)
def test_in_rejected_code_layout_is_free_and_strings_are_exact(path, text):
    assert outline(path, text).has_errors
    assert is_same(path, "f", text, text.replace("g(x, ", "g(\n x,\n "))
    assert not is_same(path, "f", text, text.replace("a b", "a  b"))


@pytest.mark.parametrize(
    ("path", "written", "symbol"),
    [
        ("cart.rb", "Shop::Cart#total", "Cart.total"),
        ("cart.rb", "Cart.empty?", "Cart.empty?"),
        ("cart.cpp", "shop::Cart::total", "Cart.total"),
        ("cart.cpp", "this->total", "Cart.total"),
        ("cart.c", "total()", "total"),
        ("Cart.php", "$this->total()", "Cart.total"),
        ("Cart.php", "self::total()", "Cart.total"),
        ("Cart.swift", "Cart.total(for:)", "Cart.total"),
        ("Cart.swift", "Cart.isFree", "Cart.isFree"),
    ],
)
def test_names_as_users_write_them(memory, repo, path, written, symbol):
    repo.write({path: (SAMPLES / path).read_text("utf-8")})
    in_text = memory.store(f"`{written}` is slow.", file_path=path)
    given = memory.store("It is slow.", file_path=path, symbols=[written])
    for id in (in_text, given):
        assert [anchor["symbol"] for anchor in memory.get(id)["anchors"]] == [symbol]


@pytest.mark.parametrize("path", ["cart.c", "cart.cpp", "cart.rb", "Cart.php", "Cart.swift"])
def test_a_function_is_followed_when_it_is_saved_on_windows_moved_and_renamed(memory, repo, path):
    text, root = (SAMPLES / path).read_text("utf-8"), Path(repo.root)
    repo.write({path: text})
    id = memory.store("`total()` adds a fee.", file_path=path)
    (root / path).write_text(text, "utf-8-sig", newline="\r\n")
    assert memory.get(id)["status"] == "fresh"
    (root / path).rename(root / f"new_{path}")
    assert memory.get(id)["status"] == "fresh"
    assert memory.get(id)["anchors"][0]["path"] == f"new_{path}"
    (root / f"new_{path}").unlink()
    repo.write({path: text.replace(" total(", " sum(").replace(":total(", ":sum(")
                .replace("def total", "def sum")})  # fmt: skip
    assert "was renamed to" in memory.get(id)["reason"]


def test_a_php_method_has_its_own_lines_beside_a_property_of_its_name():
    text = "<?php class A {\n public $f = 1;\n function g() {}\n function f() {}\n}"
    assert outline("a.php", text).definitions["A.f"].extent == (4, 4)
    assert not is_same("a.php", "A.f", text, text.replace("1", "2"))


@pytest.mark.parametrize(
    "text",
    [
        "typedef struct { int x; } Name;",
        "typedef int (*Name)(void);",
        "typedef int Name;",
        "  typedef struct name_s\n    Name;",
        "enum { Other, Name };",
        "enum kind {\n  Other = 1, /* old */\n  Name\n};",
        "__declspec(noreturn) void Name(int code);",
        "static const struct loop\n    *Name(int code);",
        "#\tdefine\tName 1",
    ],
)
def test_a_declaration_in_c_is_found_without_parsing_however_it_is_wrapped(text):
    assert "Name" in language_of("a.c").declared_names(f"\n{text}")
