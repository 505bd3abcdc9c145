"""References come from the syntax tree, each with its line and the definition that holds it."""

import pytest

from stilltrue.languages.reading import outline_of

PYTHON = """\
import os

class Cart(Base):
    def total(self):
        "helper() in a docstring"
        x.close()  # helper()
        return (make()
            .price + Parser().parse(strict=LIMIT))

main(os.environ)
"""
TYPESCRIPT = """\
import { Base } from "./base";
class Cart extends Base {
  total(x: ns.Item) {
    this.#sum!.close();
    return make().price + new Parser().parse;
  }
}
main(<Ui.Button>{"helper()"}</Ui.Button>);
"""
GO = """\
package cart
import "io"
func (c *Cart) Total(r io.Reader) {
    c.items.Close()
    build().price = Item{}.Cost()
}
"""


def spelled(reference):
    receiver = "?." if reference.has_unknown_receiver else ""
    call = "()" if reference.is_called else ""
    return f"{reference.line}:{receiver}{'.'.join(reference.chain)}{call}"


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", PYTHON, {
            "Cart": "3:Base",
            "Cart.total": "4:self 6:x.close() 7:make() 8:?.price 8:Parser() 8:Parser.parse() "
                          "8:LIMIT",
            "": "10:main() 10:os.environ",
        }),
        ("a.tsx", TYPESCRIPT, {
            "Cart": "2:Base",
            "Cart.total": "3:ns.Item 4:this.#sum.close() 5:make() 5:?.price 5:Parser() "
                          "5:Parser.parse",
            "": "8:main() 8:Ui.Button()",
        }),
        ("a.go", GO, {
            "Cart.Total": "3:Cart 3:io.Reader 4:c.items.Close() 5:build() 5:?.price 5:Item() "
                          "5:Item.Cost()",
        }),
    ],
)  # fmt: skip
def test_every_reference_is_kept_with_its_line_and_holder(path, text, expected):
    references = outline_of(path, text).references
    assert {name: " ".join(map(spelled, held)) for name, held in references.items()} == expected


def test_a_very_long_chain_of_calls_needs_no_recursion():
    outline = outline_of("a.py", "value = start" + ".step()" * 5000)
    assert sum(each.is_called for each in outline.references["value"]) == 5000
