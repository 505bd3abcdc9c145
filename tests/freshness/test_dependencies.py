from unittest.mock import Mock

import pytest

PYTHON = {
    "shop/__init__.py": "from .tax import tax_rate\n",
    "shop/tax.py": "def tax_rate():\n    return 20\n\ndef unused():\n    return 'spare'\n",
    "shop/other.py": "def tax_rate():\n    return 20\n",
    "shop/money.py": "def to_cents(x):\n    return x * 100\n",
    "shop/base.py": "class Base:\n    def log(self):\n        return 'logged'\n",
    "shop/cart.py": """\
        from shop import money, tax_rate
        from .base import Base

        FEE = 3

        def rounded(x):
            return round(x)

        def items():
            return 'shadowed'

        class Cart(Base):
            def total(self, items):
                self.log()
                return money.to_cents(rounded(self.net(items) * tax_rate())) + FEE

            def net(self, items):
                return sum(items)

            def empty(self):
                return 'emptied'
        """,
}
TYPESCRIPT = {
    "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./shop/*"]}}}',
    "shop/index.ts": "export * from './tax';\nexport { toCents as cents } from './money';\n",
    "shop/tax.ts": "export const taxRate = () => 20;\nfunction unused() { return 'spare' }\n",
    "shop/other.ts": "export const taxRate = () => 20;\n",
    "shop/money.ts": "export function toCents(x: number) { return x * 100 }\n",
    "shop/base.ts": "export default class Base { log() { return 'logged' } }\n",
    "shop/cart.ts": """\
        import { cents } from '@/index';
        import { taxRate } from '.';
        import Base from './base.js';

        const FEE = 3;
        function rounded(x: number) { return Math.round(x); }
        function items() { return 'shadowed'; }

        export class Cart extends Base {
          total(items: number[]) {
            this.log();
            return cents(rounded(this.net(items) * taxRate())) + FEE;
          }
          net(items: number[]) { return sum(items); }
          empty() { return 'emptied'; }
        }
        """,
}
GO = {
    "go.mod": "module example.com/m\n",
    "tax/tax.go": 'package tax\nfunc Rate() int { return 20 }\nconst Spare = "spare"\n',
    "other/tax/tax.go": "package tax\nfunc Rate() int { return 20 }\n",
    "shop/money.go": "package shop\nfunc toCents(x int) int { return x * 100 }\n",
    "shop/base.go": 'package shop\ntype Base struct{}\nfunc (b *Base) log() { print("logged") }\n',
    "shop/cart.go": """\
        package shop

        import "example.com/m/tax"

        const FEE = 3

        func rounded(x int) int { return round(x) }
        func items() string { return "shadowed" }

        type Cart struct{ Base }

        func (c *Cart) total(items []int) int {
            c.log()
            return toCents(rounded(c.net(items)*tax.Rate())) + FEE
        }
        func (c *Cart) net(items []int) int { return sum(items) }
        func (c *Cart) empty() string { return "emptied" }
        """,
}
PROJECTS = {"py": PYTHON, "ts": TYPESCRIPT, "go": GO}


@pytest.fixture(params=PROJECTS)
def language(request):
    return request.param


@pytest.fixture
def id(memory, repo, language):
    repo.write(PROJECTS[language])
    return memory.store("Cart.total includes the fee.", file_path=f"shop/cart.{language}")


@pytest.fixture
def edit(repo, language):
    def first_holding(old, new):
        repo.edit(next(p for p, text in PROJECTS[language].items() if old in text), old, new)

    return first_holding


@pytest.mark.parametrize(
    ("old", "named"),
    [
        ("round(x)", "rounded (shop/cart."),
        ("sum(items)", "Cart.net (shop/cart."),
        ("= 3", "FEE (shop/cart."),
        ("x * 100", "ents (shop/money."),
        ("20", "/tax."),
    ],
)
def test_a_change_to_what_it_uses_makes_it_suspect(status, edit, id, old, named):
    edit(old, f"{old} + 1")
    assert status(id).startswith("suspect: Cart.total uses ")
    assert named in status(id)


def test_an_inherited_method_counts(status, edit, id):
    edit("logged", "noted")
    assert status(id).startswith("suspect: Cart.total uses Base.log (shop/base.")


@pytest.mark.parametrize("old", ["spare", "emptied", "shadowed"])
def test_a_change_beside_it_does_not(status, edit, id, old):
    edit(old, "changed")
    assert status(id) == "fresh"


def test_its_own_change_makes_it_stale(status, edit, id):
    edit("+ FEE", "- FEE")
    assert status(id) == "stale: Cart.total changed"


def test_a_name_now_imported_from_elsewhere(status, edit, id, language):
    edit(
        *{
            "py": ("money, tax_rate", "money\nfrom shop.other import tax_rate"),
            "ts": ("from '.'", "from './other'"),
            "go": ('m/tax"', 'm/other/tax"'),
        }[language]
    )
    assert status(id).startswith("suspect")
    assert "which now comes from" in status(id)


def test_changed_bases(status, edit, id, language):
    old = {"py": "Cart(Base", "ts": "extends Base", "go": "struct{ Base"}[language]
    edit(old, f"{old}Two")
    assert status(id).startswith("suspect")
    assert "the bases of Cart changed" in status(id)


def test_a_deleted_callee_is_named(repo, status, id, language):
    repo.delete(f"shop/money.{language}")
    assert status(id).endswith(f"ents (shop/money.{language}), which is gone")


def test_moving_the_whole_project_changes_nothing(memory, repo, id, language):
    for name in {path.partition("/")[0] for path in PROJECTS[language]}:
        repo.move(name, f"src/{name}")
    finding = memory.get(id)
    assert (finding["status"], finding["file_path"]) == ("fresh", f"src/shop/cart.{language}")


def test_a_finding_rests_on_its_callees_files(memory, id, language):
    assert [each["id"] for each in memory.resting_on([f"shop/money.{language}"])] == [id]
    assert memory.resting_on([f"shop/other.{language}"]) == []


def test_brackets_do_not_hide_the_class_of_a_variable(memory, repo, status):
    pool = "class Pool:\n    def take(self):\n        return 1\n"
    repo.write({"db.py": pool + "def run_query():\n    pool = Pool()\n    pool.take()\n"})
    id = memory.store("run_query takes a connection.", file_path="db.py")
    repo.edit("db.py", "Pool()", "(\n        Pool()\n    )")
    assert status(id) == "fresh"
    repo.edit("db.py", "return 1", "return 2")
    assert status(id) == "suspect: run_query uses Pool.take (db.py), which changed"


def test_a_library_swapped_for_another(memory, repo, status):
    repo.write({"io.py": "import json\n\ndef read_all(text):\n    return json.loads(text)\n"})
    id = memory.store("read_all accepts NaN.", file_path="io.py")
    repo.edit("io.py", "import json", "import orjson as json")
    assert status(id) == "suspect: read_all uses json, which now comes from orjson"


def test_a_suspect_verdict_is_kept_only_while_nothing_is_lost(memory, repo, status, monkeypatch):
    caller = "from rates import vat_rate\ndef gross_price(net):\n    return net * vat_rate()\n"
    repo.write({"price.py": caller, "rates.py": "def vat_rate():\n    return 1.2\n"})
    id = memory.store("gross_price includes tax.", file_path="price.py")
    repo.edit("rates.py", "1.2", "1.25")
    assert status(id) == "suspect: gross_price uses vat_rate (rates.py), which changed"
    lookups = Mock(wraps=memory._code.outline)
    monkeypatch.setattr(memory._code, "outline", lookups)
    assert status(id).startswith("suspect")
    lookups.assert_not_called()

    repo.edit("rates.py", "1.25", "1.2")
    repo.edit("price.py", "rates", "taxes")
    assert status(id).startswith("suspect")
    repo.move("rates.py", "taxes.py")
    assert status(id) == "fresh"
