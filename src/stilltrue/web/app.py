"""The routes, and the one place where a page or a failure becomes an HTTP response."""

from collections.abc import Callable, Sequence
from importlib.resources import files
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from stilltrue.agent_tools.graphs import GraphSource
from stilltrue.codebase_memory import CodebaseMemory
from stilltrue.errors import (
    InvalidInputError,
    PathError,
    StilltrueError,
    UnknownFindingError,
    collect_warnings,
)
from stilltrue.web import actions, commits, instructions, pages, settled, users
from stilltrue.web.site import Notice, Page, Query, ReviewSite
from stilltrue.web.templating import make_templates

View = Callable[..., Page | str]

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",  # with no-referrer, a form would send `Origin: null`
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# Guessed types would come from the registry on Windows, where they are often wrong.
_ASSETS = {"style.css": "text/css", "page.js": "text/javascript", "icon.svg": "image/svg+xml"}
_BACKGROUND_HEADER = "X-Background"
"""Sent by page.js with the requests that the user did not make."""
_FAILURES = {
    404: "There is no page at this address.",
    405: "This address cannot be opened in that way. Nothing was changed.",
    500: "stilltrue failed to make this page. The terminal that runs it has the details.",
}


def make_app(
    memory: CodebaseMemory, graph: "GraphSource | None", options: Sequence[str] = ()
) -> Starlette:
    """It admits everyone: serve it behind a `LoopbackGuard`.

    Args:
        options: What the commands that pages suggest need in order to reach this memory.
    """
    site, templates = ReviewSite(memory, graph), make_templates(options)

    def render(page: Page, status: int, notices: list[Notice]) -> Response:
        html = templates.get_template(page.template).render(
            page.values, repository=memory.root.name, notices=notices, error=page.error
        )
        return HTMLResponse(html, status, _HEADERS)

    def respond(view: View, query: Query, arguments: Query, is_background: bool) -> Response:
        with site.survey.paused():
            with collect_warnings() as warnings:
                try:
                    answer = view(site, query, **arguments)
                except StilltrueError as error:
                    answer = Page("error.html", {}, error)
            if not is_background:  # notices are for the page that the user opens next
                news = [Notice("warning", text) for text in warnings]
                site.notices += [notice for notice in news if notice not in site.notices]
            if isinstance(answer, str):
                return RedirectResponse(answer, 303, _HEADERS)
            notices: list[Notice] = []
            if not is_background:
                notices, site.notices = site.notices, []
            return render(answer, _status_of(answer.error), notices)

    def route(method: str, path: str, view: View) -> Route:
        async def endpoint(request: Request) -> Response:
            form = parse_qsl((await request.body()).decode("latin-1"), keep_blank_values=True)
            query = {**request.query_params, **dict(form)}
            is_background = _BACKGROUND_HEADER in request.headers
            return await run_in_threadpool(respond, view, query, request.path_params, is_background)

        return Route(path, endpoint, methods=[method])

    def failure(request: Request, error: Exception) -> Response:
        status = error.status_code if isinstance(error, HTTPException) else 500
        response = render(Page("error.html", {}, StilltrueError(_FAILURES[status])), status, [])
        response.headers.update(getattr(error, "headers", None) or {})
        return response

    return Starlette(
        routes=[
            route("GET", "/", pages.overview),
            route("GET", "/file", pages.file),
            route("GET", "/users", users.users),
            route("GET", "/instructions", instructions.instructions),
            route("GET", "/instructions/summary", instructions.summary),
            route("GET", "/settled", settled.settled),
            route("GET", "/findings/{id}", pages.finding),
            route("GET", "/findings/{id}/commits", commits.commits),
            route("POST", "/findings/{id}/confirm", actions.confirm),
            route("POST", "/findings/{id}/correct", actions.correct),
            route("POST", "/findings/{id}/retire", actions.retire),
            route("POST", "/findings/{id}/forget", actions.forget),
            route("POST", "/findings/{id}/undo", actions.undo),
            route("POST", "/settled/{id}/undo", settled.take_back),
            route("POST", "/check", actions.check_again),
            *(_asset(name, media_type) for name, media_type in _ASSETS.items()),
        ],
        exception_handlers=dict.fromkeys(_FAILURES, failure),
    )


def _asset(name: str, media_type: str) -> Route:
    content = (files("stilltrue.web") / "static" / name).read_bytes()
    headers = _HEADERS | {"Cache-Control": "max-age=300"}
    return Route(f"/static/{name}", Response(content, 200, headers, media_type), methods=["GET"])


def _status_of(error: Exception | None) -> int:
    if isinstance(error, UnknownFindingError | PathError):
        return 404
    if isinstance(error, InvalidInputError):
        return 400
    return 500 if error else 200
