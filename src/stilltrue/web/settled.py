"""The page of what a model has settled, and the button that takes it back."""

from stilltrue.codebase_memory.review import ChangedError
from stilltrue.codebase_memory.undoing import all_settled, undo
from stilltrue.errors import StilltrueError
from stilltrue.web.site import Notice, Page, Query, ReviewSite

_MOST_SHOWN = 200


def settled(site: ReviewSite, query: Query) -> Page:
    found = all_settled(site.memory.review().reader)
    return Page("settled.html", {"settled": found[:_MOST_SHOWN], "count": len(found)})


def take_back(site: ReviewSite, query: Query, id: str) -> Page | str:
    """Undo the settling whose time the button sends as `shown`, and no later one."""
    try:
        reader = site.memory.review().reader
        if undo(reader, [id], dry_run=True)[0].at != query.get("shown"):
            raise ChangedError("This finding has been settled again since. Nothing was done.")
        undo(reader, [id])
    except StilltrueError as error:
        return settled(site, query)._replace(error=error)
    site.notices.append(Notice("done", "Undone. The finding is as it was before."))
    return "/settled"
