"""The reader's calls into a plugin, which its parent times, since only killing can stop one.

A call is known by its file and its number in that file. The next reader gets the calls that ended
an earlier one, and refuses them, so that only their own sources are invalid.
"""

from time import monotonic
from typing import Any
from zlib import crc32

from solver.reading.entries import TooSlow

Call = tuple[int, int]

_LONGEST_LOOK_SECONDS = 0.5  # Any longer, and we were stopped by Ctrl-Z, or waiting for the store.


class Watchdog:
    def __init__(self, context: Any, refused: dict[Call, str]) -> None:
        self._refused = refused
        self._cells = context.RawArray("q", 2)
        self._calls = self._depth = 0
        self._seen: Call | None = None
        self._seconds = self._looked_at = 0.0

    # For the reader.

    def turn_to(self, path: str) -> None:
        self._cells[0], self._calls = crc32(path.encode()), 0

    def __enter__(self) -> None:
        if not self._depth:
            self._calls += 1
            if self._refused and (cause := self._refused.get((self._cells[0], self._calls))):
                raise TooSlow(cause)
            self._cells[1] = self._calls
        self._depth += 1

    def __exit__(self, *exception: object) -> None:
        self._depth -= 1
        if not self._depth:
            self._cells[1] = 0

    # For its parent.

    def call(self) -> Call | None:
        """The one in hand."""
        file, number = self._cells
        return (file, number) if number else None

    def seconds(self) -> float:
        """How long that has been seen to last. Ask several times a second."""
        call, now = self.call(), monotonic()
        look = min(now - self._looked_at, _LONGEST_LOOK_SECONDS)
        self._seconds = self._seconds + look if call and call == self._seen else 0.0
        self._seen, self._looked_at = call, now
        return self._seconds
