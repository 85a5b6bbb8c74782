"""One instance's space for a terminal: its counts, a histogram and the farthest positions."""

import shutil
from collections.abc import Iterator, Sequence
from math import ceil

from models.records import Outcome
from pipeline.output.terminal import abreast, counted, format_count

_MOST_LAYERS_APART = 64
_MOST_BANDS = 25
_WIDEST_BAR = 60
_EIGHTHS = " ▏▎▍▌▋▊▉"
_FROM = {"goal": "from the nearest goal", "start": "from the start"}


def outcome_lines(outcome: Outcome, origin: str) -> Iterator[str]:
    if (space := outcome.space) is None:
        yield from f"{outcome.status}: {outcome.message}".split("\n")
        return
    yield f"{counted(space.states, 'position')} can be reached."
    if space.depth is None:
        yield "No goal is among them."
        return
    if space.dead is not None and space.solutions is not None:
        which = f"{format_count(space.dead)} of them cannot" if space.dead else "Each of them can"
        yield f"{which} reach a goal."
        solutions = counted(space.solutions, "shortest solution")
        yield f"The start has {solutions}, of {counted(space.length or 0, 'move')}."
    yield ""
    yield f"Positions by their moves {_FROM[origin]}:"
    yield from histogram(space.layers)
    if space.farthest:
        yield ""
        some = f"{len(space.farthest):,} of " * (len(space.farthest) < space.layers[-1])
        farthest = counted(space.layers[-1], "position")
        yield f"Farthest, {counted(space.depth, 'move')} {_FROM[origin]} ({some}{farthest}):"
        yield ""
        yield from list(abreast([drawing.split("\n") for drawing in space.drawings]))[:-1]


def histogram(layers: Sequence[int]) -> Iterator[str]:
    """A bar for each layer, or for each band of layers if they are many."""
    band = 1 if len(layers) <= _MOST_LAYERS_APART else ceil(len(layers) / _MOST_BANDS)
    starts = range(0, len(layers), band)
    sizes = [sum(layers[start : start + band]) for start in starts]
    labels = [_span(start, min(start + band, len(layers)) - 1) for start in starts]
    counts = list(map(format_count, sizes))
    left, middle = max(map(len, labels)), max(map(len, counts))
    room = min(_WIDEST_BAR, max(1, shutil.get_terminal_size().columns - left - middle - 6))
    for label, written, size in zip(labels, counts, sizes, strict=True):
        whole, part = divmod(max(1, 8 * room * size // max(1, *sizes)), 8)
        yield f"  {label:>{left}}  {written:>{middle}}  {'█' * whole}{_EIGHTHS[part]}".rstrip()


def _span(first: int, last: int) -> str:
    return f"{first:,}" if first == last else f"{first:,}-{last:,}"
