"""Why a list of results is empty, and where to look instead. Backticks mark commands."""

from collections.abc import Iterator, Sequence

from models.database import Store
from models.filters import Filters
from models.queries.results import count_waiting, has_results
from models.queries.runs import Run, RunStatus, list_runs
from pipeline.output.terminal import counted

_EXPLORED = (
    "What `explore` found is listed apart, under Runs in `pipeline serve`; "
    "`pipeline explore` on the same files prints it again."
)


def why_empty(store: Store, filters: Filters) -> list[str]:
    with store.reading() as connection:
        runs = list_runs(connection)
        chosen = next((run for run in runs if run.id == filters.run), None)
        if has_results(connection, Filters(run=filters.run, explored=filters.explored)):
            cause = "No results match."
        elif filters.explored:
            cause = "No explorations. `pipeline explore` makes them."
        elif chosen:
            cause = _of_a_run(chosen)
        elif waiting := count_waiting(connection):
            cause = f"No result yet: {counted(waiting, 'source')} read, and none searched."
        else:
            cause = "This store has no results of `pipeline solve`."
    return [cause, *(() if chosen or filters.explored else _other_kinds(runs))]


def _of_a_run(run: Run) -> str:
    if run.conditions.kind == "explore":
        return f"Run {run.id} is of `explore`, which solves nothing. {_EXPLORED}"
    if run.status is RunStatus.FINISHED and run.conditions.kind == "solve":
        return (
            f"Run {run.id} has no results of its own: "
            "without `--force`, `solve` reuses those that `pipeline report` lists."
        )
    return f"Run {run.id} ({run.status}) has no results."


def _other_kinds(runs: Sequence[Run]) -> Iterator[str]:
    latest = {run.conditions.kind: run.id for run in runs}
    if "bench" in latest:
        command = f"pipeline report --run {latest['bench']}"
        yield f"A benchmark's attempts are listed only under its run, as by `{command}`."
    if "explore" in latest:
        yield _EXPLORED
