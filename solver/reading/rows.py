"""One row of a drawn board, in any dress. Instance files and solutions share this.

N...    N . . .    N,,,    4 | N |   |   |   |    [1, 2, 0]
"""

import re
from string import ascii_lowercase
from typing import NamedTuple

from solver.reading.text import is_rule, tokens

Size = tuple[int, int]
"""Rows, then columns."""

SIZE = r"(?<![\w.])(\d{1,9}) ?[xX] ?(\d{1,9})(?!\w)"
_SIZE_LINE = re.compile(
    r"(?i)(?:(?:chess|board|size|grid|dimensions|rows|col(?:umn)?s|n(?= ?[:=]))\b[ :=]*+)*+"
    r"[(\[\"]?(\d{1,9})\"?"
    r"(?:(?: rows)?[\s,;x]++(?:by )?(?:col(?:umn)?s[ :=]*+)?\"?(\d{1,9})(?: col(?:umn)?s)?)?"
    r"\.?[)\]\s,;:\"]*+"
)
_PLAIN_NUMBERS = re.compile(r"(?:\d++(?:[ ,]\d++)++(?:/|$))++")
_BETWEEN_ROWS = r"/|(?<=[\])}])\s*+,\s*+(?=[\[({])|(?<=\d\])\s*+(?=\[\s*+\d++[ ,]++\d)"


class Marks(NamedTuple):
    """What a board's cells are drawn with."""

    pieces: str
    """Their characters. If these are digits, a cell is a number."""
    blanks: str = ".-_*"
    """The ways to write an empty cell. The first stands for all, and for a cell left blank."""

    @property
    def are_numbers(self) -> bool:
        return self.pieces.isdigit()

    def rows(self, text: str) -> list[list[str]]:
        """The cells of a line, which may hold all the rows of a board.

        >>> Marks("NB").rows("N,,B"), Marks("123").rows("[[1, 2], [3, _]]")
        ([['N', '', 'B']], [['1', '2'], ['3', '_']])
        """
        if self.are_numbers and _PLAIN_NUMBERS.fullmatch(text):
            return _split_plain(text)
        return [self._cells(row) for row in re.split(_BETWEEN_ROWS, text)]

    def read(self, text: str) -> list[list[str]]:
        """Like `rows`, with one mark for every empty cell."""
        if self.blanks[0] == "0" and _PLAIN_NUMBERS.fullmatch(text):
            return _split_plain(text)
        return [list(map(self.spelt, row)) for row in self.rows(text)]

    def knows(self, cell: str) -> bool:
        return not cell.strip(self.pieces) or self.is_blank(cell)

    def is_blank(self, cell: str) -> bool:
        return not cell.strip(self.blanks)

    def spelt(self, cell: str) -> str:
        return cell if cell.strip(self.blanks) else self.blanks[0]

    def _cells(self, text: str) -> list[str]:
        text = re.sub(r"(?<=[\])}]),$", "", text.strip(" ")).replace("[ ]", self.blanks[0])
        separator = next((mark for mark in "|;," if mark in text), None)
        # Tabs are mere spacing, unless what lies between them is the only kind of empty cell.
        if (
            not separator
            and "\t" in text
            and not re.search(rf"\S \S|[{re.escape(self.blanks)}]", text)
        ):
            separator = "\t"
        if not separator:
            words = tokens(text)
            is_unspaced = self.are_numbers and len(words) == 1
            return list(words[0]) if is_unspaced else self._split(text)
        parts = re.sub("__+", "_", text).split(separator)
        if separator == "|" and re.fullmatch(r"\d*+\s*+\|.*\|\s*+\d*+", text):
            parts = [*filter(None, parts[:1]), *parts[1:-1], *filter(None, parts[-1:])]  # A box.
        return [cell for part in parts for cell in self._split(part) or [""]]

    def _split(self, text: str) -> list[str]:
        words = tokens(text)
        return words if self.are_numbers else re.findall(r"\d++|\S", " ".join(words))


def numbers_above(text: str) -> tuple[int, ...]:
    """The rows and columns that a line gives, or its lone number, if that is all that it holds."""
    match = _SIZE_LINE.fullmatch(text.strip())
    return tuple(map(int, filter(None, match.groups()))) if match else ()


def is_border(text: str) -> bool:
    """Whether this is a line of a box. `|-|-|` is not: it is two empty cells."""
    text = text.strip()
    is_drawn = not text.strip("+-=|: ") and re.search(r"\+[-=]|[-=]\+|==|\|[ :]?---", text)
    return bool(is_drawn) or is_rule(text)


def columns_named(text: str, marks: Marks) -> int:
    """How many columns a line such as `a b c d` or `0 1 2 3` names. 0 for any other line."""
    names = "".join(tokens(text))
    runs = [] if marks.are_numbers else ["0123456789", *["123456789"] * (len(names) > 2)]
    is_run = any(run.startswith(names.lower()) for run in (ascii_lowercase, *runs))
    return len(names) if is_run and len(names) > 1 else 0


def _split_plain(text: str) -> list[list[str]]:
    """Only for speed."""
    return [row.split(",") for row in text.replace(" ", ",").split("/")]
