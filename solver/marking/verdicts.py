"""Every way in which a solution file can be judged."""

from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    SHORTEST = "shortest"
    LONGER = "longer"
    LEGAL = "legal"
    """Nothing is wrong with it, but the shortest is unknown within the limits."""
    INCOMPLETE = "incomplete"
    ILLEGAL = "illegal"
    WRONG_START = "wrong-start"
    UNREADABLE = "unreadable"
    MISSING = "missing"

    @property
    def passes(self) -> bool:
        return self in (Verdict.SHORTEST, Verdict.LONGER, Verdict.LEGAL)


class Mark(NamedTuple):
    verdict: Verdict
    length: int | None = None
    """The file's moves, if all of them are legal."""
    shortest: int | None = None
    message: str | None = None


class Unclear(Exception):
    """A move that cannot be followed, though it need break no rule."""


class Fault(Exception):
    """The first thing that is wrong with a file."""

    def __init__(self, verdict: Verdict, line: int, cause: str, length: int | None = None) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.verdict, self.line, self.cause, self.length = verdict, line, cause, length
