"""A solution file as `items`: its lines, cut where one holds several moves or states."""

from collections import deque
from collections.abc import Callable
from copy import copy
from itertools import islice
from typing import NamedTuple, Self

from solver.marking.wording import Label, split_label


class Cut(NamedTuple):
    parts: list[str]
    """The moves and states in a line."""
    worded: bool = False
    """Whether it holds other words too, which may change what those mean."""


class Item(NamedTuple):
    line: int
    text: str
    label: Label | None
    raw: str
    """The whole line."""
    blanks: int
    """The blank lines just above it."""
    worded: bool
    leads: bool
    """Whether it is the first of several on its line."""

    @property
    def numbered(self) -> bool:
        return self.label is Label.STEP or self.label is Label.STEP_ZERO


class Script:
    """Reads no further than it is asked to, so a file of millions of moves is only ever text."""

    def __init__(self, text: str, cut: Callable[[str, bool], Cut]) -> None:
        self.text = text
        self.offset = self.lines_read = 0
        self.ahead: deque[Item] = deque()
        """Read, but not yet dropped."""
        self.last_blanks = 0
        """The blank lines that end the file, once that has been reached."""
        self._cut = cut

    def peek(self, index: int = 0) -> Item | None:
        """An item that is still to come, or None past the end."""
        while len(self.ahead) <= index:
            if self.offset >= len(self.text):
                return None
            self._read_line()
        return self.ahead[index]

    def window(self, count: int) -> list[Item]:
        """The next items: this many, or as many as there are."""
        self.peek(count - 1)
        return list(islice(self.ahead, count))

    def drop(self, count: int = 1) -> None:
        for _ in range(count):
            self.ahead.popleft()

    def fork(self) -> Self:
        twin = copy(self)
        twin.ahead = self.ahead.copy()
        return twin

    def _read_line(self) -> None:
        end = self.text.find("\n", self.offset)
        raw = self.text[self.offset : end if end >= 0 else None]
        self.offset += len(raw) + 1
        self.lines_read += 1
        if not raw or raw.isspace():
            self.last_blanks += 1
            return
        label, rest = split_label(raw)
        if label and not rest and self._cut(raw, False).parts == [raw]:
            label, rest = None, raw  # A puzzle's own move or state may look like a label.
        parts, worded = self._cut(rest, label is Label.STEP or label is Label.STEP_ZERO)
        if not parts and label in (Label.PATH, Label.OTHER) and rest.strip():
            label, rest = None, raw
        leads = len(parts) > 1
        for part in parts or [rest]:
            item = Item(self.lines_read, part, label, raw, self.last_blanks, worded, leads)
            self.ahead.append(item)
            label, self.last_blanks, leads = None, 0, False
