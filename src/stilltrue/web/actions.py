"""What the buttons do. Each answers with the address to go to, or with the page and the error.

A button sends `shown`, the token of what its page showed. Without it, nothing is done.
"""

from collections.abc import Callable

from stilltrue.codebase_memory import Finding
from stilltrue.codebase_memory.limits import check_text
from stilltrue.codebase_memory.review import ChangedError, RepeatError, ReplacedError, Review
from stilltrue.codebase_memory.undoing import last_change, undo_change
from stilltrue.errors import CodeGoneError, StilltrueError
from stilltrue.web import pages
from stilltrue.web.selection import Selection, typed_path
from stilltrue.web.site import Notice, Page, Query, ReviewSite


def confirm(site: ReviewSite, query: Query, id: str) -> Page | str:
    def anchor_again(review: Review) -> Finding:
        try:
            return review.confirm(id, query.get("shown", ""))
        except CodeGoneError as error:
            remedy = "Correct it to name the code that it is about now, or retire it."
            raise CodeGoneError(error.cause, remedy) from error

    return _settle(site, query, id, anchor_again)


def retire(site: ReviewSite, query: Query, id: str) -> Page | str:
    return _settle(site, query, id, lambda review: review.retire(id, query.get("shown", "")))


def forget(site: ReviewSite, query: Query, id: str) -> Page | str:
    return _settle(site, query, id, lambda review: review.forget(id, query.get("shown", "")))


def correct(site: ReviewSite, query: Query, id: str) -> Page | str:
    typed = query.get("content", "").replace("\r\n", "\n")  # as every browser sends line breaks
    path = query.get("file_path")

    def replace(review: Review) -> Finding:
        text = check_text("The text", typed.strip())
        return review.correct(id, query.get("shown", ""), text, path and typed_path(path))

    answer = _settle(site, query, id, replace)
    if isinstance(answer, Page):
        answer.values.update(typed=typed, typed_path=path)
    return answer


def undo(site: ReviewSite, query: Query, id: str) -> Page | str:
    """Take back the action whose time the button sends as `shown`, and show the finding again."""
    try:
        undo_change(site.memory.review().reader, id, query.get("shown", ""))
    except StilltrueError as error:
        return _refused(site, query, id, error)
    site.notices.append(Notice("done", "Undone. The finding is as it was before."))
    return Selection.of(query).finding_url(id)


def check_again(site: ReviewSite, query: Query) -> str:
    site.survey.expire()
    return Selection.of(query).list_url()


def _settle(
    site: ReviewSite, query: Query, id: str, change: Callable[[Review], Finding | None]
) -> Page | str:
    selection, queue = Selection.of(query), []
    try:
        review = site.memory.review()
        id, *_ = family = review.family(id)
        if selection.is_queue:
            queue = selection.ids(review, site.survey.listing(review, at_once={id}).findings)
        was_fresh = review.reader.verdict(review.reader.record(id)).status == "fresh"
        new = change(site.memory.review())
    except StilltrueError as error:
        return _refused(site, query, id, error)
    done, undo_url = _what_was_done(id, new), ""
    # Confirming what was fresh renews the anchors that it had, and those must not be taken away.
    can_undo = new and not (was_fresh and done == "Confirmed")
    if can_undo and (at := last_change(site.memory.review().reader, id)):
        undo_url = selection.finding_url(id, "undo", shown=at)
    site.notices.append(Notice("done", done, new, family, undo_url))
    if not selection.is_queue:
        return selection.finding_url(new["id"]) if new else selection.list_url()
    place = queue.index(id) if id in queue else 0
    waiting = [each for each in queue if each != id]
    return selection.step_url(waiting, place % len(waiting)) if waiting else selection.list_url()


def _what_was_done(id: str, new: Finding | None) -> str:
    if new is None:
        return "Forgot the finding."
    if new["retired"]:
        return "Retired"
    return "Confirmed" if new["id"] == id else "Corrected"


def _refused(site: ReviewSite, query: Query, id: str, error: StilltrueError) -> Page:
    """Show the finding as it is now, or the one that has taken its place."""
    try:
        page = pages.finding(site, query, error.other if isinstance(error, ReplacedError) else id)
    except StilltrueError:
        return Page("error.html", {"selection": Selection.of(query), "family": [id]}, error)
    page.values["repeated"] = error.other if isinstance(error, RepeatError) else None
    page.values["is_changed"] = isinstance(error, ChangedError)
    return page._replace(error=page.error or error)
