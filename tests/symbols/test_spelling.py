"""Names in a finding's text are read as its language spells them."""

import pytest

from stilltrue.freshness.anchoring.mentions import mentions
from stilltrue.languages.registry import language_of
from stilltrue.symbols.spelling import Spelling

PLAIN = language_of("a.py")
ARROWS = PLAIN._replace(member_separators=("::", "->", "\\"), name_prefixes=("$", "~"))
MARKS = PLAIN._replace(name_suffixes=("?", "!"))


@pytest.mark.parametrize(
    ("language", "text", "names"),
    [
        (ARROWS, r"App\Cart::total and $this->total", ["App.Cart.total", "$this.total"]),
        (ARROWS, "`~Cart` and Cart::~Cart() free it", ["~Cart", "Cart.~Cart"]),
        (MARKS, "Cart#valid? and save! raise. Really? Yes!", ["Cart.valid?", "save!"]),
        (MARKS, "`count!=limit`", ["count", "limit"]),
        (PLAIN, "input->output is `valid?`, NOT `None`", ["valid", "None"]),
        (language_of("a.go"), "`New` and `pass` return `nil`", ["New", "pass", "nil"]),
    ],
)
def test_names_are_found_and_joined_with_dots(language, text, names):
    assert mentions(text, Spelling([language])).names == names
