"""Everything that the store knows of one instance, for a terminal."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee

from models.database import Store
from models.queries.attempts import attempts_of
from models.queries.explorations import find_explorations
from models.queries.source_rows import labels_of
from pipeline.inputs.plugins import Rulebook
from pipeline.output.columns import columns
from pipeline.output.tabular import table_lines
from pipeline.output.terminal import abreast, counted, nearby
from pipeline.results.explorations.describing import outcome_lines
from pipeline.results.odds import odds_line
from pipeline.results.stored import StoredInstance
from solver import Limits, Status, replay
from solver.puzzle import AnyPuzzle

_MOVES_SHOWN = 200
_FILES_SHOWN = 50
ATTEMPT_COLUMNS = columns(
    "run", "status", "engine", "length", "seconds", "states", "peak_memory", "host"
)


def instance_lines(store: Store, rulebook: Rulebook, id: int, limits: Limits) -> Iterator[str]:
    instance = StoredInstance.load(store, rulebook, id)
    line, result, puzzle = instance.line, instance.result, instance.puzzle
    with store.reading() as connection:
        labels, attempts = labels_of(connection, id), attempts_of(connection, id)
        explorations, moves = list(find_explorations(connection, [id])), instance.moves(connection)
    instance.warn_if_outdated(result)

    yield f"Instance {id}: {line}"
    if result is None:
        yield "Not attempted by `pipeline solve` yet."
    elif instance.solved:
        yield f"solved in {counted(result.length, 'move')}"
    else:
        yield from f"{result.status}: {result.message}".split("\n")
    if result and result.derived:
        yield f"Worked out from the rules: {result.derived}"
    with instance.replaying():
        yield ""
        yield from _filmstrip(puzzle, islice(moves, _MOVES_SHOWN))
    if instance.solved and result.length > _MOVES_SHOWN:
        yield f"... and {result.length - _MOVES_SHOWN:,} more; `pipeline export {id} -` has all."
        yield ""
    for stored in explorations:
        instance.warn_if_outdated(stored.outcome, "explore")
        yield f"Explored from the {stored.question.origin} in run {stored.run_id}:"
        yield from outcome_lines(stored.outcome, stored.question.origin)
        yield ""
    yield "Files:" if labels else "Files: none holds it now, of those that `solve` has read."
    yield from (f"  {nearby(label)}" for label in labels[:_FILES_SHOWN])
    if len(labels) > _FILES_SHOWN:
        yield f"  and {len(labels) - _FILES_SHOWN:,} more"
    if attempts:
        yield ""
        yield "Attempts:"
        yield from table_lines((each._asdict() for each in attempts), ATTEMPT_COLUMNS)
        for attempt in attempts:
            if attempt.message and not (result and attempt.id == result.id):
                yield from f"run {attempt.run_id}: {attempt.message}".split("\n")
    if result is None or Status(result.status).settled:  # Last, since counting can take seconds.
        yield ""
        yield odds_line(rulebook, line, limits)


def _filmstrip(puzzle: AnyPuzzle, moves: Iterable[str]) -> Iterator[str]:
    """Each state under the move that gave it, as many abreast as the terminal has room for."""
    captions, played = tee(moves)
    frames = [
        [caption, *puzzle.draw_state(state).split("\n")]
        for caption, state in zip(chain(["start"], captions), replay(puzzle, played), strict=True)
    ]
    return abreast(frames)
