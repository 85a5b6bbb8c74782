"""Which charts a comparison, a report and a history of runs get, and from what numbers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from models.database import Store
from models.filters import Filters
from models.queries.results import list_results
from models.queries.timings import shared_times
from models.records import SETTLED
from pipeline.benchmarking.charts import figures
from pipeline.benchmarking.charts.canvas import Chart, few_enough
from pipeline.benchmarking.comparing.comparison import Comparison
from pipeline.benchmarking.comparing.samples import CaseSample, Finishes
from pipeline.benchmarking.comparing.statistics import SHORTEST_TIME, geometric_mean
from pipeline.output.terminal import counted

_RUNS_IN_A_TREND = 50
_INSTANCES_IN_A_TREND = 500
_FAR_OUT = 3  # Interquartile ranges, as in a box plot.
_NEVER_FAR = 40  # Moves.


class ResultRow(NamedTuple):
    """The fields of a report's row that are drawn. An unreadable source has only a status."""

    id: int
    puzzle: str
    engine: str
    status: str
    length: int | None
    cpu_seconds: float | None
    states: int | None

    @property
    def settled(self) -> bool:
        return self.status in SETTLED


class _Search(NamedTuple):
    series: str
    seconds: float
    states: int


def of_comparison(comparison: Comparison) -> Iterator[Chart]:
    if comparison.same_kind:
        yield from _of_times(comparison)
    samples = (sample for pair in comparison.undisputed for sample in pair)
    yield from _of_lengths(_lengths(samples).values())


def _of_times(comparison: Comparison) -> Iterator[Chart]:
    pairs = comparison.undisputed
    searches = [
        _Search(name, sample.time, sample.states)
        for name, samples in (
            (f"A: {comparison.a.name}", [pair.a for pair in pairs]),
            (f"B: {comparison.b.name}", [pair.b for pair in pairs]),
        )
        for sample in samples
        if sample.finishes is Finishes.ALWAYS
    ]
    points = defaultdict(list)
    for pair in comparison.timed:
        points[pair.a.puzzle].append((pair.a.time, pair.b.time))
    lost = [pair.a.time for pair in comparison.lost]
    gained = [pair.b.time for pair in comparison.gained]
    if points or lost or gained:
        yield figures.a_against_b(few_enough(points), lost, gained)
    yield from _of_searches(searches, "cases", rivals=True)


def load_results(store: Store, filters: Filters) -> list[ResultRow]:
    with store.reading() as connection:
        rows = list_results(connection, filters, fields=ResultRow._fields)
        return [ResultRow._make(row[: len(ResultRow._fields)]) for row in rows]


def of_results(results: Iterable[ResultRow]) -> Iterator[Chart]:
    """An instance counts once, however many files hold it and however often it was timed."""
    times: dict[tuple[int, str], list[float]] = defaultdict(list)
    states, lengths, unsettled = {}, {}, set()
    for id, puzzle, engine, status, length, seconds, stored in results:
        if status in SETTLED:
            times[id, engine].append(max(seconds or 0, SHORTEST_TIME))
            states[id, engine] = stored or 0
        else:
            unsettled.add((id, engine))
        if length is not None:
            lengths[id] = puzzle, length
    searches = [
        _Search(case[1], some[0] if len(some) == 1 else geometric_mean(some), states[case])
        for case, some in times.items()
        if case not in unsettled
    ]
    given = times.keys() | {(id, engine) for id, engine in unsettled if engine}
    ids, engines = {id for id, _ in given}, {engine for _, engine in given}
    yield from _of_searches(searches, "instances", rivals=len(given) == len(ids) * len(engines))
    yield from _of_lengths(lengths.values())


def of_history(store: Store, kinds: Mapping[int, str]) -> Iterator[Chart]:
    """Looped searches and single cold ones are not alike, so each kind of run has its own trend."""
    for kind in ("bench", "solve"):
        ids = sorted(id for id in kinds if kinds[id] == kind)[-_RUNS_IN_A_TREND:]
        if len(ids) > 1 and (points := relative_times(store, ids)):
            yield figures.trend(points, kind)


def relative_times(store: Store, run_ids: Sequence[int]) -> figures.Points:
    """By engine, each run's time over that of the engine's latest, if it has several.

    Only instances to which both runs gave one and the same answer count.
    """
    times: dict[str, dict[int, dict[object, float]]] = defaultdict(lambda: defaultdict(dict))
    with store.reading() as connection:
        rows = shared_times(connection, run_ids, _INSTANCES_IN_A_TREND)
    for run, engine, id, answer, seconds in rows:
        times[engine][run][id, answer] = max(seconds or 0, SHORTEST_TIME)
    points = defaultdict(list)
    for engine, by_run in sorted(times.items()):
        latest = by_run[max(by_run)]
        for run, mine in sorted(by_run.items()):
            if ratios := [mine[key] / latest[key] for key in latest if key in mine]:
                points[engine].append((float(run), geometric_mean(ratios)))
    return {engine: some for engine, some in points.items() if len(some) > 1}


def _of_searches(searches: Iterable[_Search], noun: str, *, rivals: bool) -> Iterator[Chart]:
    times, costs = defaultdict(list), defaultdict(list)
    for series, seconds, states in searches:
        times[series].append(seconds)
        if states:  # Some instances are proved unsolvable without a search.
            costs[series].append((states, seconds))
    if times:
        yield figures.cactus(dict(sorted(times.items())), noun, rivals=rivals)
    if costs:
        yield figures.time_against_states(dict(sorted(costs.items())))


def _of_lengths(answers: Iterable[tuple[str, int]]) -> Iterator[Chart]:
    by_puzzle = defaultdict(list)
    for puzzle, length in answers:
        by_puzzle[puzzle].append(length)
    if not by_puzzle:
        return
    series = {name: np.array(some) for name, some in few_enough(by_puzzle).items()}
    every = np.concatenate(list(series.values()))
    # A few very long answers would squeeze all the rest into one bar, so they get their own chart.
    low, high = np.percentile(every, (25, 75), method="nearest")
    fence = high + max(_FAR_OUT * (high - low), _NEVER_FAR)
    far = every[every > fence]
    remark = f"The next chart has {counted(len(far), 'longer answer')}." if len(far) else ""
    yield figures.lengths({name: some[some <= fence] for name, some in series.items()}, remark)
    if len(far):
        longer = {name: some[some > fence] for name, some in series.items()}
        remark = f"The very longest has {far.max():,} moves."
        yield figures.lengths(longer, remark, "The longest answers")


def _lengths(samples: Iterable[CaseSample]) -> dict[int, tuple[str, int]]:
    return {
        sample.id: (sample.puzzle, answer.length)
        for sample in samples
        for answer in sample.answers
        if answer.length is not None
    }
