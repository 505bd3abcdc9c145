"""A small project, findings on it, and the anchors that release d468662 made for them.

`format_1.json` is that release's output. Never regenerate it: users' databases hold such anchors.
"""

import json
from pathlib import Path

from stilltrue.freshness.stored.schemes import format_1_scheme

FILES = {
    "shop/__init__.py": "from shop.money import Price\n",
    "shop/money.py": '''\
        from dataclasses import dataclass

        RATES = {"EUR": 1, "USD": 2}


        @dataclass
        class Price:
            amount: int
            currency: str = "EUR"


        class Settings:
            retries = 3


        settings = Settings()


        def convert(price):
            """In euros."""
            return price.amount / RATES[price.currency]
        ''',
    "shop/cart.py": """\
        import os.path
        from shop import Price, money
        from shop.money import convert as to_euros, settings

        LIMITS = {"max_items": 50, "max_total": 900}


        class Base:
            def save(self):
                return os.path.join("carts", self.name)


        class Cart(Base):
            def total(self, items):
                self.save()
                return sum(to_euros(Price(each)) for each in items[: LIMITS["max_items"]])

            def retry(self):
                return settings.retries, money.RATES

            def again(self):
                return settings.retries, money.RATES
        """,
    "legacy/cart.py": "class Cart:\n    pass\n",
    "shop/codes.py": "".join(f"CODE_{number} = {number}\n" for number in range(3))
    + "\n" * 60
    + "def lookup(code_name):\n    return globals()[code_name]\n",
    "web/http.ts": """\
        export const TIMEOUT = 30;
        export class Base {
          constructor(public url: string) {}
        }
        export default function send(url: string) {
          return fetch(url, { timeout: TIMEOUT });
        }
        """,
    "web/api.ts": """\
        import { readFile } from "node:fs";
        import send, { Base } from "./http";
        import * as http from "./http";

        export const routes = { userPath: "/users", cartPath: "/carts" };

        export class Api extends Base {
          loadUser(id: number) {
            readFile("cache");
            return send(`${routes.userPath}/${id}`) ?? new Base("x") ?? http.TIMEOUT;
          }
        }
        """,
    "go.mod": "module example.com/app\n",
    "store/store.go": """\
        package store

        import (
            "fmt"

            "example.com/app/limit"
        )

        type Store struct{ maxSize int }

        func (s *Store) PutItem(key string) error {
            s.flush()
            return fmt.Errorf("%d", limit.Max+s.maxSize)
        }
        """,
    "store/flush.go": "package store\n\nfunc (s *Store) flush() {}\n",
    "limit/limit.go": "package limit\n\nconst Max = 8\n",
    "src/lib.rs": "pub fn max_depth() -> u8 {\n    4\n}\n",
    "deploy.yml": "replicas: 2\nmax_surge: 1  \n",
}

FINDINGS = [
    ("Cart.total ignores items past the limit", "shop/cart.py"),
    ("Cart.retry reads the settings", "shop/cart.py"),
    ("`Cart` stops at `max_items`", "shop/cart.py"),
    ("Only `max_total` is in cents, in shop/cart.py", "shop/cart.py"),
    ("RATES is not live", "shop/money.py"),
    ("An unknown `code_name` raises", "shop/codes.py"),
    ("loadUser reads a cache", "web/api.ts"),
    ("`Api` uses `userPath`", "web/api.ts"),
    ("`cartPath` is not used yet", "web/api.ts"),
    ("PutItem always fails", "store/store.go"),
    ("`Store` never checks `maxSize`", "store/store.go"),
    ("Nothing here locks `maxSize`", "store/store.go"),
    ("`max_depth` is fixed", "src/lib.rs"),
    ("`max_surge` must stay below the replicas", "deploy.yml"),
    ("The front end lives here", "web"),
    ("It is generated", "missing.py"),
]


def format_1_sets():
    """By the text of each finding."""
    anchors = json.loads(Path(__file__).with_name("format_1.json").read_text("utf-8"))
    return {text: {"version": 1, "at": "2026", "anchors": each} for text, each in anchors.items()}


def in_version_1(stored):
    """Spell a new set as exports in format 1 hold it: no schemes, and later keys set aside."""
    if any(each["scheme"] != format_1_scheme(each["path"]) for each in stored["anchors"]):
        return stored
    anchors = [{k: v for k, v in each.items() if k != "scheme"} for each in stored["anchors"]]
    later = ("surroundings", "indirect_uses", "siblings")
    refining = [{key: each.pop(key) for key in later if key in each} for each in anchors]
    return {"version": 1, "at": stored["at"], "anchors": anchors, "refining": refining}
