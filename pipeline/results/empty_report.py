"""Why a list of results is empty, and where to look instead."""

from collections.abc import Iterator, Sequence

from models.database import Store
from models.filters import Filters
from models.queries.results import count_waiting, has_results
from models.queries.runs import Run, RunStatus, list_runs
from pipeline.output.terminal import Link, counted

_RUNS_NAMED = 5
_EXPLORE = "in `pipeline serve`; `pipeline explore` on the same files prints it again"

Sentence = Sequence[str]
"""Words, and then any links. Backticks mark commands."""


def why_empty(store: Store, filters: Filters) -> list[Sentence]:
    with store.reading() as connection:
        runs = list_runs(connection)
        chosen = next((run for run in runs if run.id == filters.run), None)
        if has_results(connection, Filters(run=filters.run)):
            cause = "No results match."
        elif chosen:
            return [_of_a_run(chosen)]
        elif waiting := count_waiting(connection):
            cause = f"No result yet: {counted(waiting, 'source')} read, and none searched."
        else:
            cause = "This store has no results of `pipeline solve`."
    return [[cause], *(() if chosen else _other_kinds(runs))]


def in_terminal(sentence: Sentence) -> str:
    words, *links = sentence
    commands = (f"{link} ({link.command})" for link in links if isinstance(link, Link))
    return f"{words} {', '.join(commands)}".rstrip()


def _of_a_run(run: Run) -> Sentence:
    if run.conditions.kind == "explore":
        cause = f"Run {run.id} is of `explore`, which solves nothing. What it found is under"
        return cause, Link("Explorations", f"/explorations?run={run.id}", _EXPLORE)
    if run.status is RunStatus.RUNNING:
        cause = f"Run {run.id} has no result yet."
    elif run.status is RunStatus.FINISHED and run.conditions.kind == "solve":
        cause = (
            f"Run {run.id} has no results of its own: "
            "without `--force`, `solve` reuses those that it has."
        )
    else:
        cause = f"Run {run.id} ({run.status}) has no results."
    return f"{cause} Those of other runs are among", Link("all results", "/", "`pipeline report`")


def _other_kinds(runs: Sequence[Run]) -> Iterator[Sentence]:
    if ids := [run.id for run in reversed(runs) if run.conditions.kind == "bench"]:
        links = [
            Link(f"run {id}", f"/?run={id}", f"`pipeline report --run {id}`")
            for id in ids[:_RUNS_NAMED]
        ]
        if len(ids) > _RUNS_NAMED:
            links.append(Link(f"and {len(ids) - _RUNS_NAMED:,} more", "/runs", "`pipeline runs`"))
        yield "A benchmark's attempts are listed only under its run:", *links
    if any(run.conditions.kind == "explore" for run in runs):
        yield (
            "What `explore` found is listed apart, under",
            Link("Explorations", "/explorations", _EXPLORE),
        )
