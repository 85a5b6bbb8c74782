"""The table of results. Its address holds `report`'s options, so any view can be bookmarked."""

from http import HTTPStatus
from typing import Annotated, Any
from urllib.parse import urlencode
from zlib import crc32

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field, model_validator

from models.database import Store
from models.errors import StoreError
from models.filters import LARGEST_NUMBER
from models.queries.changes import extent_of
from models.queries.results import count_results, list_results
from models.queries.runs import Run, RunStatus, list_runs
from pipeline.errors import CommandError
from pipeline.results.choosing import filters_of, order_of
from pipeline.web.pages import render
from pipeline.web.site import Archive, ThisArchive
from solver import Status

router = APIRouter()

PAGE_ROWS = 50
_QUICKLY_COUNTED = 50_000
"""With more sources than this the page comes first, and its script then asks for the count."""

_Length = Annotated[int | None, Field(ge=0, le=LARGEST_NUMBER)]


class View(BaseModel):
    puzzle: str | None = None
    status: list[Status] = []
    run: str | None = None
    source: str | None = None
    min_length: _Length = None
    max_length: _Length = None
    sort: str = "id"
    page: int = Field(1, ge=1, le=LARGEST_NUMBER // PAGE_ROWS)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """A form sends its empty fields too."""
        return {name: value for name, value in fields.items() if value not in ("", [""])}

    def link(self, **changes: object) -> str:
        """The address of this view with some fields changed, on its first page unless told."""
        changed = self.model_copy(update={"page": 1, **changes})
        return "/?" + urlencode(changed.model_dump(exclude_defaults=True), doseq=True)


_ThisView = Annotated[View, Query()]


@router.get("/")
def page(request: Request, view: _ThisView, archive: ThisArchive) -> Response:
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
def table(request: Request, view: _ThisView, archive: ThisArchive) -> Response:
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
    """The choices for the filter. The address may name a puzzle whose plugin was not given."""
    return sorted({*archive.rulebook.catalog, *filter(None, [view.puzzle])})


def _progress(store: Store) -> dict[str, Any]:
    with store.reading() as connection:
        extent = extent_of(connection)
        running = [run for run in list_runs(connection) if run.status is RunStatus.RUNNING]
    state = store.name, extent, [run.id for run in running]
    version = f'"{crc32(ascii(state).encode()):x}"'
    return {"sources": extent.sources, "running": running, "version": version}


def _feeds(run: Run, chosen: int | None) -> bool:
    """Whether a run adds rows to the table. A benchmark's attempts show only under their run."""
    return run.conditions.kind != "bench" if chosen is None else run.id == chosen


def _table(store: Store, view: View, running: list[Run], *, counting: bool) -> dict[str, Any]:
    filters = filters_of(
        store, view.puzzle, view.status, view.run, view.source, view.min_length, view.max_length
    )
    order, skipped = order_of(view.sort, reverse=False), (view.page - 1) * PAGE_ROWS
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
    }
