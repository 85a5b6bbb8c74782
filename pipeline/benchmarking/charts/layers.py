"""How many positions lie at each distance."""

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
    # Not sums or means, so that the axis stays one of positions at a distance, and a spike shows.
    most = np.maximum.reduceat(counts, bounds[:-1])
    logarithmic = bool(most.max() > _WIDEST_LINEAR_RATIO * most.min())
    with canvas(_DISTANCES[origin], "positions") as axes:
        floor = _BELOW_ONE if logarithmic else 0
        axes.stairs(most, bounds - 0.5, baseline=floor, fill=True)
        label_counts(axes.xaxis, 5)
        if logarithmic:
            axes.set(yscale="log", ylim=(floor, 2 * counts.max()))
            label_logarithmic(axes.yaxis, "{:,.0f}".format)
        else:
            label_counts(axes.yaxis, 6)
        width = int(np.diff(bounds).max())
        span = "one distance" if width == 1 else f"the fullest of up to {width:,} distances"
        caption = f"Each bar is {span}." + " The scale is logarithmic." * logarithmic
        return finished(axes, "Positions at each distance", caption)
