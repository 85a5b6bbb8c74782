"""What `solve` says at the end: counts by status, the bad files, and what to try next."""

from collections.abc import Iterator, Mapping

from pipeline.output.filenames import SOLUTION_FILE
from pipeline.output.terminal import counted, format_seconds, nearby
from pipeline.run.tally import EXAMPLES_A_STATUS, Tally
from solver import Engine, Status
from solver.search.algorithm import NOT_PREPARED
from solver.search.registry import needs_table

_REMEDIES = {
    Status.TIMEOUT: "solve again with a longer --timeout",
    Status.OUT_OF_MEMORY: "solve again with more --memory, or fewer --workers",
    Status.CRASHED: "solve again to retry; `pipeline show ID` has the details",
    Status.INVALID: "mend the files and solve again",
}


def summary_lines(
    tally: Tally, engine: Engine, seconds: float, db_option: str, plugin_options: str
) -> Iterator[str]:
    yield (
        f"Run {tally.run_id}: {counted(tally.sources, 'source')} "
        f"in {counted(tally.files, 'file')}, {format_seconds(seconds)}"
    )
    counts = {str(status): tally.statuses[status] for status in Status}
    counts["not reached"] = tally.sources - sum(counts.values())
    for status, count in counts.items():
        if count:
            yield f"  {status:<14}{count:>9,}"
    yield from _work_done(tally)
    yield from _substitutes(tally, engine)

    bad = [status for status in _REMEDIES if tally.statuses[status]]
    for status in bad:
        yield ""
        yield f"{status} ({_REMEDIES[status]}):"
        yield from (f"  {nearby(example)}" for example in tally.examples[status])
        if (more := tally.statuses[status] - len(tally.examples[status])) > 0:
            yield f"  and {more:,} more"
    if tally.sources:
        yield ""
        yield f"Next: pipeline report{f' --status {bad[0]}' if bad else ''}{db_option}"
        if tally.first_solved:
            options = f"{db_option}{plugin_options}"
            yield f"      pipeline export {tally.first_solved} {SOLUTION_FILE}{options}"


def _substitutes(tally: Tally, asked: Engine) -> Iterator[str]:
    """What ran in place of the engine that was asked for, and why."""
    others = {name: count for name, count in tally.engines.items() if name and name != asked}
    if asked is Engine.AUTO or not others:
        return
    yield f"In place of {asked}, this ran {_listed(others)}; --engine auto picks the fastest."
    for (puzzle, cause), count in tally.objections.most_common(EXAMPLES_A_STATUS):
        yield f"  {count:,} of {puzzle}: {cause}"
    if (unexplained := sum(others.values()) - tally.objections.total()) > 0:
        cause = NOT_PREPARED if needs_table(asked) else "their workers have no kernels"
        yield f"  {unexplained:,}{' more' if tally.objections else ''}: {cause}"


def _work_done(tally: Tally) -> Iterator[str]:
    reused = f"; {tally.reused:,} had a result already" if tally.reused else ""
    yield f"Searched {counted(tally.searched, 'instance')}{reused}."
    if older := tally.from_another_solver:
        yield (
            f"Another version of the solver settled {older:,} of those, "
            "or it had other plugins; --force searches again."
        )
    seconds, failure = tally.setup
    if failure:
        yield f"Set-up of distance tables failed after {format_seconds(seconds)}: {failure}."
        if engines := _listed({name: n for name, n in tally.engines.items() if name}):
            yield f"  Without them, this ran {engines}."
    elif seconds:
        yield f"Set-up of distance tables took {format_seconds(seconds)}."
    if tally.skipped_files:
        yield f"Skipped {counted(tally.skipped_files, 'other file')}; --include reads any name."
    if tally.retired_files:
        yield f"Retired the rows of {counted(tally.retired_files, 'file')} no longer there."


def _listed(engines: Mapping[str, int]) -> str:
    return " and ".join(f"{name} on {counted(n, 'instance')}" for name, n in engines.items())
