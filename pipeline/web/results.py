"""The table of results, and the part of it that a page asks for again as a batch runs."""

from http import HTTPStatus
from math import ceil
from typing import Any
from zlib import crc32

from fastapi import APIRouter, Request, Response

from models.database import Store
from models.errors import StoreError
from models.queries.changes import extent_of
from models.queries.results import count_results, list_results, stored_puzzles
from models.queries.runs import Run, RunStatus, list_runs
from pipeline.errors import CommandError
from pipeline.results.empty_report import why_empty
from pipeline.web.pages import render
from pipeline.web.site import Archive, ThisArchive
from pipeline.web.view import PAGE_ROWS, ThisView, View
from solver import Status

router = APIRouter()

_QUICKLY_COUNTED = 50_000
"""With more sources than this the page comes first, and its script then asks for the count."""


@router.get("/")
def page(request: Request, view: ThisView, archive: ThisArchive) -> Response:
    values: dict[str, Any] = _progress(archive.store) | {
        "view": view,
        "store_name": archive.store.name,
        "puzzles": _puzzles(archive, view),
        "statuses": list(Status),
    }
    try:
        counting = values["sources"] <= _QUICKLY_COUNTED
        rows = _table(archive.store, view, values["running"], counting=counting)
    except (CommandError, StoreError) as error:
        # Shown with the form, where a misspelt filter can be mended.
        return render(request, "results.html", HTTPStatus.BAD_REQUEST, error=str(error), **values)
    return render(request, "results.html", error=None, **values | rows)


@router.get("/results/table")
def table(request: Request, view: ThisView, archive: ThisArchive) -> Response:
    """The table alone, unless the store is as it was when the page last asked."""
    progress = _progress(archive.store)
    headers = {"ETag": progress["version"]}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
    rows = _table(archive.store, view, progress["running"], counting=True)
    response = render(request, "results-table.html", **progress | rows)
    response.headers.update(headers)
    return response


def _puzzles(archive: Archive, view: View) -> list[str]:
    """The choices for the filter. The address may name a puzzle that nothing else does."""
    with archive.store.reading() as connection:
        stored = stored_puzzles(connection)
    return sorted({*archive.rulebook.catalog, *stored, *filter(None, [view.puzzle])})


def _progress(store: Store) -> dict[str, Any]:
    with store.reading() as connection:
        extent = extent_of(connection)
        running = [run for run in list_runs(connection) if run.status is RunStatus.RUNNING]
    state = store.name, extent, [run.id for run in running]
    version = f'"{crc32(ascii(state).encode()):x}"'
    return {"sources": extent.sources, "running": running, "version": version}


def _feeds(run: Run, chosen: int | None) -> bool:
    """Whether a run adds rows to the table. A benchmark's attempts show only under their run."""
    kind = run.conditions.kind
    return kind == "solve" if chosen is None else run.id == chosen and kind != "explore"


def _table(store: Store, view: View, running: list[Run], *, counting: bool) -> dict[str, Any]:
    filters, order, skipped = view.filters(store), view.order(), (view.page - 1) * PAGE_ROWS
    with store.reading() as connection:
        rows = list(list_results(connection, filters, order, PAGE_ROWS + 1, skipped))
        more = len(rows) > PAGE_ROWS
        if not more and (rows or not skipped):
            total: int | None = skipped + len(rows)
        else:
            total = count_results(connection, filters) if counting else None
    return {
        "view": view,
        "order": order,
        "run": filters.run,
        "followed": [run.id for run in running if _feeds(run, filters.run)],
        "rows": rows[:PAGE_ROWS],
        "skipped": skipped,
        "more": more,
        "total": total,
        "last_page": total and ceil(total / PAGE_ROWS),
        "absence": why_empty(store, filters) if total == 0 else None,
    }
