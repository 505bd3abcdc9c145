"""Which findings the user is looking at. It travels from page to page in the address."""

from collections.abc import Mapping
from contextlib import suppress
from operator import attrgetter
from typing import NamedTuple, Self
from urllib.parse import quote, urlencode

from stilltrue.checkout import Checkout
from stilltrue.checkout.paths import is_at_or_under
from stilltrue.codebase_memory.limits import MAX_NAME_CHARACTERS, check_text
from stilltrue.codebase_memory.listing import UNCHECKED, Summary
from stilltrue.codebase_memory.review import Review
from stilltrue.errors import InvalidInputError
from stilltrue.freshness.stored.statuses import WORST_FIRST

DOUBTFUL = ("stale", "suspect")
STATUSES = (*DOUBTFUL, UNCHECKED, *(each for each in WORST_FIRST if each not in DOUBTFUL))
"""Those most in need of a look come first."""
CONTRADICTED = "contradicted"
"""Filtered by as a status is, though such a finding's status is `stale`."""
NO_FILE = "(no file)"
PAGE_SIZE = 30


def address(route: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value}
    return f"{route}?{urlencode(given, safe='/', errors='replace')}" if given else route


class Selection(NamedTuple):
    q: str = ""
    status: str = ""
    type: str = ""
    path: str = ""
    page: int = 1

    @classmethod
    def of(cls, query: Mapping[str, str]) -> Self:
        status, page = query.get("status", ""), 1
        if status not in ("", CONTRADICTED, *WORST_FIRST):
            choices = ", ".join((CONTRADICTED, *WORST_FIRST))
            raise InvalidInputError(f"The status must be one of: {choices}.")
        if q := query.get("q", "").strip():
            check_text("The search", q)
        with suppress(ValueError):
            page = max(int(query.get("page", 1)), 1)
        return cls(q, status, query.get("type", ""), typed_path(query.get("path", "")), page)

    @property
    def is_queue(self) -> bool:
        """Whether settling a finding takes it out of the selection."""
        return self.status in (CONTRADICTED, *DOUBTFUL)

    @property
    def is_filtered(self) -> bool:
        """Whether it leaves findings out by anything but their path."""
        return bool(self.q or self.status or self.type)

    def url(self, route: str, **changes: object) -> str:
        """Give an address that keeps the selection. Other filters start at the first page."""
        is_same_list = changes.keys().isdisjoint(self._fields)
        query = self._asdict() | {"page": self.page if is_same_list else 1} | changes
        return address(route, **query | {"page": query["page"] != 1 and query["page"]})

    def list_url(self, **changes: object) -> str:
        return self.url("/", **changes)

    def finding_url(self, id: str, action: str = "", **changes: object) -> str:
        return self.url(f"/findings/{quote(id, safe='')}/{action}".removesuffix("/"), **changes)

    def step_url(self, ids: list[str], position: int) -> str:
        """Give the address of one of the listed findings, which leads back to its page."""
        return self.finding_url(ids[position], page=position // PAGE_SIZE + 1)

    def resolved(self, checkout: Checkout, findings: list[Summary]) -> Self:
        """With the path in its one form. A file that is gone is known by its findings."""
        if self.path in ("", NO_FILE):
            return self
        path = checkout.relative(self.path)
        if not any(is_at_or_under(each, path) for finding in findings for each in finding.paths):
            path = checkout.resolve(path)
        return self._replace(path="" if path == "." else path)

    def paths_of(self, finding: Summary) -> tuple[str, ...]:
        """Give the paths that a finding is counted under here. With none, it is not selected."""
        if not self.path:
            return finding.paths
        wanted = "" if self.path == NO_FILE else self.path
        return tuple(path for path in finding.paths if is_at_or_under(path, wanted))

    def of_any_status(self, review: Review, findings: list[Summary]) -> list[Summary]:
        """Those of `findings` that pass the other filters, in the order that they are listed in."""
        passed = worst_first(
            [f for f in findings if self.type in ("", f.finding_type) and self.paths_of(f)]
        )
        if not self.q or not passed:
            return passed
        by_id, typed = {finding.id: finding for finding in passed}, self.q.casefold()
        literal = (f.id for f in passed if typed in f"{f.id} {f.file_path} {f.content}".casefold())
        return [
            by_id[id] for id in dict.fromkeys([*review.search(self.q), *literal]) if id in by_id
        ]

    def with_status(self, findings: list[Summary]) -> list[Summary]:
        if self.status == CONTRADICTED:
            return [finding for finding in findings if finding.contradiction]
        return [finding for finding in findings if self.status in ("", finding.status)]

    def ids(self, review: Review, findings: list[Summary]) -> list[str]:
        return [finding.id for finding in self.with_status(self.of_any_status(review, findings))]


def typed_path(text: str) -> str:
    """Return a path from a form or an address, or refuse it in the page's own words."""
    return text.strip() and check_text("The path", text.strip(), MAX_NAME_CHARACTERS)


def worst_first(findings: list[Summary]) -> list[Summary]:
    """Sort contradicted findings first, doubtful ones by file, and the rest newest first."""
    return sorted(
        sorted(findings, key=attrgetter("created_at", "id"), reverse=True),
        key=lambda finding: (
            STATUSES.index(finding.status),
            not finding.contradiction,
            finding.file_path if finding.status in DOUBTFUL else "",
        ),
    )
