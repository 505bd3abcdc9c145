"""Names and types in the languages that write them differently from Python."""

from pathlib import Path

import pytest

RUST_AS_TEXT = Path(__file__).with_name("rust_as_text")
"""A file, and the export of a finding that release d468662 stored on it."""

FILES = {
    "src/cart.rs": "struct Cart;\nimpl Cart {\n    fn total(&self) {}\n    fn add(&self) {}\n}\n",
    "Cart.php": "<?php\nnamespace App;\nclass Cart {\n  function total() {}\n}\n",
    "cart.rb": "class Cart\n  def valid?; end\n  def save; end\n  def save!; end\nend\n",
    "cart.cpp": "class Cart {\n  ~Cart() {}\n  int total() { return 1; }\n};\n",
    "Cart.java": "package com.shop;\nclass Cart {\n  int total() { return 1; }\n}\n",
}


def anchored(memory, id):
    return [(each["path"], each["symbol"]) for each in memory.get(id)["anchors"]]


@pytest.mark.parametrize(
    ("path", "written", "symbol"),
    [
        ("src/cart.rs", "Cart::total", "Cart.total"),
        ("src/cart.rs", "crate::cart::Cart::total", "Cart.total"),
        ("src/cart.rs", "Self::total", "Cart.total"),
        ("Cart.php", "$this->total", "Cart.total"),
        ("Cart.php", "App\\Cart::total", "Cart.total"),
        ("cart.rb", "valid?", "Cart.valid?"),
        ("cart.rb", "Cart#save!", "Cart.save!"),
        ("cart.rb", "Cart#save", "Cart.save"),
        ("cart.cpp", "~Cart", "Cart.~Cart"),
        ("Cart.java", "com.shop.Cart#total", "Cart.total"),
    ],
)
def test_a_name_is_understood_in_the_text_and_in_symbols(memory, repo, path, written, symbol):
    repo.write({path: FILES[path]})
    in_text = memory.store(f"Beware, {written} is slow.", file_path=path)
    given = memory.store("It is slow.", file_path=path, symbols=[written])
    assert anchored(memory, in_text) == anchored(memory, given) == [(path, symbol)]


SPREAD = {
    "rs": (
        "struct Cart;\nimpl Cart { fn total(&self) -> u8 { self.tax() } }\n",
        "impl Cart {\n  fn tax(&self) -> u8 { 20 }\n  fn other(&self) -> u8 { 7 }\n}\n",
    ),
    "cs": (
        "partial class Cart { int total() { return tax(); } }\n",
        "partial class Cart {\n  int tax() { return 20; }\n  int other() { return 7; }\n}\n",
    ),
    "rb": (
        "class Cart\n  def total\n    tax\n  end\nend\n",
        "class Cart\n  def tax\n    20\n  end\n  def other\n    7\n  end\nend\n",
    ),
    "swift": (
        "struct Cart { func total() -> Int { return tax() } }\n",
        "extension Cart {\n  func tax() -> Int { 20 }\n  func other() -> Int { 7 }\n}\n",
    ),
    "cpp": (
        "class Cart {\n  int tax();\n  int total() { return tax(); }\n};\n",
        "int Cart::tax() { return 20; }\nint Cart::other() { return 7; }\n",
    ),
}


@pytest.mark.parametrize("extension", SPREAD)
def test_a_type_may_be_spread_over_files(memory, repo, status, extension):
    main = "cart.h" if extension == "cpp" else f"cart.{extension}"
    part = f"more/tax.{extension}"
    repo.write(dict(zip((main, part), SPREAD[extension], strict=True)))
    caller, callee, whole = (
        memory.store(f"`{name}` is exact.", file_path=main)
        for name in ("Cart::total", "Cart::tax", "Cart")
    )
    repo.edit(part, "7", "8")
    assert status(caller) == "fresh"
    assert status(whole).startswith("suspect")
    repo.edit(part, "20", "25")
    assert status(caller).startswith("suspect: Cart.total uses Cart.tax")
    assert status(callee) == "stale: Cart.tax changed"


def test_a_namesake_in_another_module_is_no_part_of_a_type(memory, repo, status):
    error = "struct Error;\nimpl Error { fn code(&self) -> u8 { 1 } }\n"
    repo.write({"net/error.rs": error, "disk/error.rs": error})
    id = memory.store("`Error::code` is stable.", file_path="net/error.rs")
    repo.edit("disk/error.rs", "1", "2")
    assert status(id) == "fresh"


def test_confirm_narrows_a_finding_that_was_stored_on_rust_as_text(memory, repo, status):
    repo.write({"limits.rs": (RUST_AS_TEXT / "limits.rs").read_text("utf-8")})
    memory.import_file(RUST_AS_TEXT / "export.jsonl")
    id = "40bf9d042218"
    assert status(id) == "fresh"
    repo.edit("limits.rs", "80", "90")
    assert status(id) == "suspect: limits.rs changed, though in no line that the finding names"

    memory.confirm(id)
    assert anchored(memory, id) == [("limits.rs", "max_depth")]
    repo.edit("limits.rs", "90", "100")
    assert status(id) == "fresh"
    repo.edit("limits.rs", "4", "5")
    assert status(id) == "stale: max_depth changed"


CSRF = "    class JsonCsrf < Base\n      def call(env)\n        deny(env)\n      end\n    end\n"


def in_modules(code):
    return f"module Rack\n  module Protection\n{code}  end\nend\n"


@pytest.mark.parametrize(
    ("written", "symbol"),
    [
        ("Rack::Protection::JsonCsrf.call", "JsonCsrf.call"),
        ("Rack::Protection::JsonCsrf#call", "JsonCsrf.call"),
        ("Protection::JsonCsrf.call", "JsonCsrf.call"),
        ("Rack::Protection::JsonCsrf", "JsonCsrf"),
    ],
)
@pytest.mark.parametrize(
    "code",
    [
        in_modules(CSRF),
        CSRF.replace("JsonCsrf", "Rack::Protection::JsonCsrf"),
        f"module Rack::Protection\n{CSRF}end\n",
    ],
    ids=["nested", "compact", "mixed"],
)
def test_a_ruby_name_may_have_all_its_modules(memory, repo, code, written, symbol):
    repo.write({"csrf.rb": code})
    in_text = memory.store(f"Beware, `{written}` is slow.", file_path="csrf.rb")
    given = memory.store("It is slow.", file_path="csrf.rb", symbols=[written])
    assert anchored(memory, in_text) == anchored(memory, given) == [("csrf.rb", symbol)]


@pytest.mark.parametrize(
    ("outer", "moved"),
    [
        ("module Rack", f"module Rack\n{CSRF}end\n"),
        ("class Rack", f"class Rack\n{CSRF}end\n"),
        ("module Rack", CSRF.replace("JsonCsrf", "Rack::JsonCsrf")),
        ("class Rack", CSRF.replace("JsonCsrf", "Rack::JsonCsrf")),
    ],
)
@pytest.mark.parametrize("symbol", ["JsonCsrf", "JsonCsrf.call"])
def test_a_nested_ruby_class_may_move_to_its_own_file(memory, repo, status, outer, moved, symbol):
    repo.write({"rack.rb": f"{outer}\n  def version; 1; end\n{CSRF}end\n"})
    id = memory.store("It denies.", file_path="rack.rb", symbols=[symbol])
    repo.write({"rack.rb": f"{outer}\n  def version; 1; end\nend\n", "rack/json_csrf.rb": moved})
    assert "gone" not in status(id)
    assert anchored(memory, id)[0][0] == "rack/json_csrf.rb"
