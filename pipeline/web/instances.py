"""An instance's page, the steps that it draws, and its solution.txt.

Each route takes `run`, to show that run's attempt in place of the instance's result.
"""

from collections.abc import Iterator
from functools import lru_cache
from http import HTTPStatus
from itertools import chain, islice, pairwise
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse

from models.database import Store
from models.filters import LARGEST_NUMBER
from models.queries.attempts import attempts_of, moves_of, result_of
from models.queries.explorations import find_explorations
from models.queries.instances import origin_of, text_of
from models.queries.source_rows import labels_of
from pipeline.errors import CommandError
from pipeline.output.filenames import SOLUTION_FILE
from pipeline.output.terminal import printable
from pipeline.results.exporting import attempt_text, no_such_instance
from pipeline.results.outdated import REMEDY, replaying, under_other_rules
from pipeline.results.showing import ATTEMPT_COLUMNS
from pipeline.web import explorations
from pipeline.web.pages import as_json, render
from pipeline.web.site import Archive, Id, ThisArchive
from pipeline.web.steps import Steps
from solver import InvalidInstance, Status, Style
from solver.limits import MAX_MOVES
from solver.scenes import scene_of

router = APIRouter(prefix="/instances/{id}")

PAGE_STEPS = 100
_STEPS_A_CHUNK = 5000
_OUTDATED = f"The plugin has changed. Another version of the plugin gave this result: {REMEDY}."


class StoredInstance(NamedTuple):
    id: int
    line: str
    run: int | None
    result: Any
    """The attempt to show, if there is one."""
    is_outdated: bool

    @property
    def solved(self) -> bool:
        return self.result is not None and self.result.status == Status.SOLVED


def _stored(
    id: Id,
    archive: ThisArchive,
    run: Annotated[int | None, Query(ge=1, le=LARGEST_NUMBER)] = None,
) -> StoredInstance:
    with archive.store.reading() as connection:
        line = text_of(connection, id)
        if line is None:
            raise HTTPException(HTTPStatus.NOT_FOUND, str(no_such_instance(archive.store, id)))
        result = result_of(connection, id, run)
    is_outdated = bool(result and under_other_rules(archive.rulebook, line, result.plugin_hash))
    return StoredInstance(id, line, run, result, is_outdated)


_ThisInstance = Annotated[StoredInstance, Depends(_stored)]


@router.get("")
def page(request: Request, instance: _ThisInstance, archive: ThisArchive) -> Response:
    with archive.store.reading() as connection:
        sources, attempts = labels_of(connection, instance.id), attempts_of(connection, instance.id)
        origin, overall = origin_of(connection, instance.id), result_of(connection, instance.id)
        explored = list(find_explorations(connection, [instance.id]))
    puzzle = problem = None
    try:
        puzzle = archive.rulebook.parse_stored(instance.line)
    except (CommandError, InvalidInstance) as error:
        problem = str(error)
    return render(
        request,
        "instance.html",
        instance=instance,
        overall=overall,
        sources=sources,
        origin=origin,
        attempts=attempts,
        explorations=[explorations.shown(stored, archive.rulebook) for stored in explored],
        problem=problem,
        attempt_columns=ATTEMPT_COLUMNS,
        outdated=_OUTDATED if instance.is_outdated else None,
        replay=None if puzzle is None else _replay_settings(instance),
    )


def _replay_settings(instance: StoredInstance) -> dict[str, Any]:
    # Naming the run keeps the page on one solution, whatever a batch adds meanwhile.
    query = f"run={instance.result.run_id}&" if instance.result else ""
    return {
        "address": f"/instances/{instance.id}/steps?{query}start=",
        "length": instance.result.length if instance.solved else 0,
        "pageSize": PAGE_STEPS,
    }


@router.get("/steps")
def steps(
    instance: _ThisInstance,
    archive: ThisArchive,
    start: Annotated[int, Query(ge=0, le=MAX_MOVES)] = 0,
) -> Response:
    puzzle = archive.rulebook.parse_stored(instance.line)
    with replaying(instance.id, puzzle, instance.is_outdated):
        # A move's gesture depends on the state before it.
        found = _steps_of(archive, instance).read(max(0, start - 1), PAGE_STEPS + bool(start))
        scene = scene_of(puzzle)
        return as_json(
            [
                {"move": move, "state": printable(puzzle.format_state(state))}
                | scene.frame(before, move, state)
                for (_, before), (move, state) in pairwise(found if start else found[:1] + found)
            ]
        )


@lru_cache(maxsize=4)
def _steps_of(archive: Archive, instance: StoredInstance) -> Steps[Any]:
    return Steps(archive.rulebook.parse_stored(instance.line), _moves(archive.store, instance))


def _moves(store: Store, instance: StoredInstance) -> Iterator[str]:
    if not instance.solved:
        return iter(())
    with store.reading() as connection:
        return moves_of(connection, instance.id, instance.result.solution_number)


@router.get("/solution.txt")
def solution(instance: _ThisInstance, archive: ThisArchive, style: Style = Style.MOVES) -> Response:
    if not instance.solved:
        raise HTTPException(HTTPStatus.NOT_FOUND, f"instance {instance.id} has no solution")
    with archive.store.reading() as connection:
        id, line, _, attempt, _ = instance
        text = attempt_text(connection, archive.rulebook, id, line, attempt, style)
    chunks = iter(lambda: "".join(islice(text, _STEPS_A_CHUNK)), "")
    # The first is made now, while a fault can still be answered with a message.
    return StreamingResponse(
        chain([next(chunks)], chunks),
        media_type="text/plain",
        headers={"Content-Disposition": f'attachment; filename="{SOLUTION_FILE}"'},
    )
