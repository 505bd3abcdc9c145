"""What the pages about findings show. Nothing here changes a finding."""

from collections import Counter
from contextlib import suppress
from math import ceil

from stilltrue.agent_tools.graphs import current
from stilltrue.codebase_memory.listing import Summary
from stilltrue.errors import PathError, UnknownFindingError
from stilltrue.web.drawing import side
from stilltrue.web.evidence import evidence
from stilltrue.web.excerpts import diffs, excerpt
from stilltrue.web.folders import branch, branches, shared_folder, statuses_of
from stilltrue.web.selection import DOUBTFUL, PAGE_SIZE, Selection, typed_path
from stilltrue.web.site import Page, Query, ReviewSite
from stilltrue.web.users import has_users

_MAX_FOLDERS = 40


def overview(site: ReviewSite, query: Query) -> Page:
    selection, review = Selection.of(query), site.memory.review()
    listing = site.survey.listing(review)
    everything = listing.findings
    if not everything:
        return Page("empty.html", {"memory": site.memory})
    selection = selection.resolved(site.checkout, everything)
    matching = selection.of_any_status(review, everything)
    site.survey.hurry({finding.id for finding in matching})
    listed = selection.with_status(matching)
    last_page = max(ceil(len(listed) / PAGE_SIZE), 1)
    page = min(selection.page, last_page)
    statuses = statuses_of(matching, selection)
    folders = branches(filter(None, statuses), statuses)
    values = {
        "selection": selection._replace(page=page),
        "listing": listing,
        "tally": Counter(finding.status for finding in matching),
        "contradicted": sum(bool(finding.contradiction) for finding in matching),
        "types": sorted({finding.finding_type for finding in everything} | {selection.type}),
        "folders": folders[:_MAX_FOLDERS],
        "shared": shared_folder([each.path for each in folders]),
        "more_folders": len(folders[_MAX_FOLDERS:]),
        "without_file": branch("", [""], statuses).tally,
        "queue_start": _queue_start(listed),
        "findings": listed[(page - 1) * PAGE_SIZE : page * PAGE_SIZE],
        "count": len(listed),
        "last_page": last_page,
        "is_file": site.checkout.exists(selection.path)
        and not site.checkout.is_folder(selection.path),
    }
    return Page("overview.html", values)


def _queue_start(listed: list[Summary]) -> Summary | None:
    doubtful = (each for each in listed if each.status in DOUBTFUL)
    return min(doubtful, key=lambda each: DOUBTFUL.index(each.status), default=None)


def finding(site: ReviewSite, query: Query, id: str) -> Page:
    selection, review = Selection.of(query), site.memory.review()
    try:
        shown = review.show(id)
    except UnknownFindingError as error:
        return missing(selection, id, error)
    own = shown.finding
    listing = site.survey.listing(review, at_once={own["id"]})
    ids = selection.ids(review, listing.findings)
    values = {
        **shown._asdict(),
        "selection": selection,
        "ids": ids,
        "position": ids.index(own["id"]) if own["id"] in ids else None,
        "is_count_final": not (listing.waiting and selection.status),
        "diffs": diffs(own["diff"]),
        "evidence": evidence(review.reader, own),
        "excerpts": [excerpt(site.checkout, place) for place in own["anchors"]],
        "with_users": [place for place in own["anchors"] if has_users(site, place)],
    }
    return Page("finding.html", values)


def missing(selection: Selection, id: str, error: UnknownFindingError) -> Page:
    """Make the page for a finding that is not there, on which the browser may have a draft."""
    # The library's message goes on to name a command.
    cause = UnknownFindingError(str(error).partition(" `stilltrue")[0])
    return Page("error.html", {"selection": selection, "family": [id]}, cause)


def file(site: ReviewSite, query: Query) -> Page | str:
    review = site.memory.review()
    path = site.checkout.relative(typed_path(query.get("path", "")))
    selection = Selection.of(query)._replace(path="" if path == "." else path, page=1)
    if not site.checkout.exists(path):
        selection = selection.resolved(site.checkout, site.survey.listing(review).findings)
    if site.checkout.is_folder(path := selection.path):
        return selection.list_url()
    listing = site.survey.listing(review, at_once=review.ids_near(path))
    statuses = statuses_of(listing.findings, Selection())
    dependents, dependencies = _neighbours(site, path)
    exists = site.checkout.exists(path)
    if not (exists or path in statuses or dependents):
        raise PathError(f"{path} is not a file of this repository, and no finding is about it.")
    site.survey.hurry({id for each in dependents + dependencies for id in statuses.get(each, ())})
    listed = selection.with_status(selection.of_any_status(review, listing.findings))
    values = {
        "selection": selection,
        "listing": listing,
        "file": branch(path, [path], statuses),
        "exists": exists,
        "dependents": side(dependents, query.get("dependents", ""), statuses),
        "dependencies": side(dependencies, query.get("dependencies", ""), statuses),
        "findings": listed[:PAGE_SIZE],
        "count": len(listed),
    }
    return Page("file.html", values)


def _neighbours(site: ReviewSite, path: str) -> tuple[list[str], list[str]]:
    dependents: list[str] = []
    if site.graph:
        with site.graph_lock:
            graph = current(site.graph)
        with suppress(PathError):  # it is not code, or it is gone and has only dependents
            if graph.contains(path) and graph.resolve(path) != path:
                return [], []  # it is gone, and the graph takes it for a suffix of another
            dependents = graph.importers(path)
            return dependents, graph.dependencies(path)
    return dependents, []
