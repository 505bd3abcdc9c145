"""How release 89d63cc made the files beside this one, which are never regenerated.

    PYTHONPATH=<89d63cc>/src python -m tests.codebase_memory.format_2.make <URL>

The URL is of an empty PostgreSQL database. `shared/` is the `.stilltrue/` folder, and `seen.json`
is what that release read from each form. The tests take the code and `observe` from here.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from stilltrue import CodebaseMemory
from tests.codebase_memory.format_1_corrections.make import WordCounts, dump
from tests.repository import Repository

FOLDER = Path(__file__).parent
REMOTE = "https://example.com/scm/team/shop.git"

# Each number marks one place for `CHECKOUTS` to change.
CODE = {
    "shop/rates.py": "def tax_rate():\n    return 101\n",
    "shop/billing.py": (
        "from shop.rates import tax_rate\n\n\nclass Invoice:\n"
        "    def total(self):\n        return self.net * tax_rate() + 201\n"
    ),
    "shop/retry.py": "def max_tries():\n    return 301\n",
    "shop/cache.py": "def evict(keys):\n    return keys[202]\n",
    "shop/serve.py": "def listen_port():\n    return 302\n",
    "shop/refunds.py": "def refund(card):\n    return card.credit(203)\n",
    "shop/mail.py": "def send_receipt(to):\n    return to.post(204)\n",
    "shop/audit.py": "def write_log(line):\n    return line[:205]\n",
    "web/round.ts": "export function roundCents(n: number) {\n  return n * 102;\n}\n",
    "web/cart.ts": (
        'import { roundCents } from "./round";\n\n'
        "export function sumItems(n: number) {\n  return roundCents(n) + 206;\n}\n"
    ),
    "go.mod": "module example.com/shop\n",
    "api/limit.go": "package api\n\nfunc pageSize() int {\n\treturn 103\n}\n",
    "api/orders.go": "package api\n\nfunc ListOrders() int {\n\treturn pageSize() + 207\n}\n",
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\n',
    "src/depth.rs": "pub fn max_depth() -> u32 {\n    104\n}\n",
    "src/lib.rs": (
        "mod depth;\nuse crate::depth::max_depth;\n\n"
        "pub fn walk_tree() -> u32 {\n    max_depth() + 208\n}\n"
    ),
    "jvm/Fees.java": "class Fees {\n  static int flatFee() {\n    return 105;\n  }\n}\n",
    "jvm/Till.java": "class Till {\n  int ringUp() {\n    return Fees.flatFee() + 209;\n  }\n}\n",
    "jvm/Stock.kt": "fun countStock(): Int {\n    return 210\n}\n",
    "net/Label.cs": "class Label {\n  int PrintWidth() {\n    return 211;\n  }\n}\n",
    "native/scan.c": "int scan_code(void) {\n  return 212;\n}\n",
    "native/scale.cpp": "int weigh_item() {\n  return 213;\n}\n",
    "admin/report.rb": "def weekly_report\n  214\nend\n",
    "admin/coupon.php": "<?php\nfunction apply_coupon() {\n  return 215;\n}\n",
    "ios/Badge.swift": "func badgeCount() -> Int {\n  return 216\n}\n",
    "deploy.yml": "max_surge: 217\nregion: north\n",
}
CALLEES, DEFINITIONS, CORRECTED = range(101, 106), range(201, 218), (301, 302)

PLAIN = {
    "`Invoice.total` must be called before the discount.": "shop/billing.py",
    "`sumItems` drifts on long carts.": "web/cart.ts",
    "`ListOrders` is slow for old accounts.": "api/orders.go",
    "`walk_tree` is not safe on cycles.": "src/lib.rs",
    "`Till.ringUp` is not safe across threads.": "jvm/Till.java",
    "`countStock` lags by a day.": "jvm/Stock.kt",
    "`Label.PrintWidth` is in dots.": "net/Label.cs",
    "`scan_code` blocks.": "native/scan.c",
    "`weigh_item` needs a warm scale.": "native/scale.cpp",
    "`weekly_report` starts on Sunday.": "admin/report.rb",
    "`apply_coupon` may be run twice.": "admin/coupon.php",
    "`badgeCount` is cached by the system.": "ios/Badge.swift",
    "`max_surge` must stay below the replicas.": "deploy.yml",
    "Les déploiements ont lieu le jeudi. 木曜日にデプロイする。": "",
}
OUTDATED, UPDATED = "`max_tries` is too low for the bank.", "`max_tries` suits the bank."
WRONG, RIGHT = "`evict` drops the newest key.", "`evict` drops the oldest key."
CONFIRMED = "`listen_port` ignores the environment."
FORGOTTEN = "Staging is rebuilt nightly."
UNEDITED, EDITED = "`refund` is safe to repeat.", "`refund` is NOT safe to repeat."
BY_HAND_AND_SHARED = "`send_receipt` must not be retried."
BY_HAND = "`write_log` is read by the auditors."
ELSEWHERE = "This note is in another codebase."
METADATA = {"agent": "reviewer", "tags": ["payments", "木曜日"]}


def changed(code, numbers):
    for number in numbers:
        code = {path: text.replace(str(number), f"{number}0") for path, text in code.items()}
    return code


NEWER_CODE = changed(CODE, CORRECTED)
CHECKOUTS = {
    "as stored": NEWER_CODE,
    "laid out anew": {path: text.replace("\n", "\n\n", 1) for path, text in NEWER_CODE.items()},
    "callees changed": changed(NEWER_CODE, CALLEES),
    "definitions changed": changed(NEWER_CODE, DEFINITIONS),
    "before the corrections": CODE,
}


def project(root):
    """Make the repository, with the older code committed."""
    repo = Repository.create(root)
    repo.git("remote", "add", "origin", REMOTE)
    repo.write(CODE)
    repo.commit()
    return repo


def clone(root, shared=None):
    """Make the repository as it was at the end, with a copy of `shared` as its `.stilltrue/`."""
    repo = project(root)
    repo.write(NEWER_CODE)
    if shared:
        shutil.copytree(shared, repo.root / ".stilltrue")
    repo.commit()
    return repo


def opened(repo, database, codebase=None):
    return CodebaseMemory(codebase, root=repo.root, database=database, embedder=WordCounts())


def observe(repo, memory):
    """Return each finding by its text, and its status in each of the checkouts where it applies."""
    keys = ("id", "file_path", "finding_type", "metadata", "created_at", "symbols")
    findings = {
        each["content"]: {key: each[key] for key in keys}
        | {"history": [earlier["content"] for earlier in memory.history(each["id"])]}
        for each in memory.list_all()
    }
    verdicts = {}
    for name, code in CHECKOUTS.items():
        repo.write(code)
        verdicts[name] = {each["content"]: each["status"] for each in memory.list_all()}
    repo.write(NEWER_CODE)
    return {"findings": findings, "verdicts": verdicts}


def fill(repo, database, *, sharing):
    with opened(repo, database) as memory:
        for content, path in PLAIN.items():
            memory.store(content, file_path=path)
        outdated = memory.store(OUTDATED, file_path="shop/retry.py", finding_type="gotcha")
        memory.store(RIGHT, replaces=memory.store(WRONG, file_path="shop/cache.py"))
        confirmed = memory.store(CONFIRMED, file_path="shop/serve.py")
        memory.store(UNEDITED, file_path="shop/refunds.py")
        forgotten = memory.store(FORGOTTEN)
        if sharing:
            memory.share()
            repo.commit()
        memory.forget(forgotten)
        repo.write(NEWER_CODE)
        memory.store(UPDATED, replaces=outdated, metadata=METADATA)
        memory.confirm(confirmed)
        if sharing:
            memory.export_file(FOLDER / "findings.jsonl")
            memory.share()
        repo.commit()
    with opened(repo, database, "other") as memory:
        memory.store(ELSEWHERE)


def review(repo):
    """Do what a colleague does to the folder, with a database of their own."""

    def write_by_hand(name, path, content):
        text = f"---\nfile: {path}\ntype: gotcha\n---\n{content}\n"
        repo.write({f".stilltrue/findings/{name}.md": text})
        repo.commit()

    write_by_hand("receipts", "shop/mail.py", BY_HAND_AND_SHARED)
    with opened(repo, ":memory:") as memory:
        memory.share()
    files = (repo.root / ".stilltrue/findings").iterdir()
    (file,) = (each for each in files if UNEDITED in each.read_text("utf-8"))
    repo.edit(file, UNEDITED, EDITED)
    write_by_hand("audit", "shop/audit.py", BY_HAND)


def main(url, scratch):
    author = project(scratch / "author")
    fill(author, scratch / "findings.db", sharing=True)
    shutil.copyfile(scratch / "findings.db", FOLDER / "findings.db")
    review(author)
    shutil.copytree(author.root / ".stilltrue", FOLDER / "shared")
    fill(project(scratch / "postgres"), url, sharing=False)
    (FOLDER / "findings.sql").write_text(dump(url), "utf-8")

    databases = {"sqlite": scratch / "findings.db", "postgres": url}
    seen = {}
    for form in (*databases, "export", "folder"):
        repo = clone(scratch / f"reading {form}", FOLDER / "shared" if form == "folder" else None)
        with opened(repo, databases.get(form, ":memory:")) as memory:
            if form == "export":
                memory.import_file(FOLDER / "findings.jsonl")
            seen[form] = observe(repo, memory)
    assert seen.pop("export") == seen["sqlite"]
    text = json.dumps(seen, indent=1, ensure_ascii=False, sort_keys=True)
    (FOLDER / "seen.json").write_text(f"{text}\n", "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
