"""The application: its routers and its navigation bar."""

import mimetypes
from pathlib import Path

import anyio
from fastapi import FastAPI
from starlette.staticfiles import StaticFiles

from pipeline.web import SEARCHES_AT_ONCE, game, overview, saving
from pipeline.web.errors import EXPLAINED, explain
from pipeline.web.guard import guarded
from pipeline.web.site import Site

_STATIC = Path(__file__).with_name("static")
# These overrule the system's table, which on Windows can make scripts plain text.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(site: Site) -> FastAPI:
    # FastAPI's own documentation pages would fetch scripts from the network.
    app = FastAPI(openapi_url=None)
    app.state.site = site
    app.state.searches = anyio.Semaphore(SEARCHES_AT_ONCE)
    app.state.navigation = {deck.title: f"/{deck.puzzle}" for deck in site.decks}
    if site.store:
        _add_store_pages(app)
    else:
        app.add_api_route("/", game.page)
    for module in game, overview, saving:  # Last, since a deck's address may be any word.
        app.include_router(module.router)
    for extension, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, extension)
    # Some installers link each file into place.
    app.mount("/static", StaticFiles(directory=_STATIC, follow_symlink=True))
    app.add_middleware(guarded)
    for kind in EXPLAINED:
        app.add_exception_handler(kind, explain)
    return app


def _add_store_pages(app: FastAPI) -> None:
    # Imported here so that the game alone does not wait for SQLAlchemy.
    from pipeline.web import explorations, instances, results, runs

    app.state.navigation = {"Results": "/", "Runs": "/runs", **app.state.navigation}
    app.include_router(results.router)
    app.include_router(instances.router)
    app.include_router(runs.router)
    app.include_router(explorations.router)
