"""The application: its routers, its navigation bar, and how errors reach the user."""

import mimetypes
from http import HTTPStatus
from pathlib import Path

import anyio
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.staticfiles import StaticFiles

from models.errors import StoreError
from pipeline.errors import CommandError
from pipeline.web import SEARCHES_AT_ONCE, game
from pipeline.web.guard import guarded
from pipeline.web.pages import render
from pipeline.web.site import Site
from solver import IllegalMove, InvalidInstance

_STATIC = Path(__file__).with_name("static")
# These overrule the system's table, which on Windows can make scripts plain text.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_STATUS_OF_ERROR = {
    ClientDisconnect: HTTPStatus.BAD_REQUEST,
    CommandError: HTTPStatus.BAD_REQUEST,
    IllegalMove: HTTPStatus.BAD_REQUEST,
    InvalidInstance: HTTPStatus.BAD_REQUEST,
    StoreError: HTTPStatus.SERVICE_UNAVAILABLE,
}


def create_app(site: Site) -> FastAPI:
    # FastAPI's own documentation pages would fetch scripts from the network.
    app = FastAPI(openapi_url=None)
    app.state.site = site
    app.state.searches = anyio.Semaphore(SEARCHES_AT_ONCE)
    if site.archive:
        _add_store_pages(app)
    else:
        app.state.navigation = {"Chess": "/"}
        app.add_api_route("/", game.page)
    app.include_router(game.router)
    for extension, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, extension)
    # Some installers link each file into place.
    app.mount("/static", StaticFiles(directory=_STATIC, follow_symlink=True))
    app.add_middleware(guarded)
    for kind in (*_STATUS_OF_ERROR, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    return app


def _add_store_pages(app: FastAPI) -> None:
    # Imported here so that the game alone does not wait for SQLAlchemy.
    from pipeline.web import instances, results, runs

    app.state.navigation = {"Results": "/", "Runs": "/runs", "Chess": "/chess"}
    app.include_router(results.router)
    app.include_router(instances.router)
    app.include_router(runs.router)


def _explain(request: Request, error: Exception) -> Response:
    """A page for a person, and the bare message for a script."""
    status, message = _status_and_message(error)
    if "text/html" in request.headers.get("accept", ""):
        return render(request, "error.html", status, title=status.phrase, message=message)
    return PlainTextResponse(message.encode(errors="backslashreplace"), status)


def _status_and_message(error: Exception) -> tuple[HTTPStatus, str]:
    if isinstance(error, HTTPException):
        return HTTPStatus(error.status_code), error.detail
    if isinstance(error, RequestValidationError):
        faults = (f"{fault['loc'][:2][-1]}: {fault['msg']}" for fault in error.errors()[:3])
        return HTTPStatus.BAD_REQUEST, "; ".join(faults)
    status = next(status for kind, status in _STATUS_OF_ERROR.items() if isinstance(error, kind))
    return status, str(error)
