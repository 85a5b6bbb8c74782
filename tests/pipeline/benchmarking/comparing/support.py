"""Runs with chosen timings, written to a real store."""

import json

from models.queries.attempts import record_outcomes
from models.queries.runs import Conditions, RunStatus, start_run, update_run
from models.records import Outcome
from pipeline.benchmarking.comparing.comparison import Comparison
from pipeline.benchmarking.comparing.samples import load_run
from tests.models.support import add_instances

CONDITIONS = Conditions(
    *("bench", None, "compiled", 60.0, 2**30, 1, "0123456789abcdef", "c0ffee" * 6, False),
    *("CPython 3.11.0", "Some CPU", 0.5, "some-host", 1, "one session"),
)
CLOCKS = [f"clock {hours} 1 3" for hours in range(10, 20)]
JUGS = [f"water 2 {size} 2" for size in range(3, 13)]


def attempt(instance, seconds=0.01, *, engine="bfs", status="solved", moves="x y", **others):
    moves = moves if status == "solved" else None
    length = moves and len(moves.split())
    message = None if moves else f"it ended as {status}"
    fields = status, length, engine, seconds, seconds, 100, 4096, message, "some-host", None, moves
    return instance, Outcome(0, *fields)._replace(**others)


def each(instances, seconds=0.01, **details):
    return [attempt(instance, seconds, **details) for instance in instances]


def add_run(store, attempts, rounds=5, *, builds=None, status=RunStatus.FINISHED, **conditions):
    with store.writing() as connection:
        ids = add_instances(connection, "/inputs/all.txt:1", [text for text, _ in attempts])
        outcomes = [outcome._replace(instance_id=ids[text]) for text, outcome in attempts]
        run_id = start_run(connection, CONDITIONS._replace(**conditions))
        record_outcomes(connection, run_id, outcomes * rounds, benchmark=True)
        update_run(connection, run_id, status, table_builds=builds and json.dumps(builds))
    return run_id


def compared(store, a, b):
    """Each side is a run's id, or the attempts of one round."""
    ids = [side if isinstance(side, int) else add_run(store, side) for side in (a, b)]
    return Comparison(*(load_run(store, id) for id in ids))
