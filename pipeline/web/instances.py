"""An instance's page, the steps that it draws, and its solution.txt.

Each route takes `run`, to show that run's attempt in place of the instance's result.
"""

from functools import lru_cache
from http import HTTPStatus
from itertools import chain, islice, pairwise
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse

from models.filters import LARGEST_NUMBER
from models.queries.attempts import attempts_of, result_of
from models.queries.explorations import find_explorations
from models.queries.instances import find_instance
from models.queries.source_rows import labels_of
from pipeline.errors import CommandError
from pipeline.output.filenames import SOLUTION_FILE
from pipeline.output.terminal import printable
from pipeline.results.showing import ATTEMPT_COLUMNS
from pipeline.results.stored import REMEDY, StoredInstance
from pipeline.web import explorations
from pipeline.web.pages import as_json, render
from pipeline.web.site import Archive, Id, ThisArchive
from pipeline.web.steps import Steps
from solver import Style
from solver.limits import MAX_MOVES
from solver.scenes import scene_of

router = APIRouter(prefix="/instances/{id}")

PAGE_STEPS = 100
_STEPS_A_CHUNK = 5000
_OUTDATED = f"The plugin has changed. Another version of the plugin gave this result: {REMEDY}."


def _stored(
    id: Id,
    archive: ThisArchive,
    run: Annotated[int | None, Query(ge=1, le=LARGEST_NUMBER)] = None,
) -> StoredInstance:
    try:
        return StoredInstance.load(archive.store, archive.rulebook, id, run)
    except CommandError as error:
        raise HTTPException(HTTPStatus.NOT_FOUND, str(error)) from error


_ThisInstance = Annotated[StoredInstance, Depends(_stored)]


@router.get("")
def page(request: Request, instance: _ThisInstance, archive: ThisArchive) -> Response:
    with archive.store.reading() as connection:
        sources, attempts = labels_of(connection, instance.id), attempts_of(connection, instance.id)
        row, overall = find_instance(connection, instance.id), result_of(connection, instance.id)
        explored = list(find_explorations(connection, [instance.id]))
    puzzle = problem = None
    try:
        puzzle = instance.puzzle
    except CommandError as error:
        problem = str(error)
    return render(
        request,
        "instance.html",
        instance=instance,
        overall=overall,
        sources=sources,
        origin=row and row.origin,
        attempts=attempts,
        explorations=[explorations.shown(stored, archive.rulebook) for stored in explored],
        problem=problem,
        attempt_columns=ATTEMPT_COLUMNS,
        outdated=_OUTDATED if instance.is_outdated(instance.result) else None,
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
    puzzle = instance.puzzle
    with instance.replaying():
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
    return Steps(instance.puzzle, archive.store.read(instance.moves))


@router.get("/solution.txt")
def solution(instance: _ThisInstance, archive: ThisArchive, style: Style = Style.MOVES) -> Response:
    if not instance.solved:
        raise HTTPException(HTTPStatus.NOT_FOUND, f"instance {instance.id} has no solution")
    text = archive.store.read(instance.text, style)
    chunks = iter(lambda: "".join(islice(text, _STEPS_A_CHUNK)), "")
    # The first is made now, while a fault can still be answered with a message.
    return StreamingResponse(
        chain([next(chunks)], chunks),
        media_type="text/plain",
        headers={"Content-Disposition": f'attachment; filename="{SOLUTION_FILE}"'},
    )
