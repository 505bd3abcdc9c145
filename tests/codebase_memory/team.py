"""Clones of one repository, each with a database of its own."""

from stilltrue import CodebaseMemory
from tests.codebase_memory.stores.support import Words
from tests.repository import Repository

CODE = (
    "def charge(card):\n    return card.bill()\n\n\ndef refund(card):\n    return card.credit()\n"
)


def memory_of(repository, database=None):
    database = database or repository.root.with_suffix(".db")
    return CodebaseMemory(root=repository.root, database=database, embedder=Words())


def clone(origin, folder, *options):
    origin.git("clone", *options, origin.root.as_uri() if options else origin.root, folder)
    return Repository(folder)


def listed(memory):
    return {finding["content"]: finding["status"] for finding in memory.list_all()}
