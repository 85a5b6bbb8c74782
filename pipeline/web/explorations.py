"""What `explore` found, as a part of an instance's page."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from http import HTTPStatus
from io import StringIO
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Response

from models.queries.explorations import StoredExploration, find_explorations
from models.records import Space
from pipeline.errors import CommandError
from pipeline.inputs.plugin_faults import plugin_faults
from pipeline.inputs.plugins import Rulebook
from pipeline.output.tabular import Format, write_rows
from pipeline.web.site import Id, ThisArchive
from solver.scenes import Picture, scene_of
from solver.search.exploring import Origin

router = APIRouter()

_MOST_DRAWN = 12


@router.get("/instances/{id}/layers.csv")
def layers(
    id: Id,
    archive: ThisArchive,
    origin: Origin = Origin.GOAL,
    format: Literal["csv", "excel"] = "csv",
) -> Response:
    with archive.store.reading() as connection:
        found = next(find_explorations(connection, [id], origin), None)
    if not (found and found.outcome.space):
        cause = f"instance {id} has no finished exploration from the {origin}"
        raise HTTPException(HTTPStatus.NOT_FOUND, cause)
    text, rows = StringIO(), enumerate(found.outcome.space.layers)
    write_rows(Format(format), ("distance", "positions"), rows, out=text)
    return Response(text.getvalue(), media_type="text/csv")


def shown(stored: StoredExploration, rulebook: Rulebook) -> dict[str, Any]:
    """What instance-space.html needs of one exploration."""
    from pipeline.benchmarking.charts.figures import (
        layers_chart,  # Only these pages wait for Matplotlib.
    )

    space, origin = stored.outcome.space, stored.question.origin
    return {
        "run": stored.run_id,
        "origin": origin,
        "outcome": stored.outcome,
        "space": space,
        "digits": Decimal,  # `str` refuses a very long int.
        "chart": layers_chart(space.layers, origin) if space and space.layers else None,
        "drawings": list(_drawings(space, rulebook)) if space else [],
    }


def _drawings(space: Space, rulebook: Rulebook) -> Iterator[Picture]:
    """The first of the farthest positions. Those that today's rules cannot draw stay as text."""
    with suppress(CommandError):
        for line in space.farthest_instances[:_MOST_DRAWN]:
            puzzle = rulebook.parse_stored(line)
            with plugin_faults(type(puzzle)):
                yield scene_of(puzzle).picture(puzzle.start())
