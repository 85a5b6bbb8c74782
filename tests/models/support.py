"""Filling a store without solving anything."""

from sqlalchemy import NullPool, create_engine, make_url

from models.filters import Filters, Order
from models.queries.attempts import record_outcomes
from models.queries.instances import identify
from models.queries.results import list_results
from models.queries.runs import Conditions, start_run
from models.queries.source_rows import record_readings, replace_sources
from models.records import LAST_LINE, Outcome, Source, pack_moves

CONDITIONS = Conditions(
    "solve", None, "auto", 60.0, 2**40, 2, "hash", None, None, "CPython", "cpu", 0.5, "far away", 1
)


def add_run(store, **conditions):
    with store.writing() as connection:
        return start_run(connection, CONDITIONS._replace(**conditions))


def add_files(store, run, files):
    """Each file is a path and an instance, a list of them, or None if it is invalid."""
    found = []
    for path, held in files.items():
        for line, text in enumerate(held, 1) if isinstance(held, list) else [(0, held)]:
            puzzle = text and text.split()[0]
            found.append(Source(path, line, puzzle, text, b"\0print", None if text else "bad"))
    with store.writing() as connection:
        return add_sources(connection, run, found)


def add_sources(connection, run, found):
    ids, _ = identify(connection, found)
    if found:
        spans = {(source.path, 0, LAST_LINE) for source in found}
        replace_sources(connection, run, list(spans), found, ids)
        record_readings(connection, run, found, ids, {})
    return ids


def add_instances(connection, path, texts):
    return identify(connection, [Source(path, 0, None, text) for text in texts])[0]


def outcome(id, moves=None, status="solved", **fields):
    length, packed = (None, None) if moves is None else (len(moves), pack_moves(moves))
    usual = Outcome(id, status, length, "bfs", 0.25, 0.125, 9, 512, None, "host", None, packed)
    return usual._replace(**fields)


def add_outcomes(store, run, *outcomes, benchmark=False):
    with store.writing() as connection:
        record_outcomes(connection, run, outcomes, benchmark=benchmark)


def results(store, *fields, order=Order(), **filters):  # noqa: B008
    """Tuples of these fields, or the bare values of one."""
    with store.reading() as connection:
        rows = list(list_results(connection, Filters(**filters), order, fields=fields))
    return [row[: len(fields)] if len(fields) > 1 else row[0] for row in rows]


def query(store, sql):
    with store.reading() as connection:
        return list(map(tuple, connection.exec_driver_sql(sql)))


def execute(url, *statements):
    """In a PostgreSQL database, whether or not it holds a store."""
    url = make_url(url).set(drivername="postgresql+psycopg")
    with create_engine(url, poolclass=NullPool).begin() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)
