"""`pipeline.read`, `pipeline.solve` and `pipeline.report`. docs/library.md is their manual."""

import logging
import os
from collections.abc import Iterable, Sequence
from typing import Any

from models.errors import StoreError
from models.filters import FIELDS
from pipeline.errors import CommandError
from pipeline.inputs import option_values
from pipeline.inputs.files import Found
from pipeline.inputs.plugins import lasting_rulebook
from pipeline.library import keywords as check
from pipeline.library.keywords import AnyPath, Settings
from pipeline.library.supervisor import solve_in_child
from pipeline.run.request import Request
from pipeline.workers.search_limits import DEFAULT_TIMEOUT
from solver import Engine, InvalidInstance, Status
from solver.puzzle import AnyPuzzle

__all__ = ["CommandError", "StoreError", "read", "report", "solve"]

# What a command would say on standard error is logged here, and shown only if the caller asks.
_log = logging.getLogger("pipeline")
_log.addHandler(logging.NullHandler())


def read(
    path: AnyPath,
    *,
    puzzle: str | None = None,
    plugins: Iterable[AnyPath] = (),
    set: Settings = None,
) -> list[AnyPuzzle]:
    """The instances in a file. The first bad one raises InvalidInstance, with its place."""
    file = check.existing("path", path)
    catalog = lasting_rulebook(
        check.several(check.existing, "plugins", plugins), _log.warning
    ).catalog
    hint = check.optional(check.text, "puzzle", puzzle)
    context = option_values.reading_context(catalog, hint, check.settings(set))
    instances = []
    for entry in Found(os.path.abspath(file), named=True).entries(context):
        if entry.error:
            raise _placed(entry.error, str(file))
        instances.append(entry.puzzle)
    return instances  # type: ignore[return-value]  # An entry with no error has an instance.


def solve(
    *paths: AnyPath,
    db: AnyPath | None = None,
    workers: int | None = None,
    engine: Engine | str = Engine.AUTO,
    timeout: float = DEFAULT_TIMEOUT,
    memory: int | str | None = None,
    force: bool = False,
    label: str | None = None,
    cluster: str | None = None,
    cluster_wait: int = option_values.DEFAULT_CLUSTER_WAIT,
    puzzle: str | None = None,
    set: Settings = None,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    plugins: Iterable[AnyPath] = (),
    progress: bool = False,
) -> list[dict[str, Any]]:
    """Solve the instances in some files and folders, as `pipeline solve` does.

    Returns the row of each source that it read, whether this call or an earlier one settled it.
    A bad file or a limit is a row's `status`, not an exception.
    """
    if not paths:
        raise TypeError("solve() needs at least one file or folder")
    request = Request(
        paths=[check.existing("each path", path) for path in paths],
        db=check.store(db),
        workers=check.optional(check.whole, "workers", workers, 1, option_values.MOST_WORKERS),
        engine=check.choice("engine", engine, Engine),
        timeout=check.parsed("timeout", timeout, option_values.parse_seconds),
        memory=check.optional(check.parsed, "memory", memory, option_values.parse_size),
        force=check.flag("force", force),
        label=check.optional(check.text, "label", label),
        cluster=check.optional(check.text, "cluster", cluster),
        cluster_wait=check.whole(
            "cluster_wait", cluster_wait, 1, option_values.LONGEST_CLUSTER_WAIT
        ),
        puzzle=check.optional(check.text, "puzzle", puzzle),
        settings=check.settings(set),
        include=check.several(check.text, "include", include),
        exclude=check.several(check.text, "exclude", exclude),
        plugins=check.several(check.existing, "plugins", plugins),
    )
    return _as_dicts(FIELDS, solve_in_child(request, check.flag("progress", progress)))


def report(
    db: AnyPath | None = None,
    *,
    puzzle: str | None = None,
    status: Iterable[str] = (),
    run: int | str | None = None,
    source: str | None = None,
    min_length: int | None = None,
    max_length: int | None = None,
    sort: str = "id",
    reverse: bool = False,
    limit: int | None = None,
    summary: bool = False,
) -> list[dict[str, Any]]:
    """The rows of `pipeline report --format json`."""
    from models.database import open_store
    from models.queries.results import list_results
    from pipeline.results.choosing import filters_of, order_of
    from pipeline.results.reporting import SUMMARY_FIELDS, summary_rows

    order = order_of(check.text("sort", sort), check.flag("reverse", reverse))
    limit = check.optional(check.whole, "limit", limit)
    chosen = (
        check.optional(check.text, "puzzle", puzzle),
        check.several(check.choice, "status", status, Status),
        run if run is None or isinstance(run, str) else str(check.whole("run", run)),
        check.optional(check.text, "source", source),
        check.optional(check.whole, "min_length", min_length),
        check.optional(check.whole, "max_length", max_length),
    )
    with open_store(check.store(db)) as store:
        filters = filters_of(store, *chosen)
        if check.flag("summary", summary):
            return _as_dicts(SUMMARY_FIELDS, summary_rows(store, filters))
        with store.reading() as connection:
            return _as_dicts(FIELDS, list_results(connection, filters, order, limit))


def _as_dicts(fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> list[dict[str, Any]]:
    """A row may end with more than its fields, such as what it was sorted by."""
    return [dict(zip(fields, row, strict=False)) for row in rows]


def _placed(error: InvalidInstance, file: str) -> Exception:
    if isinstance(error.__cause__, OSError):
        return error.__cause__
    placed = InvalidInstance(error.cause, error.line)
    placed.args = (error.located(file),)
    return placed
