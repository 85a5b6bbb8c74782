"""Which results to list, and in what order. Plain values, which commands can import early."""

import os
import re
from typing import NamedTuple

LARGEST_NUMBER = 2**63 - 1
"""The most that a store can be asked about."""

FIELDS = (
    *("id", "puzzle", "instance", "source", "status", "length", "seconds", "cpu_seconds"),
    *("states", "peak_memory", "engine", "run", "message"),
)


class Filters(NamedTuple):
    puzzle: str | None = None
    statuses: tuple[str, ...] = ()
    run: int | None = None
    """List this run's attempts, in place of each source's result."""
    source: str | None = None
    """A glob for the end of a source's path, or for a folder above it."""
    min_length: int | None = None
    max_length: int | None = None


class Order(NamedTuple):
    """By one of FIELDS, with nulls last either way. Ties go by id, then by source."""

    field: str = "id"
    descending: bool = False


def source_pattern(glob: str) -> str:
    """A regular expression, in the syntax that Python and PostgreSQL share, for `Filters.source`.

    >>> [bool(re.search(source_pattern(glob), "/home/jugs/7.txt:2")) for glob in ("*.txt", "jug")]
    [True, False]
    """
    glob = os.path.normpath(glob)
    if glob == os.curdir or glob.startswith(os.pardir):
        glob = os.path.abspath(glob)
    separator = re.escape(os.sep)
    start = "^" if os.path.isabs(glob) else separator
    glob = glob.rstrip(os.sep)
    wild = re.sub(r"\*+[/\\]?(?<=\*\*.)|\*+|\?|\[!?[\w.-]+\]|.", _translate, glob, flags=re.DOTALL)
    return f"{start}{wild}({separator}|:[0-9]+$|$)"


def _translate(token: re.Match[str]) -> str:
    text = token[0]
    if text.startswith("*"):
        return ".*"
    if len(text) > 1:
        choice = text.replace("[!", "[^")
        try:
            # Brackets are also common in file names, so they may stand for themselves.
            return f"({re.compile(choice).pattern}|{re.escape(text)})"
        except re.error:
            pass  # Such as [9-0]: then it is just text.
    return "." if text == "?" else re.escape(text)
