"""Matplotlib, set up to draw small SVG charts that suit a light page or a dark one."""

import io
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import sqrt
from typing import Any, NamedTuple, TypeVar

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from pipeline.output.terminal import printable

INK = "#7d8280"
_COLOURS = ["#2a9d78", "#e07b28", "#4a8fdc", "#c2579f", "#b39b1a", "#8a6fe0", "#d6504a", "#3bb0c4"]
_STYLE: Any = {
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": f"cycler(color={_COLOURS})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.alpha": 0.2,
    "legend.columnspacing": 1,
    "legend.frameon": False,
    "legend.handlelength": 1,
    "legend.handletextpad": 0.4,
    "lines.linewidth": 1.2,
    "svg.fonttype": "none",
    "text.parse_math": False,  # A label may hold dollar signs.
    "text.usetex": False,
    **dict.fromkeys(["axes.edgecolor", "axes.labelcolor", "grid.color", "text.color"], INK),
    **dict.fromkeys(["xtick.color", "ytick.color"], INK),
}
_INCHES = 4.2, 3.2  # About a phone's width, so that its text is not shrunk there.
_LEAST_SPAN = 6.25  # As a ratio. Twice the widest gap between ticks at 1, 2 and 5.
_LONGEST_NAME = 32
_LEGEND_WIDTH = 42  # In characters.
_ONE_AT_A_TIME = threading.Lock()  # The style is global, and the server draws in threads.

_Ticks = Callable[[float], str]
_Value = TypeVar("_Value")


class Chart(NamedTuple):
    title: str
    caption: str
    svg: Markup


@contextmanager
def canvas(x_label: str, y_label: str) -> Iterator[Axes]:
    with _ONE_AT_A_TIME, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The browser sets the text, so it is no matter what Matplotlib's own font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=_INCHES, layout="constrained")
        yield figure.add_subplot(xlabel=x_label, ylabel=y_label)


def finished(
    axes: Axes, title: str, caption: str, x: _Ticks | None = None, y: _Ticks | None = None
) -> Chart:
    """`x` and `y` write the ticks of a logarithmic axis. Any other is of whole numbers."""
    for axis, show in (axes.xaxis, x), (axes.yaxis, y):
        if show:
            _label_logarithmic(axis, show)
        else:
            _label_counts(axis)
    _add_legend(axes)
    return Chart(title, caption, _svg(axes))


def _label_logarithmic(axis: Axis, show: _Ticks) -> None:
    """An axis that spans little is widened, to hold two ticks."""
    low, high = axis.get_view_interval()
    spare, across = max(1, sqrt(_LEAST_SPAN * low / high)), axis is axis.axes.xaxis
    (axis.axes.set_xlim if across else axis.axes.set_ylim)(low / spare, high * spare)
    steps = (1,) if high > 100 * low else (1, 2, 5)
    axis.set_major_locator(LogLocator(subs=steps, numticks=6 if across else 9))
    axis.set_major_formatter(FuncFormatter(lambda value, _: show(value)))
    axis.set_minor_formatter(NullFormatter())


def _label_counts(axis: Axis) -> None:
    """Whole numbers in full. Matplotlib would put an offset or a power of ten in a corner."""
    is_long = axis is axis.axes.xaxis and axis.get_view_interval()[1] > 1e5
    axis.set_major_locator(MaxNLocator(3 if is_long else 5, integer=True, min_n_ticks=1))
    axis.set_major_formatter("{x:,.0f}")


def few_enough(by_puzzle: Mapping[str, list[_Value]]) -> dict[str, list[_Value]]:
    """In order of name. Where there are too few colours, the rarest are merged."""
    if len(by_puzzle) <= len(_COLOURS):
        return dict(sorted(by_puzzle.items()))
    names = sorted(by_puzzle, key=lambda name: (-len(by_puzzle[name]), name))
    common, rare = sorted(names[: len(_COLOURS) - 1]), names[len(_COLOURS) - 1 :]
    others = [value for name in rare for value in by_puzzle[name]]
    return {name: by_puzzle[name] for name in common} | {f"{len(rare)} others": others}


def _add_legend(axes: Axes) -> None:
    """Above the axes, where it hides nothing and needs no search for an empty corner."""
    marks, names = axes.get_legend_handles_labels()
    if not marks:
        return
    shown = [printable(name) for name in names]
    short = [name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…" for name in shown]
    widths = [len(name) + 3 for name in short]  # With its mark.
    columns = len(short) if sum(widths) <= _LEGEND_WIDTH else _LEGEND_WIDTH // max(widths)
    legend = axes.legend(marks, short, loc="lower left", bbox_to_anchor=(0, 1), ncols=columns)
    for line in legend.get_lines():
        line.set(markersize=4, alpha=1)


def _svg(axes: Axes) -> Markup:
    drawing, figure = io.StringIO(), axes.figure
    assert isinstance(figure, Figure)
    no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(drawing, format="svg", dpi=180, transparent=True, metadata=no_metadata)
    svg = drawing.getvalue()
    return Markup(svg[svg.index("<svg") :])  # Matplotlib escapes its text.
