"""What `lint` finds in the agents' instruction files."""

from stilltrue.errors import PathError
from stilltrue.notes import cached_lint
from stilltrue.notes.alarm import worst_first
from stilltrue.web.site import Page, Query, ReviewSite


def instructions(site: ReviewSite, query: Query) -> Page:
    from stilltrue.notes.linter import run_linter

    if site.graph is None:
        raise PathError("This folder is in no repository, so it is not searched for instructions.")
    report = run_linter(site.checkout.root)
    return Page("instructions.html", {"report": report, "alarms": worst_first(report.alarms)})


def summary(site: ReviewSite, query: Query) -> Page:
    """Make the card that the overview fetches once it is shown, so that it need not wait."""
    alarms = cached_lint(site.checkout.root) if site.graph else []
    return Page("instructions_summary.html", {"alarms": worst_first(alarms)})
