"""The values of options, checked alike for a command line and for a call from Python."""

import os
import re
from collections.abc import Sequence
from math import inf, isfinite
from typing import TYPE_CHECKING

from models.filters import LARGEST_NUMBER
from pipeline.errors import BadValue
from solver import InvalidInstance
from solver.errors import quote
from solver.oneline import option_value
from solver.puzzle import Catalog

if TYPE_CHECKING:
    from solver.reading import Context

DEFAULT_DB = "results.db"
DEFAULT_CLUSTER_WAIT = 20
LONGEST_CLUSTER_WAIT = 10**6
MOST_WORKERS = 4096


def usual_db() -> str:
    """The store of a user who names none."""
    return os.environ.get("PIPELINE_DB") or DEFAULT_DB


def parse_seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = inf
    if not (isfinite(seconds) and seconds > 0):
        raise BadValue(f"{quote(text)} is not a positive number of seconds")
    return seconds


def parse_size(text: str) -> int:
    """Bytes, from a number with an optional unit. Units are powers of 1024.

    >>> parse_size("1.5K"), parse_size("2 GiB"), parse_size("4096")
    (1536, 2147483648, 4096)
    """
    match = re.fullmatch(r"([0-9]{1,19}(?:\.[0-9]+)?) *(?:([kmgt])i?)?b?", text.strip().lower())
    size = int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " ")) if match else 0
    if not 0 < size <= LARGEST_NUMBER:
        raise BadValue(f"{quote(text)} is not a size such as 500M or 2G")
    return size


def reading_context(
    catalog: Catalog, puzzle: str | None, settings: Sequence[str] | None
) -> "Context":
    from solver.reading import Context

    return Context(catalog, puzzle_name(puzzle, catalog), puzzle_options(settings, catalog))


def puzzle_name(name: str | None, catalog: Catalog) -> str | None:
    """The value of `--puzzle`, checked."""
    if name is not None and name.lower() not in catalog:
        raise BadValue(f"unknown puzzle {quote(name)}; the puzzles are {', '.join(catalog)}")
    return name and name.lower()


def puzzle_options(settings: Sequence[str] | None, catalog: Catalog) -> dict[str, str]:
    """The values of `--set`, checked. Each applies to the puzzles that declare it."""
    options = {}
    for setting in settings or ():
        name, equals, value = (part.strip() for part in setting.partition("="))
        kinds = [kind for kind in catalog.values() if name.lower() in kind.options]
        if not (equals and value and kinds):
            known = sorted({option for kind in catalog.values() for option in kind.options})
            raise BadValue(
                f"--set takes NAME=VALUE with a name among {', '.join(known)}, got {quote(setting)}"
            )
        try:
            if len(kinds) == 1:
                option_value(kinds[0], name.lower(), value)
        except InvalidInstance as error:
            raise BadValue(f"--set: {error}") from error
        options[name.lower()] = value
    return options
