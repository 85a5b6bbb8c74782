"""Words for people. Whatever users wrote passes through `printable` on its way to a terminal."""

import os
import sys
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Self
from unicodedata import category

_GAP = 3
_MOST_DIGITS = 24

JOINERS = "\u200c\u200d"
"""Invisible, but part of the spelling in Persian, the scripts of India and emoji."""


class Link(str):
    """Words that lead somewhere on the server's pages, and are only words anywhere else."""

    address: str

    def __new__(cls, words: object, address: str) -> Self:
        link = super().__new__(cls, words)
        link.address = address
        return link


def printable(text: str) -> str:
    r"""The text with its control characters spelt out, so that a terminal shows them.

    >>> print(printable("a\x1b[31mb\n"))
    a\x1b[31mb\n
    """
    if text.isprintable():
        return text
    return "".join(char if _is_text(char) else ascii(char)[1:-1] for char in text)


def _is_text(char: str) -> bool:
    """Python counts no space as printable but the ASCII one."""
    return char.isprintable() or char in JOINERS or category(char) == "Zs"


def say(*lines: str) -> None:
    """Write a message to standard error, which leaves standard output to data."""
    sys.stdout.flush()  # Where both go to one place, they keep their order.
    print(*map(printable, lines), sep="\n", file=sys.stderr)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun.

    >>> counted(1, "file"), counted(1200, "file")
    ('1 file', '1,200 files')
    """
    return f"{format_count(count)} {noun if count == 1 else plural or noun + 's'}"


def format_count(number: int | str) -> str:
    """Every digit, unless there are too many to read.

    >>> format_count("39916800"), format_count(2**20000)
    ('39,916,800', 'about 3.98e+6020')
    """
    from decimal import Decimal  # `int` and `str` refuse very many digits.

    exact = Decimal(number)
    return f"{exact:,}" if exact.adjusted() < _MOST_DIGITS else f"about {exact:.2e}"


def format_seconds(seconds: float) -> str:
    """A duration to three figures.

    >>> [format_seconds(seconds) for seconds in (0.0000123, 0.25, 7.125, 4000)]
    ['12.3 µs', '250 ms', '7.12 s', '4,000 s']
    """
    for unit, scale in (("µs", 1e6), ("ms", 1e3), ("s", 1)):
        if seconds * scale < 999.5:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds:,.0f} s"


def nearby(path: str) -> str:
    """An absolute path as seen from the current folder, if it lies inside it."""
    return path.removeprefix(os.path.join(os.getcwd(), ""))


def headline(message: str) -> str:
    """A message in one line. For a traceback that is its last."""
    return message.rpartition("\n")[2]


def cause_line(id: int | None, source: str, message: str | None) -> str:
    """Why a source failed. One that has no instance is named by its message already."""
    place = "" if id is None else f"{source}: "
    return printable(nearby(place + headline(message or "")))


def abreast(frames: Sequence[Sequence[str]]) -> Iterator[str]:
    """Blocks of lines, side by side as far as there is room. A blank line ends each row of them."""
    from shutil import get_terminal_size

    width = max(len(line) for frame in frames for line in frame) + _GAP
    count = max(1, (get_terminal_size().columns + _GAP) // width)
    for at in range(0, len(frames), count):
        for cells in zip_longest(*frames[at : at + count], fillvalue=""):
            yield "".join(cell.ljust(width) for cell in cells).rstrip()
        yield ""
