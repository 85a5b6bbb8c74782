"""What runs answered, to tell where they disagree."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Connection, select

from models.records import SETTLED
from models.tables import attempts


def answers_given(
    connection: Connection, run_ids: Collection[int], instance_ids: Collection[int]
) -> dict[tuple[int, int], set[int | None]]:
    """By run and instance: the number of each path that it found, and None for unsolvable."""
    query = select(attempts.c.run_id, attempts.c.instance_id, attempts.c.solution_number).where(
        attempts.c.run_id.in_(run_ids),
        attempts.c.instance_id.in_(instance_ids),
        attempts.c.status.in_(SETTLED),
    )
    answers: dict[tuple[int, int], set[int | None]] = defaultdict(set)
    for run_id, instance_id, path in connection.execute(query.distinct()):
        answers[run_id, instance_id].add(path)
    return answers
