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
