"""A file's impact sees through `__init__.py` and `index.ts`."""

import pytest

from stilltrue import ImportGraph
from tests.import_graph.building import graph_of

CART = "class Cart: ...\n\n\ndef total(): ...\n"
PRICE = "export class Price {}\nexport default function round() {}\n"


def through(files, path):
    data = ImportGraph().build_from_files(files).impact(path)
    return {each["path"]: each["names"] for each in data.get("through_index", [])}


@pytest.mark.parametrize(
    ("index", "user", "names"),
    [
        ("from .cart import Cart", "from shop import Cart, Tax", ("Cart",)),
        ("from .cart import Cart as Basket", "from shop import Basket as B", ("Basket",)),
        ("from .cart import *", "from shop import total, Cart", ("Cart", "total")),
        ("from .cart import *", "from shop import *\ntotal()", ("total",)),
        ("from .cart import Cart, total", "import shop\nshop.Cart()\nother.total()", ("Cart",)),
        ("from .cart import Cart", "import shop as s\ns.Cart()", ("Cart",)),
        ("from .cart import Cart", "from shop import Tax", None),
        ("from .cart import Cart", "import shop\nshop.Tax()", None),
        ("def f():\n    from .cart import Cart", "from shop import Cart", None),
    ],
)
def test_python(index, user, names):
    files = {"shop/cart.py": CART, "shop/__init__.py": f"{index}\nclass Tax: ...", "app.py": user}
    assert through(files, "shop/cart.py") == ({"app.py": names} if names else {})


@pytest.mark.parametrize(
    ("index", "user", "names"),
    [
        ("export * from './price'", "import {Price, Tax} from './lib'", ("Price",)),
        ("export {Price as P} from './price'", "import type {P} from './lib'", ("P",)),
        ("export {default as r} from './price'", "import {r} from './lib'", ("r",)),
        ("export * as p from './price'", "import {p} from './lib'", ("p",)),
        ("export * from './price'", "import * as lib from './lib'\nnew lib.Price()", ("Price",)),
        ("export * from './price'", "import {Tax} from './lib'", None),
    ],
)
def test_typescript_through_two_index_files(index, user, names):
    files = {
        "lib/money/price.ts": PRICE,
        "lib/money/index.ts": index,
        "lib/index.ts": "export * from './money'\nexport class Tax {}",
        "app.ts": user,
    }
    assert through(files, "price.ts") == ({"app.ts": names} if names else {})


def test_index_files_in_a_circle_end_and_importers_keep_their_meaning():
    graph = ImportGraph().build_from_files(
        {
            "a/price.ts": PRICE,
            "a/index.ts": "export * from './price'\nexport * from '../b'",
            "b/index.ts": "export * from '../a'",
            "app.ts": "\nimport {Price} from './b'",
        }
    )
    assert "Through b/index.ts (1):\n  app.ts:2 (Price)" in graph.format_impact("price.ts")
    assert graph.importers("price.ts") == ["a/index.ts"]


def test_a_file_of_any_name_that_passes_everything_on_is_an_index():
    sources = {
        "links/split.ts": "export function split() {}",
        "links.ts": "export * from './links/split'",
        "app.ts": "import { split } from './links'",
    }
    assert "Through links.ts (1):\n  app.ts:1" in graph_of(sources).format_impact("links/split.ts")
