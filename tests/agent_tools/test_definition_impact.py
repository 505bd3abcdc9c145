"""What an agent hears about one definition: from the tool, the command and the hook."""

import json

import pytest

from stilltrue import ImportGraph, make_tools
from tests.host_support import stilltrue

SHOP = {
    "shop/__init__.py": "from .cart import Cart\n",
    "shop/cart.py": """\
        class Cart:
            def total(self, tax):
                return tax

            def clear(self):
                return None


        def empty():
            return Cart()
        """,
    "app.py": """\
        from shop import Cart
        from shop.cart import empty


        class Gift(Cart):
            def total(self, tax): ...


        def pay(other):
            Cart().total(1)  # total
            other.total(2)
            return empty()
        """,
    "tests/test_cart.py": """\
        from shop import Cart


        def test_clear():
            Cart().clear()


        def test_sum():
            assert Cart().total(1)
        """,
}


@pytest.fixture(autouse=True)
def shop(repo):
    repo.write(SHOP)
    repo.commit()


def impact(memory, **arguments):
    toolkit = make_tools(memory, ImportGraph.from_directory(memory.root))
    return toolkit.get("impact_analysis").execute_sync({"file_path": "cart.py", **arguments})


def test_the_tool_leads_with_users_and_first_tests(memory):
    memory.store("`Cart.total` adds no fee.", file_path="shop/cart.py")
    memory.store("`Cart.clear` keeps coupons.", file_path="shop/cart.py")
    answer = impact(memory, symbol="Cart.total").output
    assert answer.splitlines()[:9] == [
        "Impact of changing Cart.total in shop/cart.py",
        "Users (3):",
        "  app.py:6 in Gift.total [override]",
        "  app.py:10 in pay",
        "  tests/test_cart.py:9 in test_sum",
        "Possible users, by name alone (1):",
        "  app.py:11 in pay",
        "Tests to run first (2):",
        "  tests/test_cart.py::test_sum",
    ]
    assert "adds no fee" in answer
    assert "keeps coupons" not in answer


@pytest.mark.parametrize("symbol", ["", "Cart"])
def test_a_long_answer_is_cut_to_counts(memory, repo, symbol):
    repo.write({f"users/u{n}.py": "from shop.cart import Cart\nCart()\n" for n in range(200)})
    answer = impact(memory, symbol=symbol).output
    assert len(answer) < 1500
    assert "more" in answer
    assert "tests/test_cart.py" in answer


def test_a_mistyped_symbol_is_an_error_with_a_suggestion(memory):
    result = impact(memory, symbol="Cart.totl")
    assert result.is_error
    assert "Cart.total" in result.output


def test_the_command(repo):
    arguments = "impact", "shop/cart.py", "--symbol", "empty"
    assert "Users (1):\n  app.py:12 in pay\n" in stilltrue(repo.root, *arguments).stdout
    (data,) = json.loads(stilltrue(repo.root, *arguments, "--json").stdout)
    user = {"path": "app.py", "line": 12, "symbol": "pay", "certain": True, "kind": "reference"}
    assert data["users"] == [user]
    assert data["tests"] == ["tests/test_cart.py"]
