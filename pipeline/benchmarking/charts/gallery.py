"""Which charts a comparison, a report and a history of runs get, and from what numbers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from models.database import Store
from models.queries.timings import shared_times
from pipeline.benchmarking.charts import figures
from pipeline.benchmarking.charts.canvas import Chart, few_enough
from pipeline.benchmarking.comparing.comparison import Comparison
from pipeline.benchmarking.comparing.samples import CaseSample
from pipeline.benchmarking.comparing.statistics import SHORTEST_TIME, geometric_mean
from pipeline.output.terminal import counted

_RUNS_IN_A_TREND = 50
_INSTANCES_IN_A_TREND = 500
_FAR_OUT = 3  # Interquartile ranges, as in a box plot.
_NEVER_FAR = 40  # Moves.


def of_comparison(comparison: Comparison) -> Iterator[Chart]:
    pairs = comparison.undisputed
    if comparison.same_kind:
        points = defaultdict(list)
        for pair in comparison.timed:
            points[pair.a.puzzle].append((pair.a.time, pair.b.time))
        lost = [pair.a.time for pair in comparison.lost]
        gained = [pair.b.time for pair in comparison.gained]
        if points or lost or gained:
            yield figures.a_against_b(few_enough(points), lost, gained)
        names = f"A: {comparison.a.run.name}", f"B: {comparison.b.run.name}"
        sides = (side for pair in pairs for side in zip(names, pair, strict=True))
        yield from _of_searches(sides, "cases", rivals=True)
    yield from _of_lengths(sample for pair in pairs for sample in pair)


def of_results(samples: Sequence[CaseSample]) -> Iterator[Chart]:
    """An instance counts once, however many files hold it and however often it was timed."""
    ids, engines = {each.id for each in samples}, {each.engine for each in samples}
    by_engine = ((sample.engine, sample) for sample in samples)
    yield from _of_searches(by_engine, "instances", rivals=len(samples) == len(ids) * len(engines))
    yield from _of_lengths(samples)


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


def _of_searches(
    samples: Iterable[tuple[str, CaseSample]], noun: str, *, rivals: bool
) -> Iterator[Chart]:
    """Each sample comes with the name of its series."""
    times, costs = defaultdict(list), defaultdict(list)
    for series, sample in samples:
        if not sample.failures:
            times[series].append(sample.time)
            if sample.states:  # Some instances are proved unsolvable without a search.
                costs[series].append((sample.states, sample.time))
    if times:
        yield figures.cactus(dict(sorted(times.items())), noun, rivals=rivals)
    if costs:
        yield figures.time_against_states(dict(sorted(costs.items())))


def _of_lengths(samples: Iterable[CaseSample]) -> Iterator[Chart]:
    by_puzzle = defaultdict(list)
    for sample in {each.id: each for each in samples if each.answers}.values():
        if (length := sample.answers[0].length) is not None:
            by_puzzle[sample.puzzle].append(length)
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
