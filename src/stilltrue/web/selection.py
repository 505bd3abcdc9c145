"""Which findings the user is looking at. It travels from page to page in the address."""

from collections.abc import Mapping
from operator import itemgetter
from typing import NamedTuple, Self
from urllib.parse import quote, urlencode

from stilltrue.codebase_memory import Finding
from stilltrue.codebase_memory.reading import is_within
from stilltrue.errors import InvalidInputError
from stilltrue.freshness.statuses import WORST_FIRST
from stilltrue.web.site import Site

STATUSES = WORST_FIRST
"""Those most in need of a look come first."""
DOUBTFUL = ("stale", "suspect")
CONTRADICTED = "contradicted"
"""Filtered by as a status is, though such a finding's status is `stale`."""
NO_FILE = "(no file)"

_MOST_RECALLED = 50


def address(route: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value}
    return f"{route}?{urlencode(given, safe='/', errors='replace')}" if given else route


class Selection(NamedTuple):
    q: str = ""
    status: str = ""
    type: str = ""
    path: str = ""

    @classmethod
    def of(cls, query: Mapping[str, str]) -> Self:
        selection = cls(*(query.get(name, "") for name in cls._fields))
        if selection.status not in ("", CONTRADICTED, *STATUSES):
            choices = ", ".join((CONTRADICTED, *STATUSES))
            raise InvalidInputError(f"The status must be one of: {choices}.")
        return selection._replace(q=selection.q.strip(), path=selection.path.strip())

    @property
    def is_queue(self) -> bool:
        """Whether settling a finding takes it out of the selection."""
        return self.status in (CONTRADICTED, *DOUBTFUL)

    def list_url(self, **changes: object) -> str:
        return address("/", **self._asdict() | changes)

    def finding_url(self, id: str, action: str = "", **changes: object) -> str:
        route = f"/findings/{quote(id, safe='')}/{action}".removesuffix("/")
        return address(route, **self._asdict() | changes)

    def resolved(self, site: Site, findings: list[Finding]) -> Self:
        """With the path in its one form. A file that is gone is known by its findings."""
        if self.path in ("", NO_FILE):
            return self
        path = site.checkout.relative(self.path)
        if not any(is_within(finding, path) for finding in findings):
            path = site.checkout.resolve(path)
        return self._replace(path="" if path == "." else path)

    def of_any_status(self, site: Site, findings: list[Finding]) -> list[Finding]:
        """Those of `findings` that pass the other filters, in the order that they are listed in."""
        path = "" if self.path == NO_FILE else self.path or None
        passed = [
            finding
            for finding in findings
            if self.type in ("", finding["finding_type"]) and is_within(finding, path)
        ]
        if not self.q or not passed:
            return worst_first(passed)
        recalled = site.memory.recall(
            self.q, top_k=_MOST_RECALLED, file_path=path, finding_type=self.type or None
        )
        typed = self.q.casefold()
        literal = [
            finding
            for finding in passed
            if typed in f"{finding['id']} {finding['file_path']} {finding['content']}".casefold()
        ]
        rest = {finding["id"] for finding in literal} - {finding["id"] for finding in recalled}
        return recalled + [finding for finding in literal if finding["id"] in rest]

    def with_status(self, findings: list[Finding]) -> list[Finding]:
        if self.status == CONTRADICTED:
            return [finding for finding in findings if finding["contradiction"]]
        return [finding for finding in findings if self.status in ("", finding["status"])]

    def ids(self, site: Site) -> list[str]:
        """For stepping through them, which should never wait for a new survey."""
        findings = self.of_any_status(site, site.survey.findings(any_age=True))
        return [finding["id"] for finding in self.with_status(findings)]


def worst_first(findings: list[Finding]) -> list[Finding]:
    """Sort contradicted findings first, doubtful ones by file, and the rest newest first."""
    return sorted(
        sorted(findings, key=itemgetter("created_at"), reverse=True),
        key=lambda finding: (
            STATUSES.index(finding["status"]),
            not finding["contradiction"],
            finding["file_path"] if finding["status"] in DOUBTFUL else "",
        ),
    )
