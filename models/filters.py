"""Which results to list, and in what order. Plain values, which commands can import early."""

from typing import NamedTuple

from models.records import MEASURES

LARGEST_NUMBER = 2**63 - 1
"""The most that a store can be asked about."""

FIELDS = (
    *("id", "puzzle", "instance", "source", "status", "length"),
    *MEASURES,
    *("engine", "run", "message"),
)


class Filters(NamedTuple):
    puzzle: str | None = None
    statuses: tuple[str, ...] = ()
    run: int | None = None
    """List this run's record, in place of each source's result."""
    source: str | None = None
    """A glob for the end of a source's path, or for a folder above it."""
    min_length: int | None = None
    max_length: int | None = None
    find: str | None = None
    """Any part of a source's path, in either case, or a glob like `source`."""
    path_prefix: str = ""
    """Lists at least the paths that start with this, and may list others."""
    ours: bool = False
    """Only the sources that this machine has read."""
    explored: bool = False
    """List explorations, in place of attempts."""
    since: tuple[int, int] | None = None
    """Only the rows that came after this run, or after this attempt or exploration."""


class Order(NamedTuple):
    """By one of FIELDS, with nulls last either way. Ties go by id, then by source."""

    field: str = "id"
    descending: bool = False


NEWEST_FIRST = Order("attempt", descending=True)
"""The rows that the latest run brought, from its last search, and then those of the run before."""
