"""What `bench` says of a run by itself, apart from any comparison."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from pipeline.benchmarking.comparing.caveats import path_hint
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


def faults(runs: Sequence[MeasuredRun], *, compared: bool) -> list[str]:
    """Answers that differ between engines or rounds, and searches that did not finish.

    A comparison has judged all that but the crashes, which are faults whatever the other side did.
    """
    instances = [samples for run in runs for samples in run.samples.values()]
    disputes = [] if compared else [*filter(None, map(disagreement, instances, instances))]
    found = [f"The answers to {each.instance} disagree: {each.a}" for each in disputes]
    for sample in chain.from_iterable(instances):
        causes = dict(sample.failures)
        if (status := Status.CRASHED if compared else sample.status) in causes:
            outcome = status if compared else sample.outcome
            found.append(f"{sample.instance} on {sample.engine}: {outcome}: {causes[status]}")
    more = [f"And {len(found) - MOST_ROWS:,} more."] if found[MOST_ROWS:] else []
    return found[:MOST_ROWS] + more + path_hint(disputes)


def _rows(measured: MeasuredRun) -> Iterator[Row]:
    groups: dict[tuple[str, str], list[CaseSample]] = defaultdict(list)
    for sample in chain.from_iterable(measured.samples.values()):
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
