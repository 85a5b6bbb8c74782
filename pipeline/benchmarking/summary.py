"""What `bench` says of a run by itself, apart from any comparison."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from pipeline.benchmarking.comparing.comparison import disagreement
from pipeline.benchmarking.comparing.samples import CaseSample, MeasuredRun
from pipeline.benchmarking.comparing.statistics import geometric_mean
from pipeline.benchmarking.comparing.wording import MOST_ROWS
from pipeline.output.columns import columns, count, time
from pipeline.output.tabular import Format, Row, write_rows
from pipeline.output.terminal import counted, format_seconds, printable
from solver import Status

_COLUMNS = columns(
    *("engine", "puzzle", count("instances"), count("unsettled")),
    *(time("mean_cpu_seconds", "mean"), time("total_cpu_seconds", "total"), "states"),
)
_FIELDS = ("run", *(column.field for column in _COLUMNS), "setup_seconds")


def print_summary(measured: MeasuredRun, format: Format) -> None:
    if format is Format.TABLE:
        print(
            printable(f"Stored {measured.run.name}. Times are CPU times, and means are geometric.")
        )
    write_rows(format, _FIELDS, _rows(measured), _COLUMNS)
    if format is Format.TABLE and measured.builds:
        tables, seconds = counted(len(measured.builds), "table"), measured.run.setup_seconds
        print(f"Set-up, timed apart: building {tables} took {format_seconds(seconds)}.")


def faults(measured: MeasuredRun) -> Iterator[str]:
    """Answers that differ between engines or rounds, and searches that did not finish."""
    return _first_few(_faults(measured))


def crashes(runs: Iterable[MeasuredRun]) -> Iterator[str]:
    """Unlike a limit that was reached, a crash is a fault whatever the other side did."""
    return _first_few(
        f"{sample.instance} on {sample.engine}: {Status.CRASHED}: {cause}"
        for run in runs
        for sample in run.all_samples()
        if (cause := dict(sample.failures).get(Status.CRASHED)) is not None
    )


def _first_few(found: Iterator[str]) -> Iterator[str]:
    yield from islice(found, MOST_ROWS)
    if more := sum(1 for _ in found):
        yield f"And {more:,} more."


def _faults(measured: MeasuredRun) -> Iterator[str]:
    for samples in measured.samples.values():
        if found := disagreement(samples, samples):
            yield f"The answers to {found.instance} disagree: {found.a}"
            continue
        for sample in (sample for sample in samples if sample.failures):
            yield f"{sample.instance} on {sample.engine}: {sample.outcome}: {sample.failures[0][1]}"


def _rows(measured: MeasuredRun) -> Iterator[Row]:
    groups: dict[tuple[str, str], list[CaseSample]] = defaultdict(list)
    for sample in measured.all_samples():
        groups[sample.engine, sample.puzzle].append(sample)
    for (engine, puzzle), samples in sorted(groups.items()):
        settled = [sample for sample in samples if not sample.failures]
        times = [sample.time for sample in settled]
        yield (
            *(measured.run.id, engine, puzzle, len(samples), len(samples) - len(settled)),
            *((geometric_mean(times), sum(times)) if times else (None, None)),
            sum(sample.states for sample in settled),
            measured.run.setup_seconds if engine == "table" else 0.0,
        )
