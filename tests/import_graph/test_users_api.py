from random import Random

import pytest

from stilltrue import ImportGraph, PathError, User
from stilltrue.checkout.revision import Revision
from stilltrue.errors import InvalidInputError

SHOP = {
    "base.py": "class Base:\n    def pay(self): ...\n",
    "cart.py": "from base import Base\nclass Cart(Base):\n    def pay(self): ...\ndef load(): 1\n",
    "app.py": (
        "from cart import Cart, load\n"
        "def run(x):\n    x.pay()\n"
        "class Big(Cart):\n    def pay(self):\n        load()\n"
        "Cart().pay()\n"
    ),
}
PAY = [
    User("app.py", 5, "Big.pay", True),
    User("app.py", 7, "", True),
    User("base.py", 2, "Base.pay", True),
    User("app.py", 3, "run", False),
]
BROKEN = {
    "py": """from b import c as d
class Cart ( d ) :
    def pay ( self , a : "list[ Cart ]" = None ) -> Cart | None :
        with Cart ( ) as e : return [ x . pay ( ) for x in a if isinstance ( x , Cart ) ]
self . x : Cart = cast ( Cart , super ( ) . pay ) ; self . x . pay ( ) . pay
""",
    "ts": """import d , { c as e } from './b'
export class Cart extends d { constructor ( private a : Map < string , Cart > ) { }
  pay ( { b , ... c } : { b : Cart [ ] } ) : Promise < Cart > { b . map ( x => x . pay ( ) ) }
  go = ( ) => ( this . a . get ( ) as Cart ) . pay ( ) ?. pay }
const { pay } = new Cart ( ) ; for ( const x of [ pay ] ) x . pay
""",
    "go": """package a
type Cart struct { * Base ; all map [ string ] * Cart }
func ( c * Cart ) pay ( ) ( * Cart , error ) { for _ , x := range c . all { x . pay ( ) }
  a , b := c . pay ( ) ; var d , e = & Cart { pay : 1 } , a . ( Cart )
  switch v := b . ( type ) { case Cart : v . pay ( ) ; d . pay ( ) ; e . pay ( ) } }
""",
}


def shop(**changes):
    return ImportGraph().build_from_files(SHOP | {f"{k}.py": v for k, v in changes.items()})


def test_users_are_the_same_from_a_mapping_a_folder_and_a_revision(repo):
    repo.write(SHOP)
    repo.commit()
    assert shop().users("cart.py", "Cart.pay") == PAY
    assert ImportGraph.from_directory(repo.root).users("cart.py", "Cart.pay") == PAY
    repo.write({"app.py": ""})
    with Revision(repo.root, "HEAD") as revision:
        assert ImportGraph.from_tree(revision).users("cart.py", "Cart.pay") == PAY


@pytest.mark.parametrize("symbol", ["pay", "Cart::pay", "Cart.pay()", "cart.Cart.pay", " Cart#pay"])
def test_a_symbol_is_spelled_as_in_store(symbol):
    assert shop().users("cart.py", symbol) == PAY


def test_paths_are_answered_as_they_were_given():
    graph = ImportGraph().build_from_files({f"/src/{path}": text for path, text in SHOP.items()})
    assert graph.users("cart.py", "load") == [User("/src/app.py", 6, "Big.pay", True)]


def test_each_use_has_a_kind():
    def kinds(symbol):
        return [use.kind for use in shop().uses("cart.py", symbol)]

    assert kinds("Cart.pay") == ["override", "reference", "overridden", "reference"]
    assert kinds("Cart") == ["import", "subclass", "reference"]


def test_a_removed_name_still_has_uses():
    def lines(graph, symbol):
        return [use[:2] for use in graph.uses("cart.py", symbol, removed=True)]

    emptied = shop(cart="from base import Base\nclass Cart(Base): ...\n")
    deleted = ImportGraph().build_from_files({"app.py": SHOP["app.py"]})
    moved = shop(cart="from base import load\n", base="def load(): ...")
    assert lines(emptied, "load") == lines(deleted, "load") == [("app.py", 1), ("app.py", 6)]
    assert lines(emptied, "Cart.pay") == [user[:2] for user in PAY]
    assert ("app.py", 7) in lines(deleted, "Cart.pay")
    assert lines(moved, "load") == []


def test_an_edit_is_seen_by_the_next_call(repo):
    repo.write(SHOP)
    graph = ImportGraph.from_directory(repo.root)
    assert [user.line for user in graph.users("cart.py", "load")] == [6]
    repo.write({"app.py": "import cart\ncart.load()\n"})
    assert [user.line for user in graph.refresh().users("cart.py", "load")] == [2]
    assert graph.build_from_files({"cart.py": "def load(): ..."}).users("cart.py", "load") == []


@pytest.mark.parametrize(
    ("path", "symbol", "message"),
    [
        ("cart.py", "lod", r"cart.py does not define lod. Did you mean load\?"),
        ("cart.py", "zzz", "It defines Cart, Cart.pay"),
        ("app.py", "load", "It takes that name from cart"),
        ("cart.py", " ", "Give a definition's name"),
        ("cart.py", None, "Give a definition's name"),
    ],
)
def test_a_wrong_symbol_is_refused(path, symbol, message):
    with pytest.raises(InvalidInputError, match=message):
        shop().users(path, symbol)


def test_a_language_without_a_graph_is_refused():
    graph = ImportGraph().build_from_files({"cart.scala": "def pay = 1"})
    with pytest.raises(PathError, match=r"cannot judge cart\.scala"):
        graph.users("cart.scala", "pay")


@pytest.mark.parametrize(
    ("extension", "start"), [("py", "def f(): ...\n"), ("ts", "function f() {}\n")]
)
def test_very_long_chains_are_searched(extension, start):
    source = f"{start}f(){'.f()' * 600}\nf()"
    graph = ImportGraph().build_from_files({f"a.{extension}": source})
    assert graph.users(f"a.{extension}", "f") == [
        User(f"a.{extension}", 3, "", True),
        User(f"a.{extension}", 2, "", False),
    ]


@pytest.mark.parametrize("extension", BROKEN)
def test_half_written_code_gives_only_lines_that_spell_the_name(extension):
    random, path, listed = Random(0), f"a.{extension}", 0
    for _ in range(150):
        words = BROKEN[extension].split(" ")
        for _ in range(3):
            words[random.randrange(len(words))] = random.choice(("", *words))
        source = " ".join(words)
        graph = ImportGraph().build_from_files({path: source})
        for use in graph.uses(path, "Cart.pay", removed=True):
            assert "pay" in source.split("\n")[use.line - 1]
            listed += 1
    assert listed > 100


@pytest.mark.parametrize(
    "files",
    [
        {"index.ts": "export * from './cart'\n", "cart.ts": "export function load() {}\n"},
        {"index.py": "from cart import *\n", "cart.py": "def load(): ...\n"},
    ],
)
def test_a_file_that_passes_every_name_on_says_from_where(files):
    with pytest.raises(InvalidInputError, match=r"It takes every name from (\./)?cart\. Give"):
        ImportGraph().build_from_files(files).users(next(iter(files)), "load")
