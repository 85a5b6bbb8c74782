"""The tables of results and of explorations, which a page asks for again as a batch runs."""

from http import HTTPStatus
from math import ceil
from typing import Annotated, Any
from zlib import crc32

from fastapi import APIRouter, Query, Request, Response

from models.database import Store
from models.database.bulk import last_ids
from models.errors import StoreError
from models.queries.results import count_results, list_results, stored_puzzles
from models.queries.runs import Run, RunStatus, list_runs
from models.queries.source_rows import count_sources
from pipeline.errors import CommandError
from pipeline.results.empty_report import why_empty
from pipeline.web.pages import render
from pipeline.web.site import ThisSite, ThisStore
from pipeline.web.view import PAGE_ROWS, ExplorationView, View

router = APIRouter()

_QUICKLY_COUNTED = 50_000
"""With more sources than this the page comes first, and its script then asks for the count."""

_Results = Annotated[View, Query()]
_Explorations = Annotated[ExplorationView, Query()]


@router.get(View.address)
def page(request: Request, view: _Results, store: ThisStore, site: ThisSite) -> Response:
    version, runs, last, sources = _progress(store)
    latest = last["runs"], last["explorations" if view.explored else "attempts"]
    # The address may name a puzzle that nothing else does.
    puzzles = {*site.referee.rulebook.catalog, *store.read(stored_puzzles), view.puzzle} - {None}
    form: dict[str, Any] = {
        "view": view,
        "store_name": store.name,
        "puzzles": sorted(map(str, puzzles)),
    }
    try:
        table = _table(store, view, runs, counting=sources <= _QUICKLY_COUNTED)
    except (CommandError, StoreError) as error:
        # Shown with the form, where a misspelt filter can be mended.
        return render(request, "results.html", HTTPStatus.BAD_REQUEST, error=str(error), **form)
    return render(
        request, "results.html", error=None, version=version, latest=latest, **form | table
    )


@router.get(View.table_address)
def table(request: Request, view: _Results, store: ThisStore) -> Response:
    """The table alone, unless the store is as it was when the page last asked."""
    version, runs, *_ = _progress(store)
    response = Response(status_code=HTTPStatus.NOT_MODIFIED)
    if request.headers.get("if-none-match") != version:
        values = _table(store, view, runs, counting=True)
        response = render(request, "results-table.html", **values)
    response.headers["ETag"] = version
    return response


@router.get(ExplorationView.address)
def explored(request: Request, view: _Explorations, store: ThisStore, site: ThisSite) -> Response:
    return page(request, view, store, site)


@router.get(ExplorationView.table_address)
def explored_table(request: Request, view: _Explorations, store: ThisStore) -> Response:
    return table(request, view, store)


def _progress(store: Store) -> tuple[str, list[Run], dict[str, int], int]:
    """A tag that changes whenever a table may, and what it is made from."""
    with store.reading() as connection:
        state = list_runs(connection), last_ids(connection), count_sources(connection)
    return f'"{crc32(ascii((store.name, state)).encode()):x}"', *state


def _unfinished(runs: list[Run], view: View, chosen: int | None) -> list[Run]:
    """Of the runs that add to this table, those that are going, and the last if it was cut off."""
    kind = "explore" if view.explored else "solve"  # A benchmark shows only under its run.
    ours = [run for run in runs if run.id == chosen or (not chosen and run.conditions.kind == kind)]
    unfinished = [run for run in ours if run.status is not RunStatus.FINISHED]
    return [run for run in unfinished if run.status is RunStatus.RUNNING or run is ours[-1]]


def _table(store: Store, view: View, runs: list[Run], *, counting: bool) -> dict[str, Any]:
    filters, skipped = view.filters(store), (view.page - 1) * PAGE_ROWS
    fields = *view.fields, "message"
    total = None
    with store.reading() as connection:
        rows = list(list_results(connection, filters, view.order(), PAGE_ROWS + 1, skipped, fields))
        more = len(rows) > PAGE_ROWS
        if not more and (rows or not skipped):
            total = skipped + len(rows)
        elif counting:
            total = count_results(connection, filters)
        arrived = view.since and count_results(connection, filters._replace(since=view.since))
    return {
        "view": view,
        "run": filters.run,
        "followed": _unfinished(runs, view, filters.run),
        "rows": rows[:PAGE_ROWS],
        "skipped": skipped,
        "more": more,
        "total": total,
        "arrived": arrived,
        "last_page": total and ceil(total / PAGE_ROWS),
        "absence": why_empty(store, filters) if total == 0 else None,
    }
