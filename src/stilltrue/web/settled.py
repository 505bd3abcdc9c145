"""The page of what a model has settled, and the button that takes it back."""

from stilltrue.codebase_memory.undoing import all_settled, undo_change
from stilltrue.errors import StilltrueError
from stilltrue.web.site import Notice, Page, Query, ReviewSite

_MOST_SHOWN = 200


def settled(site: ReviewSite, query: Query) -> Page:
    found = all_settled(site.memory.review().reader)
    return Page("settled.html", {"settled": found[:_MOST_SHOWN], "count": len(found)})


def take_back(site: ReviewSite, query: Query, id: str) -> Page | str:
    """Undo the settling whose time the button sends as `shown`, and no later one."""
    try:
        undo_change(site.memory.review().reader, id, query.get("shown", ""))
    except StilltrueError as error:
        return settled(site, query)._replace(error=error)
    site.notices.append(Notice("done", "Undone. The finding is as it was before."))
    return "/settled"
