"""The charts. Each costs about as much for a hundred thousand instances as for a hundred."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, FixedLocator, MaxNLocator

from pipeline.charts.canvas import INK, Chart, add_legend, canvas, finished, label_logarithmic
from pipeline.terminal import format_seconds

Series = Mapping[str, Sequence[float]]
Points = Mapping[str, Sequence[tuple[float, float]]]

_MOST_STEPS = 500
_MOST_VECTOR_POINTS = 1000
_MOST_BARS = 40
_count = EngFormatter(sep="")


def cactus(times: Series, counted: str) -> Chart:
    with canvas(f"{counted} settled", "CPU time allowed for each") as axes:
        lines = []
        for seconds in times.values():
            ordered = np.sort(seconds)
            kept = np.unique(np.linspace(0, len(ordered) - 1, _MOST_STEPS, dtype=int))
            lines += axes.plot(kept + 1, ordered[kept], marker="." if len(kept) < 60 else "")
        axes.set_yscale("log")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        label_logarithmic(axes.yaxis, format_seconds)
        add_legend(axes, lines, list(times))
        caption = (
            f"How many {counted} a time limit would settle. Lower and further right is better."
        )
        return finished(axes, "Cactus plot", caption)


def a_against_b(points: Points, lost: Sequence[float], gained: Sequence[float]) -> Chart:
    """`lost` are A's times where B has none, and `gained` are B's where A has none."""
    with canvas("CPU time in A", "CPU time in B") as axes:
        every = np.concatenate([*(np.ravel(some) for some in points.values()), lost, gained])
        low, high = every.min() / 2, every.max() * 2
        edges = {"lost": [(a, high) for a in lost], "gained": [(high, b) for b in gained]}
        edges = {f"{name} by B": some for name, some in edges.items() if some}
        axes.plot([low, high], [low, high], color=INK, linewidth=0.8)
        _scatter(axes, points, edges)
        axes.set(xlim=(low, high), ylim=(low, high))
        for axis in (axes.xaxis, axes.yaxis):
            label_logarithmic(axis, format_seconds)
        caption = "Below the line, B is faster."
        if edges:
            caption += " A cross on the edge finished in only one run."
        return finished(axes, "A against B", caption)


def time_against_states(points: Points) -> Chart:
    with canvas("states stored", "CPU time") as axes:
        _scatter(axes, points, {})
        label_logarithmic(axes.xaxis, _count)
        label_logarithmic(axes.yaxis, format_seconds)
        return finished(axes, "Time against states", "Lower is less time for each state.")


def lengths(by_puzzle: Series) -> Chart:
    with canvas("moves in the answer", "instances") as axes:
        every = np.concatenate(list(by_puzzle.values()))
        shortest, longest = every.min(), every.max()
        if longest - shortest <= 2 * _MOST_BARS:
            edges = np.arange(shortest, longest + 2) - 0.5
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        else:
            edges = np.unique(np.geomspace(shortest + 1, longest + 2, _MOST_BARS).round()) - 1.5
            axes.set_xscale("symlog", linthresh=10)
            axes.xaxis.set_major_formatter(_count)
        below, bars = np.zeros(len(edges) - 1), []
        for values in by_puzzle.values():
            above = below + np.histogram(values, edges)[0]
            bars.append(axes.stairs(above, edges, baseline=below, fill=True))
            below = above
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
        add_legend(axes, bars, list(by_puzzle))
        return finished(axes, "Distribution of lengths", "Solved instances, stacked by puzzle.")


def trend(by_engine: Points, kind: str) -> Chart:
    """Each point is a run's id and its time relative to the engine's latest run."""
    with canvas("run", "relative CPU time") as axes:
        lines = [axes.plot(*np.transpose(some), "o-", ms=4)[0] for some in by_engine.values()]
        runs = sorted({run for some in by_engine.values() for run, _ in some})
        axes.xaxis.set_major_locator(FixedLocator(runs, nbins=10))
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        axes.set_ylim(min(low, 0.5), max(high, 2))  # Or noise would fill the picture.
        label_logarithmic(axes.yaxis, "{:g}".format)
        add_legend(axes, lines, list(by_engine))
        caption = (
            "Geometric means against the latest run, where both gave the same answer. "
            "The machine's drift is in them too, so compare two runs for a verdict."
        )
        return finished(axes, f"Trend over {kind} runs", caption, wide=True)


def _scatter(axes: Axes, dots: Points, crosses: Points) -> None:
    series = [*dots.items(), *crosses.items()]
    # Many points go in as one embedded image, whose size does not grow with their number.
    crowded = sum(len(some) for _, some in series) > _MOST_VECTOR_POINTS
    marks = []
    for place, (_, some) in enumerate(series):
        marker = "o" if place < len(dots) else "x"
        style = {"markersize": 1.5, "alpha": 0.5} if crowded else {"markersize": 3.5, "alpha": 0.75}
        marks += axes.loglog(
            *np.transpose(some), marker, rasterized=crowded, clip_on=False, **style
        )
    add_legend(axes, marks, [name for name, _ in series])
