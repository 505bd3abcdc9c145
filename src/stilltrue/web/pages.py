"""What each page shows. Nothing here changes a finding."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from math import ceil

from stilltrue.agent_tools.graphs import current
from stilltrue.codebase_memory import Finding
from stilltrue.errors import PathError
from stilltrue.web.drawing import side
from stilltrue.web.excerpts import diffs, excerpt
from stilltrue.web.folders import branch, branches, shared_folder, tallies_of
from stilltrue.web.selection import DOUBTFUL, Selection, worst_first
from stilltrue.web.site import Page, Site

PAGE_SIZE = 30
_MAX_FOLDERS = 40

Query = Mapping[str, str]


def overview(site: Site, query: Query) -> Page:
    everything = site.survey.findings()
    if not everything:
        return Page("empty.html", {"memory": site.memory})
    selection = Selection.of(query).resolved(site, everything)
    matching = selection.of_any_status(site, everything)
    listed = selection.with_status(matching)
    last_page = max(ceil(len(listed) / PAGE_SIZE), 1)
    page = 1
    with suppress(ValueError):
        page = min(max(int(query.get("page", 1)), 1), last_page)
    tallies = tallies_of(matching)
    folders = branches(filter(None, tallies), tallies)
    values = {
        "selection": selection,
        "tally": Counter(finding["status"] for finding in matching),
        "contradicted": sum(bool(finding["contradiction"]) for finding in matching),
        "types": sorted({finding["finding_type"] for finding in everything} | {selection.type}),
        "folders": folders[:_MAX_FOLDERS],
        "shared": shared_folder([each.path for each in folders]),
        "more_folders": len(folders[_MAX_FOLDERS:]),
        "without_file": tallies.get(""),
        "queue_start": _queue_start(matching, selection),
        "findings": listed[(page - 1) * PAGE_SIZE : page * PAGE_SIZE],
        "count": len(listed),
        "page": page,
        "last_page": last_page,
        "survey": site.survey,
    }
    return Page("overview.html", values)


def _queue_start(matching: list[Finding], selection: Selection) -> Finding | None:
    doubtful = (each for each in selection.with_status(matching) if each["status"] in DOUBTFUL)
    return min(doubtful, key=lambda each: DOUBTFUL.index(each["status"]), default=None)


def finding(site: Site, query: Query, id: str) -> Page:
    selection, shown = Selection.of(query), site.finding(id)
    ids = selection.ids(site)
    values = {
        "selection": selection,
        "finding": shown,
        "ids": ids,
        "position": ids.index(shown["id"]) if shown["id"] in ids else None,
        "diffs": diffs(shown["diff"]),
        "excerpts": [excerpt(site.checkout, place) for place in shown["anchors"]],
        "history": site.memory.history(id),
    }
    return Page("finding.html", values)


def file(site: Site, query: Query) -> Page | str:
    path = site.checkout.relative(query.get("path", ""))
    everything = site.survey.findings(any_age=True)
    path = Selection(path=path).resolved(site, everything).path
    if site.checkout.is_folder(path):
        return Selection(path=path).list_url()
    findings = [site.survey.note(each) for each in site.memory.anchored_in(path, evidence=False)]
    dependents, dependencies = _neighbours(site, path)
    exists = site.checkout.exists(path)
    if not (exists or findings or dependents):
        raise PathError(f"{path} is not a file of this repository, and no finding is about it.")
    tallies = tallies_of(everything)
    tallies[path] = Counter(each["status"] for each in findings)
    values = {
        "file": branch(path, [path], tallies),
        "exists": exists,
        "dependents": side(dependents, query.get("dependents", ""), tallies),
        "dependencies": side(dependencies, query.get("dependencies", ""), tallies),
        "findings": worst_first(findings)[:PAGE_SIZE],
        "count": len(findings),
    }
    return Page("file.html", values)


def _neighbours(site: Site, path: str) -> tuple[list[str], list[str]]:
    dependents: list[str] = []
    if site.graph:
        graph = current(site.graph)
        with suppress(PathError):  # it is not code, or it is gone and has only dependents
            if graph.contains(path) and graph.resolve(path) != path:
                return [], []  # it is gone, and the graph takes it for a suffix of another
            dependents = graph.importers(path)
            return dependents, graph.dependencies(path)
    return dependents, []
