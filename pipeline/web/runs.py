"""The runs with their trend, the charts of one run, and the comparison of any two."""

from http import HTTPStatus

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from models.database import Store
from models.errors import StoreError
from models.filters import Filters
from models.queries.runs import Run, find_run
from pipeline.benchmarking.comparing.history import describe_runs
from pipeline.output.columns import columns, count, time
from pipeline.output.tabular import Column
from pipeline.web.pages import render
from pipeline.web.site import ThisArchive

router = APIRouter()

_COLUMNS = columns(
    *(Column("id", heading="run"), "kind", "status", "label", "engine"),
    count("instances", "searched"),
    Column("started_at", lambda at: at[:16].replace("T", " "), "started (UTC)"),
    *(time("seconds", "took"), "commit", Column("solver_hash", heading="solver")),
    Column("load", "{:.1f}".format, right=True),
)

# Each route imports the charts itself, so that the server does not wait for Matplotlib to start.


@router.get("/runs")
def runs(request: Request, archive: ThisArchive) -> Response:
    from pipeline.benchmarking.charts import gallery, pages

    described = describe_runs(archive.store)
    searched = [run for run in described if run["attempts"]]
    kinds = {run["id"]: run["kind"] for run in searched}
    return render(
        request,
        "runs.html",
        runs=described[::-1],
        shown=_COLUMNS,
        searched=searched[::-1],
        trend=pages.PageBody(charts=list(gallery.of_history(archive.store, kinds))),
    )


@router.get("/runs/{name}")
def run(request: Request, name: str, archive: ThisArchive) -> Response:
    from pipeline.benchmarking.charts import pages

    found = run_named(archive.store, name)
    if found.conditions.kind == "explore":
        return RedirectResponse(f"/explorations?run={found.id}")
    body = pages.results_body(archive.store, Filters(run=found.id))
    links = {"Its results": f"/?run={found.id}"}
    return render(request, "charts.html", title=f"R{found.name[1:]}", links=links, body=body)


@router.get("/compare")
def compare(request: Request, a: str, b: str, archive: ThisArchive) -> Response:
    from pipeline.benchmarking.charts import pages
    from pipeline.benchmarking.comparing.comparison import Comparison
    from pipeline.benchmarking.comparing.samples import load_run

    comparison = Comparison(
        *(load_run(archive.store, run_named(archive.store, name).id) for name in (a, b))
    )
    links = {"Swap A and B": f"/compare?a={comparison.b.run.id}&b={comparison.a.run.id}"}
    title, body = pages.comparison_title(comparison), pages.comparison_body(comparison)
    return render(request, "charts.html", title=title, links=links, body=body)


def run_named(store: Store, name: str) -> Run:
    with store.reading() as connection:
        try:
            return find_run(connection, name)
        except StoreError as error:
            raise HTTPException(HTTPStatus.NOT_FOUND, str(error)) from error
