"""What `pipeline check` asks of explorations: to agree with themselves, each other and answers."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from models.database import Connection
from models.database.bulk import AnyRow
from models.errors import StoreError
from models.queries.exploration_audit import Length, every_exploration, lengths_found
from models.queries.explorations import StoredExploration, unpack_exploration
from models.records import EXPLORED, UNSETTLED, Question, Space
from pipeline.output.terminal import counted


def exploration_faults(connection: Connection) -> Iterator[tuple[str, int, str]]:
    """Each is `rows` or `contradiction`, with the instance's id and a message."""
    lengths, rows = lengths_found(connection), every_exploration(connection)
    for (id, rules), its_rows in groupby(rows, lambda row: (row.instance_id, row.plugin_hash)):
        sound = []
        for row in its_rows:
            try:
                stored = unpack_exploration(row)
                fault = _fault_in(row, stored)
            except StoreError:
                fault = "is damaged"
            if fault:
                yield "rows", id, f"its exploration in run {row.run_id} {fault}"
            elif stored.outcome.space:
                sound.append((row.run_id, stored.question, stored.outcome.space))
        for message in _contradictions(sound, lengths.get((id, rules), ())):
            yield "contradiction", id, message


def _fault_in(row: AnyRow, stored: StoredExploration) -> str | None:
    if row.status not in (EXPLORED, *UNSETTLED) or row.origin not in ("goal", "start"):
        return "has an unknown status or origin"
    if (space := stored.outcome.space) is None:
        return None
    from_goal, layers = row.origin == "goal", space.layers
    kept = min(row.examples, layers[-1] if layers else 0)
    holds = {
        "lacks counts, or has some that its origin does not give": all(
            (count is not None) == from_goal for count in (space.dead, space.solutions)
        ),
        "has a count that is too low": min(layers, default=1) > 0
        and min(space.states - 1, space.dead or 0, space.solutions or 0) >= 0,
        "has layers and dead ends that do not add up to its states": (
            sum(layers) + (space.dead or 0) == space.states
        ),
        "has a depth that is not its last layer's": row.depth == space.depth,
        "does not begin with one start": from_goal or layers[:1] == [1],
        "counts solutions without a goal, or none with one": (
            not from_goal or bool(space.solutions) == bool(layers)
        ),
        "has the wrong number of farthest positions": (
            len(space.farthest) == len(space.drawings) == kept
            and len(space.farthest_instances) in (0, kept)
        ),
    }
    return next((fault for fault, is_right in holds.items() if not is_right), None)


def _contradictions(
    spaces: Sequence[tuple[int, Question, Space]], answers: Sequence[Length]
) -> Iterator[str]:
    """All are under one version of the rules."""
    by_origin = sorted(spaces, key=lambda each: each[1].origin)
    for (run_a, asked_a, a), (run_b, asked_b, b) in pairwise(by_origin):
        counts = ("states", "layers", "length", "solutions")[
            : 4 if asked_a.origin == asked_b.origin else 1
        ]
        if differing := [name for name in counts if getattr(a, name) != getattr(b, name)]:
            what = " and ".join(differing)
            yield f"its explorations in runs {run_a} and {run_b} disagree on {what}"
    for run_id, question, space in spaces:
        for length, solve_id in answers:
            if clash := _clash(space, question.origin, length):
                found = "no solution" if length is None else f"a path of length {length}"
                yield f"run {solve_id} found {found}, but its exploration in run {run_id} {clash}"


def _clash(space: Space, origin: str, length: int | None) -> str | None:
    if length is None:
        return "reaches a goal" if origin == "goal" and space.layers else None
    if space.depth is None:
        return "reaches no goal"
    if origin == "goal" and length != space.length:
        return f"puts the start at {space.length}"
    return f"ends at {counted(space.depth, 'move')}" if length > space.depth else None
