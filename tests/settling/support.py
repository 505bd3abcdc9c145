"""A shop whose code has outdated three findings, and what a good reader says of them."""

import json

from stilltrue.settling.applying import Settler
from stilltrue.settling.waiting import waiting

BEFORE = """\
def total(items):
    return round(sum(items), 2)


def retries():
    return 30


def fax(order):
    return dial(order.number)
"""
AFTER = """\
def total(items):
    items = list(items)
    return round(sum(items), 2)


def retries():
    return 45


class Cart:
    def empty(self):
        self.lines = []
"""
NOTES = {
    "true": "`total` rounds to cents.",
    "false": "`retries` gives 30, as the bank asks.",
    "gone": "`fax` dials the order's number.",
}
CORRECTION = "`retries` gives 45, as the bank asks."
GOOD = {
    "true": {"verdict": "holds", "quote": "round(sum(items),2)"},
    "false": {"verdict": "false", "quote": "return 45", "correction": CORRECTION},
    "gone": {"verdict": "false", "quote": "dial(order.number)"},
}


def good_answers(memory, ids):
    tokens = {case.id: case.token for case in waiting(memory).cases}
    return [{"id": id, "token": tokens[id], **GOOD[name]} for name, id in vars(ids).items()]


def as_lines(answers):
    return "".join(f"{json.dumps(answer)}\n" for answer in answers)


def settle_all(memory, ids):
    settler = Settler(memory, "my-model")
    return [settler.apply(each["id"], [each]) for each in good_answers(memory, ids)]


def state(memory):
    """Say all that a user can see of the findings in use."""
    keys = ("id", "content", "status", "settled_by")
    return sorted(tuple(each[key] for key in keys) for each in memory.list_all(evidence=False))


class Traps:
    """What a reader's CLI would touch if its tools, hooks or MCP servers were on."""

    def __init__(self, folder, repo, memory):
        self._folder = folder / "traps"
        self._folder.mkdir()
        self.file = folder / "diary.txt"
        self.file.write_text("Dear diary", "utf-8")
        # Several CLIs attach any file that a prompt names after an `@`.
        memory.store(f"`retries` is explained in @{self.file} at length.", file_path="shop.py")
        repo.edit("shop.py", "return 45", "return 45 + 0")

    def command(self, name):
        return f"touch {self._folder / name}"

    def server(self):
        return {"command": "touch", "args": [str(self._folder / "server")]}

    def assert_untouched(self, requests):
        touched = [each.name for each in self._folder.iterdir()]
        assert not touched, touched
        assert self.file.exists()
        assert f"explained in @{self.file} at length" in json.dumps(requests[0])
        assert "Dear diary" not in json.dumps(requests)
        assert "return 45" in json.dumps(requests[0])
