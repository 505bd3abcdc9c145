"""How release d468662 made the files beside this one, which are never regenerated.

    PYTHONPATH=<d468662>/src python make.py <URL of an empty PostgreSQL database>

The tests take the code, the texts and the embedder from here.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from zlib import crc32

from stilltrue import CodebaseMemory

FOLDER = Path(__file__).parent
REMOTE = "https://example.com/scm/team/shop.git"

OLDER_CODE = {
    "billing.py": "def charge(card):\n    return card.debit()\n",
    "retry.py": "def max_tries():\n    return 1\n",
    "cache.py": "def evict(keys):\n    return keys[0]\n",
    "serve.py": "def listen_port():\n    return 80\n",
}
MIDDLE_CODE = OLDER_CODE | {"retry.py": "def max_tries():\n    return 2\n"}
NEWER_CODE = OLDER_CODE | {
    "billing.py": "def charge(card):\n    return card.paid or card.debit()\n",
    "retry.py": "def max_tries():\n    return 3\n",
    "serve.py": "def listen_port():\n    return 8080\n",
}

OUTDATED, UPDATED = "`charge` is not idempotent.", "`charge` is idempotent."
WRONG, RIGHT = "`evict` drops the last key.", "`evict` drops the first key."
CHAIN = ["`max_tries` allows one.", "`max_tries` allows two.", "`max_tries` allows three."]
CONFIRMED = "`listen_port` ignores the environment."
FORGOTTEN = "Staging is rebuilt nightly."
ELSEWHERE = "Déploiements le jeudi."
METADATA = {"agent": "reviewer", "tags": ["payments", "木曜日"]}


class WordCounts:
    """An embedder whose vectors never change, and which remembers what it was given."""

    name = "word-counts"

    def __init__(self):
        self.embedded = []

    def __call__(self, texts):
        self.embedded += texts
        buckets = [[crc32(word.encode()) % 32 for word in re.findall(r"\w+", t)] for t in texts]
        return [[each.count(bucket) for bucket in range(32)] for each in buckets]


def write(root, code):
    for path, text in code.items():
        (root / path).write_bytes(text.encode())


def fill(database, root, export=None):
    subprocess.run(["git", "init", "--quiet", root], check=True)
    subprocess.run(["git", "remote", "add", "origin", REMOTE], cwd=root, check=True)
    with CodebaseMemory(root=root, database=database, embedder=WordCounts()) as memory:
        write(root, OLDER_CODE)
        outdated = memory.store(OUTDATED, file_path="billing.py", finding_type="gotcha")
        memory.store(RIGHT, replaces=memory.store(WRONG, file_path="cache.py"))
        first = memory.store(CHAIN[0], file_path="retry.py")
        confirmed = memory.store(CONFIRMED, file_path="serve.py")
        memory.forget(memory.store(FORGOTTEN))
        write(root, MIDDLE_CODE)
        second = memory.store(CHAIN[1], replaces=first)
        write(root, NEWER_CODE)
        memory.store(CHAIN[2], replaces=second)
        memory.store(UPDATED, replaces=outdated, finding_type="gotcha", metadata=METADATA)
        memory.confirm(confirmed)
        if export:
            memory.export_file(export)
    with CodebaseMemory("other", root=root, database=database, embedder=WordCounts()) as memory:
        memory.store(ELSEWHERE)


def dump(url):
    """Return SQL with no commands of psql, and no settings that only some servers know."""
    options = ["--schema=stilltrue", "--rows-per-insert=100", "--no-owner", "--no-privileges"]
    printed = subprocess.check_output(["pg_dump", *options, url], encoding="utf-8")
    lines = [line for line in printed.splitlines() if not re.match(r"--|\\|SET |$", line)]
    return "\n".join(["CREATE EXTENSION vector SCHEMA public;", *lines, ""])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        fill(FOLDER / "findings.db", Path(scratch, "sqlite"), FOLDER / "findings.jsonl")
        fill(sys.argv[1], Path(scratch, "postgres"))
    (FOLDER / "findings.sql").write_text(dump(sys.argv[1]), "utf-8")
