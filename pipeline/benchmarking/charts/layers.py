"""How many positions lie at each distance, drawn so that no layer is lost to the eye."""

from collections.abc import Sequence

import numpy as np

from pipeline.benchmarking.charts.canvas import (
    Chart,
    canvas,
    finished,
    label_counts,
    label_logarithmic,
)

_MOST_BARS = 200
_WIDEST_LINEAR_RATIO = 100  # Beyond it, the lowest bar would be a pixel or less.
_BELOW_ONE = 0.5
_DISTANCES = {"goal": "moves to the nearest goal", "start": "moves from the start"}


def layers_chart(layers: Sequence[int], origin: str) -> Chart:
    counts = np.array(layers, dtype=float)
    bounds = np.linspace(0, len(counts), min(len(counts), _MOST_BARS) + 1).round().astype(int)
    firsts, edges = bounds[:-1], bounds - 0.5
    # Not sums or means, so that the axis stays one of positions at a distance, and a spike shows.
    least, most = np.minimum.reduceat(counts, firsts), np.maximum.reduceat(counts, firsts)
    logarithmic = counts.max() > _WIDEST_LINEAR_RATIO * counts.min()
    with canvas(_DISTANCES[origin], "positions") as axes:
        floor = _BELOW_ONE if logarithmic else 0
        axes.stairs(least, edges, baseline=floor, fill=True, color="C0")
        axes.stairs(most, edges, baseline=least, fill=True, color="C1")
        label_counts(axes.xaxis, 5)
        if logarithmic:
            axes.set(yscale="log", ylim=(floor, 2 * counts.max()))
            label_logarithmic(axes.yaxis, "{:,.0f}".format)
        else:
            label_counts(axes.yaxis, 6)
        caption = _caption(int(np.diff(bounds).max()), logarithmic)
        return finished(axes, "Positions at each distance", caption)


def _caption(width: int, logarithmic: bool) -> str:
    bars = (
        "Each bar is one distance."
        if width == 1
        else f"Each bar is up to {width:,} distances. It is green as far as the fewest positions "
        "at any of them, and orange from there to the most."
    )
    return f"{bars} The scale is logarithmic." if logarithmic else bars
