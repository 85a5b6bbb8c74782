"""An instance's page, the steps that it draws, and its solution.txt.

Each route takes `run`, to show that run's attempt in place of the instance's result.
"""

from collections.abc import Callable
from functools import lru_cache
from http import HTTPStatus
from itertools import chain, islice
from sys import intern
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse

from models.database import Store
from models.filters import LARGEST_NUMBER
from models.queries.attempts import attempts_of, result_of
from models.queries.explorations import find_explorations
from models.queries.instances import find_instance
from models.queries.source_rows import labels_of
from pipeline.errors import CommandError
from pipeline.output.filenames import SOLUTION_FILE
from pipeline.results.showing import ATTEMPT_COLUMNS
from pipeline.results.stored import REMEDY, StoredInstance
from pipeline.web import explorations, questions
from pipeline.web.pages import as_json, render
from pipeline.web.referee import Refusal
from pipeline.web.site import Id, Site, ThisSite, ThisStore
from solver import Style
from solver.limits import MAX_MOVES

router = APIRouter(prefix="/instances/{id}")

PAGE_STEPS = 100
_STEPS_A_CHUNK = 5000
_OUTDATED = f"The plugin has changed. Another version of the plugin gave this result: {REMEDY}."


def _stored(
    id: Id,
    store: ThisStore,
    site: ThisSite,
    run: Annotated[int | None, Query(ge=1, le=LARGEST_NUMBER)] = None,
) -> StoredInstance:
    try:
        return StoredInstance.load(store, site.referee.rulebook, id, run)
    except CommandError as error:
        raise HTTPException(HTTPStatus.NOT_FOUND, str(error)) from error


_ThisInstance = Annotated[StoredInstance, Depends(_stored)]


@router.get("")
def page(request: Request, instance: _ThisInstance, store: ThisStore, site: ThisSite) -> Response:
    with store.reading() as connection:
        sources, attempts = labels_of(connection, instance.id), attempts_of(connection, instance.id)
        row, overall = find_instance(connection, instance.id), result_of(connection, instance.id)
        explored = list(find_explorations(connection, [instance.id]))
    problem = None
    try:
        if not instance.is_plugin:  # A plugin's faults show as its steps are drawn.
            instance.rulebook.parse_stored(instance.line)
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
        explorations=[explorations.shown(stored, site.referee) for stored in explored],
        problem=problem,
        attempt_columns=ATTEMPT_COLUMNS,
        outdated=_OUTDATED if instance.is_outdated(instance.result) else None,
        replay=None if problem else _replay_settings(instance),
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
    instance: _ThisInstance, site: ThisSite, start: Annotated[int, Query(ge=0, le=MAX_MOVES)] = 0
) -> Response:
    return as_json(_replayed(site, instance, questions.steps, start, PAGE_STEPS))


def _replayed(
    site: Site, instance: StoredInstance, question: Callable[..., Any], *more: object
) -> Any:
    try:
        return site.referee.ask(question, instance.line, _moves(site.store, instance), *more)
    except Refusal as fault:
        raise instance.unplayable(fault) from fault


@lru_cache(maxsize=4)
def _moves(store: Store, instance: StoredInstance) -> tuple[str, ...]:
    return tuple(map(intern, store.read(instance.moves)))  # A long solution repeats a few moves.


@router.get("/solution.txt")
def solution(
    instance: _ThisInstance, store: ThisStore, site: ThisSite, style: Style = Style.MOVES
) -> Response:
    if not instance.solved:
        raise HTTPException(HTTPStatus.NOT_FOUND, f"instance {instance.id} has no solution")
    if instance.is_plugin:
        text = iter([_replayed(site, instance, questions.solution, style)])
    else:
        text = store.read(instance.text, style)
    chunks = iter(lambda: "".join(islice(text, _STEPS_A_CHUNK)), "")
    # The first is made now, while a fault can still be answered with a message.
    return StreamingResponse(
        chain([next(chunks)], chunks),
        media_type="text/plain",
        headers={"Content-Disposition": f'attachment; filename="{SOLUTION_FILE}"'},
    )
