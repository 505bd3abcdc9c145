"""Each line that should be listed says so: `sure` if it is certain, and `maybe` if not."""

import re
from textwrap import dedent

import pytest

from stilltrue import ImportGraph


def check(path, symbol, sources):
    sources = {name: dedent(text) for name, text in sources.items()}
    expected = {
        (name, number, mark[1] == "sure")
        for name, text in sources.items()
        for number, line in enumerate(text.split("\n"), 1)
        if (mark := re.search(r"(?:#|//|<!--) (sure|maybe)\b", line))
    }
    users = ImportGraph().build_from_files(sources).users(path, symbol)
    assert {(user.path, user.line, user.certain) for user in users} == expected


def test_a_python_function_is_found_under_every_name_that_it_is_given():
    check("shop/money.py", "total", {
        "shop/__init__.py": "from .money import *\nfrom .money import total as add_up",
        "shop/money.py": "def total(): ...\n__all__ = ['total']\nsummed = total  # sure",
        "other.py": "import shop\ndef total(): ...\ntotal()",
        "app.py": """
            import shop.money as m, shop
            from shop import add_up as plus, total
            from shop.money import summed
            import other
            m.total()  # sure
            shop.total()  # sure
            plus()  # sure
            summed()  # maybe
            other.total()
            print("total", total=1)  # total
            print(f"{total()}")  # sure
            def hidden(total): return total()
            def local():
                from other import total
                total()
            def late():
                from shop.money import total as t
                t()  # sure
            def default(total=total): ...  # sure
            [total for total in range(3)]
            class Row:
                total = 1
                def cost(self):
                    self.total
                    return total()  # sure
            """,
    })  # fmt: skip


def test_a_python_method_is_found_by_the_type_of_its_receiver():
    check("cart.py", "Cart.close", {
        "cart.py": """
            class Base:
                def close(self): ...  # sure
                def leave(self): self.close()  # maybe
            class Cart(Base):
                def close(self):
                    super().close()
                def pay(self): self.close()  # sure
                @classmethod
                def new(cls): return cls()
                def __enter__(self): return self
            class Door(Base):
                def close(self): ...
            def make() -> "Cart": ...
            """,
        "conftest.py": "import cart, pytest\n@pytest.fixture\ndef basket(): yield cart.Cart()",
        "test_cart.py": "def test_it(basket): basket.close()  # maybe",
        "unrelated.py": "def f(x): x.close()",
        "app.py": """
            import socket, typing as t
            from cart import Base, Cart, Door, make
            class Big(Cart):
                def close(self):  # sure
                    super().close()  # sure
            class Shop:
                def __init__(self, carts: dict[str, Cart]):
                    self.carts, self.door = carts, Door()
                    self.first = Cart()
                    self.all = carts
                @property
                def last(self) -> Cart | None: ...
                def shut(self):
                    self.first.close()  # sure
                    self.last.close()  # sure
                    for each in self.all.values():
                        each.close()  # sure
            def f(x, a: t.Optional["Cart"], b: Base, d: Door, s: socket.socket, any: t.Any):
                x.close()  # maybe
                any.close()  # maybe
                a.close()  # sure
                b.close()  # maybe
                d.close()
                s.close()
                make().close()  # sure
                Cart.new().close()  # sure
                if isinstance(x, Cart):
                    x.close()  # sure
                with Cart() as c, open("f") as file:
                    c.close()  # sure
                    file.close()
                y = Cart()
                y.close()  # sure
                y = Door()
                y.close()
                class Local(Cart):
                    def close(self): ...  # sure
            """,
    })  # fmt: skip


def test_a_python_class_is_found_in_quoted_annotations_only():
    check("cart.py", "Cart", {
        "cart.py": "class Cart: ...",
        "app.py": """
            from typing import Literal, cast
            from cart import Cart
            def f(a: "list[Cart]"): ...  # sure
            def g(a: Literal["Cart"], b="Cart"): "Cart"
            x = cast("Cart", 1)  # sure
            class Big(Cart): ...  # sure
            """,
    })  # fmt: skip


def test_a_constructor_is_used_by_calls_of_its_class_and_of_its_heirs():
    check("cart.py", "Cart.__init__", {
        "cart.py": """
            class Cart:
                def __init__(self): ...
                @classmethod
                def new(cls): return cls()  # sure
            """,
        "app.py": """
            from cart import Cart
            class Heir(Cart): ...
            class Own(Cart):
                def __init__(self):  # sure
                    super().__init__()  # sure
            Cart()  # sure
            Heir()  # sure
            Own()
            x: Cart
            """,
    })  # fmt: skip


def test_a_fixture_is_used_by_the_tests_that_ask_for_it():
    check("tests/conftest.py", "basket", {
        "tests/conftest.py": "import pytest\n@pytest.fixture\ndef basket(): ...",
        "tests/deep/test_a.py": "def test_a(basket): ...  # maybe\ndef helper(basket): ...",
    })  # fmt: skip


def test_a_file_that_does_not_parse_still_has_users():
    check("a.py", "load", {
        "a.py": "def load(): ...",
        "b.py": "from a import load\ndef f():\n    load()  # sure\n    x = = 1\n",
    })  # fmt: skip


def test_a_typescript_function_is_found_through_index_files():
    check("src/money.ts", "total", {
        "src/money.ts": "export function total() {}\nexport default total",
        "src/index.ts": """
            export * from './money'
            export * as money from './money'
            export { total as addUp, default as sum } from './money'
            """,
        "src/again.ts": "export { default } from './money'",
        "old.js": """
            const { total: t } = require('./src/money')
            const lib = require('./src')
            t()  // sure
            lib.total()  // sure
            """,
        "app.tsx": """
            import { total, addUp, money, sum } from './src'
            import whatever from './src/again'
            import * as all from './src'
            total()  // sure
            addUp()  // sure
            sum()  // sure
            whatever()  // sure
            money.total()  // sure
            all.money.total()  // sure
            const api = { total }  // sure
            api.total()  // sure
            const row = { total: 1 }
            row.total; 'total'; <total total="1" />
            function f(total) { total() }
            let amount: total
            { const total = 1; total }
            async function g() { (await import('./src')).total() }  // sure
            """,
    })  # fmt: skip


@pytest.mark.parametrize(
    ("source", "symbol"),
    [
        ("export default function load() {}", "load"),
        ("export default () => {}", "default"),
        ("module.exports = function load() {}", "load"),
        ("function load() {}\nmodule.exports = load", "load"),
    ],
)
def test_a_default_export_is_found_under_the_name_that_its_importer_chose(source, symbol):
    check("a.js", symbol, {
        "a.js": source,
        "b.js": "import read from './a'\nimport other from './d'\nread()  // sure\nother()",
        "c.js": "const get = require('./a')\nget()  // sure\nrequire('./a')()  // sure",
        "d.js": "export default function load() {}",
    })  # fmt: skip


def test_a_typescript_method_is_found_by_the_type_of_its_receiver():
    check("cart.ts", "Cart.pay", {
        "cart.ts": """
            export interface Payable { pay(): void }  // sure
            export class Cart implements Payable {
              pay() {}
              later = () => this.pay()  // sure
              static async open(): Promise<Cart> {}
            }
            export class Bill { pay() {} }
            """,
        "app.ts": """
            import { Bill, Cart, type Payable } from './cart'
            type Either = Cart | undefined
            class Big extends Cart {
              pay() {  // sure
                super.pay()  // sure
              }
            }
            class Shop {
              spare = new Cart()
              constructor(private cart: Cart, private bill: Bill) {}
              shut(all: Cart[], { one }: { one: Either }, p: Payable, x: any) {
                this.cart.pay()  // sure
                this.spare?.pay()  // sure
                this.bill.pay()
                all.forEach(each => each.pay())  // sure
                for (const each of all) each.pay()  // sure
                one!.pay()  // sure
                p.pay()  // maybe
                x.pay()  // maybe
                if (x instanceof Cart) x.pay()  // sure
              }
            }
            let shared
            beforeEach(async () => { shared = await Cart.open() })
            it('pays', () => shared.pay())  // sure
            """,
    })  # fmt: skip


def test_a_prototypes_method_is_found():
    check("cart.js", "Cart.pay", {
        "cart.js": """
            function Cart() {}
            Cart.prototype.pay = function () {}
            Cart.prototype.leave = function () { this.pay() }  // sure
            module.exports = Cart
            """,
        "app.js": "const Basket = require('./cart')\nnew Basket().pay()  // sure",
    })  # fmt: skip


def test_a_component_uses_a_function_in_its_script_and_its_markup():
    check("money.ts", "total", {
        "money.ts": "export const total = () => 1",
        "Cart.vue": """
            <template>
              <p>The total: é</p>
              <p>{{ total() }}</p> <!-- sure -->
              <p :title="total()" class="total" /> <!-- sure -->
            </template>
            <script setup lang="ts">
            import { total } from './money'
            total()  // sure
            </script>
            """,
    })  # fmt: skip


GO_MOD = {"go.mod": "module example.com/shop"}


def test_a_go_function_is_found_in_its_package_and_through_imports():
    check("money/total.go", "Total", GO_MOD | {
        "money/total.go": "package money\nfunc Total() int { return 1 }",
        "money/tax.go": """
            package money
            type Row struct{ Total int }
            func Tax(r Row) int {
                _ = Row{Total: r.Total}
                Total := Total()  // sure
                return Total
            }
            """,
        "main.go": """
            package main
            import m "example.com/shop/money"
            func Total() {}
            func main() {
                m.Total()  // sure
                Total()
            }
            """,
    })  # fmt: skip


def test_a_go_method_is_found_by_the_type_of_its_receiver():
    check("cart/pay.go", "Cart.Pay", GO_MOD | {
        "cart/cart.go": "package cart\ntype Cart struct{}\nfunc New() (*Cart, error) {}",
        "cart/pay.go": """
            package cart
            func (c *Cart) Pay() {}
            func (c Cart) Go() { c.Pay() }  // sure
            """,
        "main.go": """
            package main
            import "example.com/shop/cart"
            type Payer interface{ Pay() }  // maybe
            type Big struct{ *cart.Cart }
            type Shop struct{ carts []*cart.Cart }
            type Bill struct{}
            func (b Bill) Pay() {}
            func run(p Payer, big Big, s *Shop, bill Bill) {
                c, _ := cart.New()
                c.Pay()  // sure
                big.Pay()  // sure
                p.Pay()  // maybe
                bill.Pay()
                for _, each := range s.carts { each.Pay() }  // sure
            }
            """,
    })  # fmt: skip


def test_rust_is_searched_by_name_within_the_graph():
    check("src/cart.rs", "Cart::pay", {
        "Cargo.toml": '[package]\nname = "shop"',
        "src/lib.rs": "mod cart;\nmod app;",
        "src/cart.rs": """
            pub struct Cart;
            impl Cart {
                pub fn pay(&self) {}
                fn go(&self) { self.pay() }  // sure
            }
            """,
        "src/app.rs": """
            use crate::cart::{Cart, other};
            fn run(cart: &Cart) {
                cart.pay();  // sure
                other().pay();  // maybe
                "pay";  // pay
            }
            """,
    })  # fmt: skip


def test_java_and_kotlin_are_searched_by_name_within_the_graph():
    check("shop/Cart.java", "Cart#pay", {
        "shop/Cart.java": "package shop;\npublic class Cart { public void pay() {} }",
        "shop/Big.java": """
            package shop;
            class Big extends Cart {
                @Override
                public void pay() {}  // sure
            }
            """,
        "app/App.kt": """
            package app
            import shop.Cart
            class Bill { fun pay() {} }
            fun run(cart: Cart, bill: Bill) {
                cart.pay()  // sure
                bill.pay()
                other().pay()  // maybe
            }
            """,
    })  # fmt: skip


@pytest.mark.parametrize(
    "export",
    [
        "export default memo(Button)",
        "export default connect(a)(memo(Button)) as X",
        "module.exports = memo(Button)",
    ],
)
def test_a_wrapped_default_export_has_the_users_of_its_wrapper(export):
    check("button.tsx", "Button", {
        "button.tsx": f"function Button() {{}}\n{export} // sure",
        "other.tsx": "function Button() {}\nexport default memo(Button)",
        "app.tsx": """
            import Pressed from "./button"
            import Button from "./other"
            const a = <Pressed /> // maybe
            const b = <Button />
            """,
    })  # fmt: skip


@pytest.mark.parametrize("arguments", ["get_size", "None, get_size", "fget=get_size"])
def test_an_accessor_has_the_users_of_its_property(arguments):
    check("box.py", "Box.get_size", {
        "box.py": f"""
            class Box:
                def get_size(self): ...
                size = property({arguments})  # sure
            class Bag:
                size = 1
            """,
        "app.py": "from box import Bag, Box\nBox().size  # maybe\nBag().size",
    })  # fmt: skip


def test_a_method_has_the_callers_of_its_interface_though_nothing_imports_its_class():
    check("sql.ts", "Sql.purge", {
        "repo.ts": "export interface Repo {\n  purge(): void // sure\n}",
        "sql.ts": 'import { Repo } from "./repo"\nexport class Sql implements Repo { purge() {} }',
        "admin.ts": """
            import { Repo } from "./repo"
            class Cache { purge() {} }
            export function reset(repo: Repo, cache: Cache) {
              repo.purge() // maybe
              cache.purge()
            }
            """,
    })  # fmt: skip


def test_python_bases_are_searched_in_the_order_that_python_uses():
    source = """
        class A: ...
        class B:
            def run(self): ...
        class C:
            def run(self): ...
        class D(A, B): ...
        class E(C, A): ...
        class F(D, E): ...
        F().run()  # sure
        """
    exec(dedent(source), scope := {})
    assert scope["F"].run is scope["C"].run
    check("app.py", "C.run", {"app.py": source})


def test_super_in_a_mixin_may_reach_the_next_base_of_its_subclass():
    check("app.py", "Stored.save", {
        "app.py": """
            class Root:
                def save(self): ...  # sure
            class Stored(Root):
                def save(self): ...
            class Logged(Root):
                def log(self): super().save()  # maybe
            class Apart(Root):
                def log(self): super().save()
            class Order(Logged, Stored): ...
            """,
    })  # fmt: skip


def test_the_least_deeply_embedded_go_method_is_the_one_called():
    check("app.go", "Near.Run", {
        "app.go": """
            package app
            type Deep struct{}
            func (Deep) Run() {}
            type Middle struct{ Deep }
            type Near struct{}
            func (Near) Run() {}
            type Outer struct { Middle; Near }
            func main() {
                Outer{}.Run() // sure
                Middle{}.Run()
            }
            """,
    })  # fmt: skip


@pytest.mark.parametrize(("getter", "name"), [("getSize", "size"), ("getURLPath", "urlPath")])
def test_a_java_getter_is_a_property_to_kotlin(getter, name):
    check("Box.java", f"Box.{getter}", {
        "Box.java": f"""
            package shop;
            class Box {{
              private int {name};
              int {getter}() {{ return this.{name}; }}
            }}
            """,
        "Use.kt": f"package shop\nfun f(box: Box) = box.{name} // sure",
    })  # fmt: skip


def test_a_kotlin_property_is_a_getter_and_a_setter_to_java():
    check("Box.kt", "Box.size", {
        "Box.kt": "package shop\nclass Box {\n  var size = 1\n}",
        "Use.java": """
            package shop;
            class Use {
              int read(Box box) { return box.getSize(); } // sure
              void write(Box box) { box.setSize(2); } // sure
            }
            """,
    })  # fmt: skip
