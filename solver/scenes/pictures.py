"""What a scene draws with. It all travels as JSON, and board.css has the styles.

Lengths are in squares, from the top left. Numbers that a player reads go as text, since a script's
own are exact only to 2^53.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

Box = tuple[float, float, float, float]
"""Left, top, width and height."""
Shape = tuple[Any, ...]
"""An SVG element: its tag, its attributes, and then its children."""

RED = "#dc3a30"
_NOT_RED = (
    *("#3d7fd9", "#f5d033", "#3fa35a", "#9560c9", "#f59a3c", "#63d2e0", "#f4a6cd", "#8a5a34"),
    *("#b4dd5c", "#27408b", "#17807e", "#e6d3a8", "#7d8420", "#c4b8f5", "#a9ecc6", "#5b2a6e"),
)


@dataclass
class Spot:
    """A place that a player can point at, and that a screen reader stops at."""

    name: str
    box: Box
    holds: str = ""
    piece: str = ""
    """What to call whatever can be picked up here, as in `The rook on a3`."""
    note: str = ""


@dataclass
class Piece:
    """From one picture to the next, it glides from where a piece of its kind was."""

    kind: str
    transform: str
    """As in CSS, where 1px is a square."""
    shapes: Sequence[Shape]
    spots: Sequence[str] = ()
    """Those from which it is dragged."""
    colour: str = ""


@dataclass
class Picture:
    view: Box = (0, 0, 1, 1)
    ground: Sequence[Shape] = ()
    spots: Sequence[Sequence[Spot]] = ()
    """In rows."""
    pieces: Sequence[Piece] = ()
    caption: str = ""
    text: str | None = None
    """Shown in place of any drawing."""


def shape(tag: str, css: str, /, *children: Shape | str, **attributes: object) -> Shape:
    return tag, {"class": css, **attributes}, *children


def box(css: str, *boxes: Box, corner: float = 0) -> Shape:
    """Rounded boxes, which have one outline where they overlap."""
    turn = f"a{corner} {corner} 0 0 1"
    outlines = (
        f"M{x + corner:g} {y:g}H{x + w - corner:g}{turn} {corner} {corner}V{y + h - corner:g}"
        f"{turn} -{corner} {corner}H{x + corner:g}{turn} -{corner} -{corner}V{y + corner:g}"
        f"{turn} {corner} -{corner}z"
        for x, y, w, h in boxes
    )
    return shape("path", css, d="".join(outlines))


def text(css: str, words: str, x: float, y: float, size: float, width: float = 0.8) -> Shape:
    """Centred on the point, and smaller than `size` if it would otherwise pass the width."""
    size = min(size, 1.5 * width / max(1, len(words)))
    # Browsers round a font's measures to whole pixels, so it is set large and scaled down.
    return shape("text", css, words, transform=f"translate({x:g} {y:g}) scale({size / 100:g})")


def rulers(ranks: Sequence[int], files: int) -> tuple[Box, list[Shape]]:
    """A board's view, with room for the numbers of its rows and the letters of its columns."""
    rows = len(ranks)
    edge = min(max(rows, files) / 16, 0.8)
    numbers = [(str(rank), -edge / 2, y + 0.5) for y, rank in enumerate(ranks)]
    letters = [(chr(ord("a") + x), x + 0.5, rows + edge / 2) for x in range(files)]
    shapes = [text("faint", *label, 0.6 * edge) for label in numbers + letters]
    return (-edge, 0, files + edge, rows + edge), shapes


def palette(labels: Iterable[str], *, red: bool = True) -> dict[str, str]:
    """A colour for each label, with the first few far apart."""
    return dict(zip(sorted(set(labels)), cycle([RED] * red + [*_NOT_RED]), strict=False))
