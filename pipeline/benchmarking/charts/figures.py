"""The charts. Each costs about as much for a hundred thousand instances as for a hundred."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter
from numpy.typing import NDArray

from pipeline.benchmarking.charts.canvas import INK, Chart, canvas, finished
from pipeline.output.terminal import format_seconds

Series = Mapping[str, Sequence[float]]
Points = Mapping[str, Sequence[tuple[float, float]]]

_MOST_STEPS = 500
_MOST_VECTOR_POINTS = 1000
_MOST_BARS = 64
_MOST_LAYERS = 200
_WIDEST_LINEAR_RATIO = 100  # Beyond it, the lowest bar would be a pixel or less.
_BELOW_ONE = 0.5
_DISTANCES = {"goal": "moves to the nearest goal", "start": "moves from the start"}


def cactus(times: Series, counted: str, *, rivals: bool = True) -> Chart:
    """Series are `rivals` if all of them were given the same instances."""
    with canvas(f"{counted} settled", "CPU time allowed for each") as axes:
        for name, seconds in times.items():
            ordered = np.sort(seconds)
            kept = np.unique(np.linspace(0, len(ordered) - 1, _MOST_STEPS, dtype=int))
            axes.semilogy(kept + 1, ordered[kept], ".-" if len(kept) < 60 else "-", label=name)
        caption = f"How many {counted} a time limit would settle. " + (
            "Lower and further right is better."
            if rivals
            else "The engines had different instances, so the lines do not rank them."
        )
        return finished(axes, "Cactus plot", caption, y=format_seconds)


def a_against_b(points: Points, lost: Sequence[float], gained: Sequence[float]) -> Chart:
    """`lost` are A's times where B has none, and `gained` are B's where A has none."""
    with canvas("CPU time in A", "CPU time in B") as axes:
        every = np.concatenate([*(np.ravel(some) for some in points.values()), lost, gained])
        low, high = every.min() / 2.5, every.max() * 2.5
        edges = {"lost": [(a, high) for a in lost], "gained": [(high, b) for b in gained]}
        edges = {f"{name} by B": some for name, some in edges.items() if some}
        axes.plot([low, high], [low, high], color=INK, linewidth=0.8)
        _scatter(axes, points, edges)
        axes.set(xlim=(low, high), ylim=(low, high))
        caption = "Below the line, B took less time."
        if edges:
            caption += " A cross on the edge finished in only one run."
        return finished(axes, "A against B", caption, format_seconds, format_seconds)


def time_against_states(points: Points) -> Chart:
    with canvas("states", "CPU time") as axes:
        _scatter(axes, points, {})
        caption = "Of two searches with as many states, the lower spent less time on each."
        return finished(axes, "Time against states", caption, EngFormatter(sep=""), format_seconds)


def lengths(by_puzzle: Series, remark: str = "", title: str = "Distribution of lengths") -> Chart:
    with canvas("moves in the answer", "instances") as axes:
        every = np.concatenate(list(by_puzzle.values()))
        edges = _even_bins(int(every.min()), int(every.max()))
        below = np.zeros(len(edges) - 1)
        for puzzle, values in by_puzzle.items():
            counts = np.histogram(values, edges)[0]
            # A puzzle with nothing here still takes its colour, which it has in the next chart.
            label = puzzle if counts.any() else None
            axes.stairs(below + counts, edges, baseline=below, fill=True, label=label)
            below = below + counts
        width = int(edges[1] - edges[0])
        spans = "one length" if width == 1 else f"{width:,} lengths"
        caption = f"Solved instances, stacked by puzzle. Each bar is {spans}. {remark}"
        return finished(axes, title, caption.strip())


def _even_bins(least: int, most: int) -> NDArray[np.floating]:
    """The edges of bars of one width, each of which takes as many whole numbers as the next.

    The width is a power of two: an odd one would make a comb of lengths that are all even.

    >>> _even_bins(3, 5).tolist(), _even_bins(1, 100)[:3].tolist()
    ([2.5, 3.5, 4.5, 5.5], [0.5, 2.5, 4.5])
    """
    width = 1 << ((most - least) // _MOST_BARS).bit_length()
    return np.arange(least, most + width + 1, width) - 0.5


def trend(by_engine: Points, kind: str) -> Chart:
    """Each point is a run's id and its time relative to the engine's latest run."""
    with canvas("run", "CPU time over its own latest") as axes:
        for engine, some in by_engine.items():
            axes.semilogy(*np.transpose(some), "o-", ms=4, label=engine)
        caption = (
            "Each engine is measured against itself, with its latest run as 1, so the lines do "
            "not say which engine is faster. A point is a geometric mean over a sample of the last "
            "run's instances, where the answers agree. The machine's drift is in it too, so "
            "compare two runs for a verdict."
        )
        return finished(axes, f"Trend over {kind} runs", caption, y="{:g}".format)


def _scatter(axes: Axes, dots: Points, crosses: Points) -> None:
    # Many points go in as one embedded image, whose size does not grow with their number.
    crowded = sum(map(len, (*dots.values(), *crosses.values()))) > _MOST_VECTOR_POINTS
    style = {"ms": 1.5, "alpha": 0.5} if crowded else {"ms": 3.5, "alpha": 0.75}
    for marker, series in ("o", dots), ("x", crosses):
        for name, some in series.items():
            x, y = np.transpose(some)
            axes.loglog(x, y, marker, label=name, rasterized=crowded, clip_on=False, **style)


def layers_chart(layers: Sequence[int], origin: str) -> Chart:
    counts = np.array(layers, dtype=float)
    bounds = np.linspace(0, len(counts), min(len(counts), _MOST_LAYERS) + 1).round().astype(int)
    # Not sums or means, so that the axis stays one of positions at a distance, and a spike shows.
    most = np.maximum.reduceat(counts, bounds[:-1])
    logarithmic = bool(most.max() > _WIDEST_LINEAR_RATIO * most.min())
    with canvas(_DISTANCES[origin], "positions") as axes:
        floor = _BELOW_ONE if logarithmic else 0
        axes.stairs(most, bounds - 0.5, baseline=floor, fill=True)
        if logarithmic:
            axes.set(yscale="log", ylim=(floor, 2 * counts.max()))
        width = int(np.diff(bounds).max())
        span = "one distance" if width == 1 else f"the fullest of up to {width:,} distances"
        caption = f"Each bar is {span}." + " The scale is logarithmic." * logarithmic
        ticks = "{:,.0f}".format if logarithmic else None
        return finished(axes, "Positions at each distance", caption, y=ticks)
