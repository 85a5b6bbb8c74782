"""Taking runs or sources out of a store, with whatever only they kept there.

The counters are left alone, so no id is ever given out again.
"""

from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, delete, exists, func, or_, select

from models.globs import source_pattern
from models.queries.hosts import is_ours
from models.queries.ranking import rerank
from models.queries.results import label_of
from models.records import storable
from models.tables import attempts, explorations, instances, readings, runs, solutions, sources

_IDS_A_STATEMENT = 900

_Step = tuple[Table, ColumnElement[bool]]


class Target(NamedTuple):
    """What to forget: some runs, or else the sources that match any of some globs."""

    run_ids: Sequence[int] = ()
    globs: Sequence[str] = ()
    host: str | None = None
    """Whose sources, if not this machine's."""


class Counts(NamedTuple):
    """Rows, by table."""

    runs: int
    sources: int
    instances: int
    attempts: int
    solutions: int
    explorations: int = 0
    readings: int = 0
    """Those that match. The rest go uncounted, with their runs and instances."""


def count_doomed(connection: Connection, target: Target) -> Counts:
    counts = dict.fromkeys(Counts._fields, 0)
    for table, doomed in _steps(connection, target):
        query = select(func.count()).select_from(table).where(doomed)
        counts[table.name] += connection.execute(query).scalar_one()
    return Counts(**counts)


def delete_doomed(connection: Connection, target: Target) -> Counts:
    counts = dict.fromkeys(Counts._fields, 0)
    of_plugins = attempts.c.run_id.in_(target.run_ids), attempts.c.plugin_hash.is_not(None)
    unsure = connection.scalars(select(attempts.c.instance_id).where(*of_plugins).distinct()).all()
    for table, doomed in _steps(connection, target):
        counts[table.name] += connection.execute(delete(table).where(doomed)).rowcount
    rerank(connection, unsure)
    return Counts(**counts)


def doomed_sources(connection: Connection, target: Target, limit: int) -> Sequence[str]:
    query = select(label_of(sources)).where(_chosen(connection, target))
    return connection.scalars(query.order_by(sources.c.path, sources.c.line).limit(limit)).all()


def spared_hosts(connection: Connection, target: Target) -> Sequence[str]:
    """The other machines that have sources which match."""
    spared = _matching(label_of(sources), target.globs) & ~is_ours(connection, host=target.host)
    query = select(sources.c.host).distinct().where(spared, sources.c.host != "")
    return sorted(connection.scalars(query))


def _steps(connection: Connection, target: Target) -> Iterator[_Step]:
    """The rows to go, those that refer to others first.

    Each step picks the same rows whether or not the earlier ones were carried out.
    """
    if target.globs:
        return _source_steps(connection, target)
    return _run_steps(connection, target.run_ids)


def _source_steps(connection: Connection, target: Target) -> Iterator[_Step]:
    """An instance goes with the last source that holds it, or that once did."""
    held = sources.c.instance_id == instances.c.id
    matching = _chosen(connection, target)
    their_runs = select(runs.c.id).where(~is_ours(connection, runs.c.host, target.host))
    theirs = or_(
        *(
            exists().where(work.c.instance_id == instances.c.id, work.c.run_id.in_(their_runs))
            for work in (attempts, explorations)
        )
    )
    ours = exists().where(held) | (_matching(instances.c.origin, target.globs) & ~theirs)
    orphans = _instance_ids(connection, ours & ~exists().where(held, ~matching))
    yield sources, matching
    on_record = _matching(label_of(readings), target.globs)
    yield readings, on_record & readings.c.run_id.not_in(their_runs)
    for ids in orphans:
        yield attempts, attempts.c.instance_id.in_(ids)
        yield solutions, solutions.c.instance_id.in_(ids)
        yield explorations, explorations.c.instance_id.in_(ids)
        yield instances, instances.c.id.in_(ids)


def _run_steps(connection: Connection, run_ids: Sequence[int]) -> Iterator[_Step]:
    """An instance stays, under its id, while a source holds it or another run has worked on it."""
    ours, our_sweeps = attempts.c.run_id.in_(run_ids), explorations.c.run_id.in_(run_ids)
    in_our_runs = (
        select(attempts.c.instance_id)
        .where(ours)
        .union(select(explorations.c.instance_id).where(our_sweeps))
    )
    touched = _instance_ids(connection, instances.c.id.in_(in_our_runs))
    yield attempts, ours
    yield explorations, our_sweeps
    found_by_another = exists().where(
        attempts.c.instance_id == solutions.c.instance_id,
        attempts.c.solution_number == solutions.c.number,
        ~ours,
    )
    needed = or_(
        exists().where(attempts.c.instance_id == instances.c.id, ~ours),
        exists().where(explorations.c.instance_id == instances.c.id, ~our_sweeps),
        exists().where(sources.c.instance_id == instances.c.id),
    )
    for ids in touched:
        yield solutions, solutions.c.instance_id.in_(ids) & ~found_by_another
        yield instances, instances.c.id.in_(ids) & ~needed
    yield sources, sources.c.run_id.in_(run_ids) & sources.c.instance_id.is_(None)
    yield runs, runs.c.id.in_(run_ids)


def _instance_ids(connection: Connection, which: ColumnElement[bool]) -> Iterator[Sequence[int]]:
    """Fetched at once, at eight bytes each, and then handed out a statement's worth at a time."""
    query = select(instances.c.id).where(which).order_by(instances.c.id)
    ids = array("q", connection.scalars(query.execution_options(yield_per=10_000)))
    return (list(ids[at : at + _IDS_A_STATEMENT]) for at in range(0, len(ids), _IDS_A_STATEMENT))


def _chosen(connection: Connection, target: Target) -> ColumnElement[bool]:
    return _matching(label_of(sources), target.globs) & is_ours(connection, host=target.host)


def _matching(label: ColumnElement[str], globs: Sequence[str]) -> ColumnElement[bool]:
    return or_(*(label.regexp_match(source_pattern(storable(glob))) for glob in globs))
