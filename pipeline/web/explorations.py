"""What `explore` found, as a part of an instance's page."""

from decimal import Decimal
from http import HTTPStatus
from io import StringIO
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Response

from models.queries.explorations import StoredExploration, find_explorations
from pipeline.output.tabular import Format, write_rows
from pipeline.web import questions
from pipeline.web.referee import Referee
from pipeline.web.site import Id, ThisStore
from solver.search.exploring import Origin

router = APIRouter()

_MOST_DRAWN = 12


@router.get("/instances/{id}/layers.csv")
def layers(
    id: Id,
    store: ThisStore,
    origin: Origin = Origin.GOAL,
    format: Literal["csv", "excel"] = "csv",
) -> Response:
    with store.reading() as connection:
        found = next(find_explorations(connection, [id], origin), None)
    if not (found and found.outcome.space):
        cause = f"instance {id} has no finished exploration from the {origin}"
        raise HTTPException(HTTPStatus.NOT_FOUND, cause)
    text, rows = StringIO(), enumerate(found.outcome.space.layers)
    write_rows(Format(format), ("distance", "positions"), rows, out=text)
    return Response(text.getvalue(), media_type="text/csv")


def shown(stored: StoredExploration, referee: Referee) -> dict[str, Any]:
    """What instance-space.html needs of one exploration."""
    # Only these pages wait for Matplotlib.
    from pipeline.benchmarking.charts.figures import layers_chart

    space, origin = stored.outcome.space, stored.question.origin
    drawn = space.farthest_instances[:_MOST_DRAWN] if space else []
    return {
        "run": stored.run_id,
        "origin": origin,
        "outcome": stored.outcome,
        "space": space,
        "digits": Decimal,  # `str` refuses a very long int.
        "chart": layers_chart(space.layers, origin) if space and space.layers else None,
        "diagrams": referee.survey(questions.diagram, drawn),
    }
