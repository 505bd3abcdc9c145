"""The part of a finding's page that lists the commits which explain its code."""

from stilltrue.agent_tools.commits import STANDING_IN_WORDS
from stilltrue.errors import collect_warnings
from stilltrue.web.site import Page, Query, ReviewSite

_MOST_PLACES, _COMMITS_OF_A_PLACE = 3, 3


def commits(site: ReviewSite, query: Query, id: str) -> Page:
    """Make the part that page.js fetches, since the first call may have to index commits."""
    finding = site.memory.get(id)
    with collect_warnings() as limits:
        found = {
            commit["commit"]: commit
            for place in finding["anchors"][:_MOST_PLACES]
            for commit in site.commits.explaining(
                place["path"], place["symbol"], _COMMITS_OF_A_PLACE, finding["content"][:1000]
            )
        }
    values = {"commits": list(found.values()), "limits": limits, "in_words": STANDING_IN_WORDS}
    return Page("commits.html", values)
