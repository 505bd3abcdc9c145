"""The cache of outlines is keyed by content, and holds one version of each file."""

import gc
import weakref

from stilltrue.checkout import Checkout
from stilltrue.checkout.revision import Revision
from stilltrue.symbols import cache as cache_module
from stilltrue.symbols.cache import SymbolCache
from stilltrue.symbols.dependencies import DependencySearch
from stilltrue.symbols.index import SymbolIndex


def test_an_edit_releases_the_earlier_outline_and_a_mere_save_does_not(repo):
    cache = SymbolCache(Checkout(repo.root))
    repo.write({"a.py": "LIMIT = 1\n"})
    first = weakref.ref(SymbolIndex(cache).outline("a.py"))
    repo.write({"a.py": "LIMIT = 1\n"})
    assert SymbolIndex(cache).outline("a.py") is first()

    repo.write({"a.py": "LIMIT = 2\n"})
    assert SymbolIndex(cache).definition("a.py", "LIMIT").lines == ["LIMIT = 2"]
    gc.collect()
    assert first() is None


def test_the_least_recently_used_outlines_make_way(repo, monkeypatch):
    monkeypatch.setattr(cache_module, "_MAX_PARSED_CHARACTERS", 60)
    repo.write({f"{n}.py": "LIMIT = 1\n" for n in range(8)})
    index = SymbolIndex(SymbolCache(Checkout(repo.root)))
    outlines = [weakref.ref(index.outline(f"{n}.py")) for n in range(8)]
    gc.collect()
    assert [each() is not None for each in outlines] == [False] * 2 + [True] * 6


def test_names_resolve_in_a_revision_that_is_not_checked_out(repo):
    repo.write({"a.py": "from b import rate\n", "b.py": "def rate():\n    return 1\n"})
    repo.commit()
    repo.delete("b.py")
    with Revision(repo.root, "HEAD") as tree:
        search = DependencySearch(SymbolIndex(SymbolCache(tree)))
        path, definition = search.definition_meant("a.py", "rate")
    assert (path, definition.name) == ("b.py", "rate")


def test_declarations_are_scanned_again_only_after_an_edit(repo):
    manifest = '[package]\nname = "shop"\n'
    repo.write(
        {"Cargo.toml": manifest, "src/lib.rs": "mod tax;\n", "src/tax.rs": "", "src/b.rs": ""}
    )
    cache = SymbolCache(Checkout(repo.root))
    assert SymbolIndex(cache).module_files("src/lib.rs", "crate::tax") == ["src/tax.rs"]
    assert cache.declarations("src/lib.rs") is cache.declarations("src/lib.rs")

    repo.write({"src/lib.rs": '#[path = "b.rs"]\nmod tax;\n'})
    assert SymbolIndex(cache).module_files("src/lib.rs", "crate::tax") == ["src/b.rs"]


def test_a_call_parses_a_file_at_most_twice_and_keeps_it_no_longer_than_it_lasts(repo, monkeypatch):
    monkeypatch.setattr(cache_module, "_MAX_PARSED_CHARACTERS", 60)
    repo.write({f"{n}.py": "LIMIT = 1\n" for n in range(8)})
    cache = SymbolCache(Checkout(repo.root))
    index = SymbolIndex(cache)
    first, second, third = ([index.outline(f"{n}.py") for n in range(8)] for _ in range(3))
    assert first[0] is not second[0] is third[0]
    held = weakref.ref(third[0])
    del index, first, second, third
    gc.collect()
    assert held() is None


def uses_of_total(cache):
    index = SymbolIndex(cache)
    with index.consulting() as digests:
        found = DependencySearch(index).of("a.py", index.definition("a.py", "total")).found
    return [(each.path, each.symbol) for each in found], sorted(digests)


def test_answers_outlast_a_dropped_outline_but_not_an_edit(repo, monkeypatch):
    monkeypatch.setattr(cache_module, "_MAX_PARSED_CHARACTERS", 0)
    monkeypatch.setattr(cache_module, "_MIN_OUTLINES", 1)
    repo.write({"a.py": "from b import rate\ndef total():\n    return rate()\n"})
    repo.write({"b.py": "from c import rate\n", "c.py": "def rate():\n    return 1\n"})
    cache, parsed = SymbolCache(Checkout(repo.root)), []
    expected = [("c.py", "rate")], ["a.py", "b.py", "c.py"]
    assert uses_of_total(cache) == expected

    parse = cache._parse
    cache._parse = lambda path, text: parsed.append(path) or parse(path, text)
    assert uses_of_total(cache) == expected
    assert parsed == ["a.py"]

    repo.write({"b.py": "def rate():\n    return 2\n"})
    assert uses_of_total(cache) == ([("b.py", "rate")], ["a.py", "b.py"])


def test_an_edit_during_a_call_leaves_no_answer_for_the_earlier_version(repo):
    repo.write({"a.py": "LIMIT = 1\n"})
    cache = SymbolCache(Checkout(repo.root))
    answers = SymbolIndex(cache).answers("a.py")
    repo.write({"a.py": "def LIMIT(): ...\n"})
    assert answers.kind("LIMIT") == "function"

    repo.write({"a.py": "LIMIT = 1\n"})
    assert SymbolIndex(cache).answers("a.py").kind("LIMIT") == "constant"
