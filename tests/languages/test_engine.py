"""The languages that are read by a query and a table. Each sample is the same shopping cart."""

import re
from pathlib import Path
from random import Random

import pytest

from stilltrue import CodebaseMemory
from stilltrue.languages.registry import language_of

SAMPLES = Path(__file__).parent / "samples"
# Fingerprints are stored data. CONTRIBUTING.md says what to do if one of these changes.
GOLDEN = {
    "Cart.cs": "8b0de89328a9a2a4",
    "Cart.java": "d4a6489ff5ba31ba",
    "Cart.kt": "7795675d76ad171c",
    "Cart.php": "aeab754de8aa4e00",
    "Cart.swift": "502b90057171680e",
    "cart.c": "bc338118f1d89e84",
    "cart.cpp": "a495d3dc663793c5",
    "cart.rb": "0155128040627a30",
    "cart.rs": "6416d8d97593db82",
}
each_sample = pytest.mark.parametrize("path", GOLDEN)


def sample(path):
    return (SAMPLES / path).read_text("utf-8")


def total_in(path):
    return "total" if path.endswith(".c") else "Cart.total"


def outline(path, text):
    return language_of(path).outline(path, text)


def fingerprint(path, text):
    return outline(path, text).definitions[total_in(path)].fingerprint


@each_sample
def test_fingerprints_are_those_that_users_stored(path):
    assert fingerprint(path, sample(path)) == GOLDEN[path]


@each_sample
def test_comments_and_indentation_change_no_fingerprint(path):
    random, comment = Random(path), " # note" if path.endswith(".rb") else " // note"
    for _ in range(10):
        lines = [
            " " * random.randrange(9) + line.strip() + random.choice(("", comment, "\n"))
            if line.startswith(" ") and "SQL" not in line
            else line
            for line in sample(path).split("\n")
        ]
        assert fingerprint(path, "\n".join(lines)) == GOLDEN[path]


@each_sample
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (r"\+ 7", "- 7", "stale"),
        ('"a b', '"a  b', "stale"),
        (r"\b41\b", "42", "suspect"),
        (r"\b3\b", "4", "suspect"),
        (r"\b55\b", "56", "fresh"),
    ],
    ids=["own code", "own string", "callee", "inherited callee", "sibling"],
)
def test_verdicts(repo, path, old, new, expected):
    file = Path(repo.root) / path
    file.write_text(sample(path), "utf-8")
    with CodebaseMemory(root=repo.root, embedder=lambda texts: [[1.0]] * len(texts)) as memory:
        stored = memory.store("It adds a fee.", file_path=path, symbols=[total_in(path)])
        edited, count = re.subn(old, new, sample(path))
        assert count == 1
        file.write_text(edited, "utf-8")
        assert memory.get(stored)["status"] == expected


@pytest.mark.parametrize(
    ("path", "one", "other", "is_same"),
    [
        ("a.rs", "fn f() { g(|x| x, (1, 2)); }", "fn f() { g(|x| { x }, (1, 2,),); }", True),
        ("a.rs", "fn f() { g((1,)) }", "fn f() { g((1)) }", False),
        ("a.rs", "fn f() { g() }", "fn f() { g(); }", False),
        ("a.rs", "use b::{y, x};\nuse a;", "use a;\nuse b::{x, y};", True),
        ("A.java", 'class A { String s = "a" + "b"; }', 'class A { String s = "ab"; }', True),
        ("a.kt", "fun f() { a(); b(1,) }", "fun f() {\n a()\n b(1)\n}", True),
        ("a.kt", "fun f() {\n a\n -b\n}", "fun f() {\n a -b\n}", False),
        ("a.rb", "f 'a', :k => 1 do |x| x end", 'f("a", k: 1) { |x| x }', True),
        ("a.rb", "f '#{a}'", 'f "#{a}"', False),
        ("a.rb", "A = <<~T\n  a\nT", "A = <<~T\n    a\nT", True),
        ("a.rb", "A = <<~T\n  a\nT", "A = <<~T\n  b\nT", False),
        ("a.php", "<?php f(array('a'), NULL);", '<?php f(["a",], null);', True),
        ("a.php", "<?php f('$a');", '<?php f("$a");', False),
        ("a.c", 'char *s = "a" "b";', 'char* s = "ab";', True),
        ("a.c", "#define F(x) x", "#define F (x) x", False),
        ("a.swift", "let a = try? f()", "let a = try! f()", False),
    ],
)
def test_spellings(path, one, other, is_same):
    tokens = [outline(path, text).whole.tokens for text in (one, other)]
    assert (tokens[0] == tokens[1]) is is_same


@each_sample
def test_deep_nesting_is_read_without_recursion(path):
    deep = sample(path).replace("+ 7", f"+ {'(' * 3000}7{')' * 3000}")
    parsed = outline(path, deep)
    assert list(parsed.usage.mentions_in(parsed.definitions[total_in(path)]))
    assert fingerprint(path, deep) != fingerprint(path, deep.replace("7)", "8)"))


def test_a_word_before_a_ruby_method_is_part_of_it():
    definitions = outline("a.rb", "class A\n  private def f\n  end\nend").definitions
    assert list(definitions) == ["A", "A.f"]
    assert definitions["A.f"].tokens[:3] == ["private", "(", "def"]
