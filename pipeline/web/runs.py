"""The runs with their trend, the charts of one run, and the comparison of any two."""

from http import HTTPStatus

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from models.database import Store
from models.errors import StoreError
from models.filters import Filters
from models.queries.runs import Run, find_run
from pipeline.output.columns import columns, count, time
from pipeline.output.tabular import Column
from pipeline.output.terminal import Link
from pipeline.results.history import describe_runs
from pipeline.web.pages import render
from pipeline.web.site import ThisStore

router = APIRouter()

_COLUMNS = columns(
    *(Column("id", heading="run"), "kind", "status", "label", "engine"),
    count("instances", "searched"),
    Column("started", "{:%Y-%m-%d %H:%M}".format, "started (UTC)"),
    *(time("seconds", "took"), "commit", Column("solver_hash", heading="solver")),
    Column("load", "{:.1f}".format, right=True),
)

# Each route imports the charts itself, so that the server does not wait for Matplotlib to start.


@router.get("/runs")
def runs(request: Request, store: ThisStore) -> Response:
    from pipeline.benchmarking.charts import gallery

    runs = store.read(describe_runs)[::-1]
    searched = [run for run in runs if run["attempts"]]
    trends = list(gallery.of_history(store, {run["id"]: run["kind"] for run in searched}))
    return render(request, "runs.html", runs=runs, shown=_COLUMNS, searched=searched, trends=trends)


@router.get("/runs/{name}")
def run(request: Request, name: str, store: ThisStore) -> Response:
    from pipeline.benchmarking.charts import pages

    found = run_named(store, name)
    if found.conditions.kind == "explore":
        return RedirectResponse(f"/explorations?run={found.id}")
    page = pages.of_results(store, Filters(run=found.id))
    return render(request, "charts.html", page=page, link=Link("Its results", f"/?run={found.id}"))


@router.get("/compare")
def compare(request: Request, a: str, b: str, store: ThisStore) -> Response:
    from pipeline.benchmarking.charts import pages
    from pipeline.benchmarking.comparing.comparison import Comparison
    from pipeline.benchmarking.comparing.samples import load_run

    ids = [run_named(store, name).id for name in (a, b)]
    page = pages.of_comparison(Comparison(*(load_run(store, id) for id in ids)))
    swap = Link("Swap A and B", f"/compare?a={ids[1]}&b={ids[0]}")
    return render(request, "charts.html", page=page, link=swap)


def run_named(store: Store, name: str) -> Run:
    with store.reading() as connection:
        try:
            return find_run(connection, name)
        except StoreError as error:
            raise HTTPException(HTTPStatus.NOT_FOUND, str(error)) from error
