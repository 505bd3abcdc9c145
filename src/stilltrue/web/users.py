"""The page that lists who uses a definition, and the tests to run first."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.agent_tools.graphs import current
from stilltrue.codebase_memory.limits import MAX_NAME_CHARACTERS, check_text
from stilltrue.errors import PathError, warn
from stilltrue.freshness import Place
from stilltrue.import_graph.definition_impact import FIRST_TESTS
from stilltrue.import_graph.impact import unread_files
from stilltrue.languages.reading import outline_of
from stilltrue.languages.registry import language_of
from stilltrue.languages.unsupported import imports_not_read, unsupported_extension
from stilltrue.web.excerpts import Piece, one_line_of
from stilltrue.web.site import Page, Query, ReviewSite

if TYPE_CHECKING:
    from stilltrue.symbols.uses import Use

MAX_USERS = 300


class ShownUse(NamedTuple):
    use: "Use"
    code: list[Piece]


def has_users(site: ReviewSite, place: Place) -> bool:
    """Tell whether a place is a definition in a file that the import graph can be asked about."""
    path = place["path"]
    is_definition = place["symbol"] and language_of(path)
    return bool(site.graph and is_definition and site.checkout.exists(path))


def users(site: ReviewSite, query: Query) -> Page:
    path = check_text("The path", query.get("path", ""), MAX_NAME_CHARACTERS)
    symbol = check_text("The definition's name", query.get("symbol", ""), MAX_NAME_CHARACTERS)
    is_removed = bool(query.get("removed"))
    if site.graph is None:
        raise PathError("This folder is in no repository, so it is not searched for users.")
    with site.graph_lock:
        graph = current(site.graph)
        path = graph.resolve(path)
        uses = [use for use in graph.uses(path, symbol, removed=is_removed) if use.kind != "import"]
        tests = [] if is_removed else graph.tests_for(path, symbol, FIRST_TESTS)
    if extension := unsupported_extension(path):
        warn(f"Users and tests may be missing: {imports_not_read([extension])}.")
    if skipped := graph.stats()["skipped_files"]:
        warn(unread_files(skipped))
    outline = cache(lambda file: outline_of(file, site.checkout.read_text(file) or ""))
    shown = [
        ShownUse(use, one_line_of(use.path, outline(use.path), use.line))
        for use in uses[:MAX_USERS]
    ]
    values = {
        "path": path,
        "symbol": symbol,
        "is_removed": is_removed,
        "uses": uses,
        "shown": shown,
        "tests": tests,
    }
    return Page("users.html", values)
