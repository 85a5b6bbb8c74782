"""`--positions`: every position of one instance, as CSV."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace

from models.records import Outcome, Source
from pipeline.errors import BadNews, CommandError
from pipeline.inputs.plugin_faults import plugin_faults
from pipeline.inputs.plugins import Rulebook
from pipeline.output.tabular import as_text
from pipeline.output.terminal import JOINERS, counted
from pipeline.output.writing import write_text
from solver import LimitReached, Limits
from solver.puzzle import AnyPuzzle
from solver.search.exploring import Origin, positions

# As in other CSVs, except that `- - abc` must stay as it is: a minus alone runs nothing.
_FORMULA = re.compile(rf"[\s{JOINERS}]*([=+@]|-.*[=(!])")


def write_positions(
    path: Path,
    results: Sequence[tuple[Source, Outcome | None]],
    rulebook: Rulebook,
    origin: Origin,
    limits: Limits,
) -> list[str]:
    """Gives what to say."""
    if len(results) != 1:
        raise CommandError(f"--positions takes one instance, got {len(results):,}")
    ((source, outcome),) = results
    if not (source.instance and outcome and outcome.space):
        return [f"Nothing was written to {path}."]
    lines = _lines(rulebook.parse_stored(source.instance), origin, limits)
    write_text(path, lines, inputs=[Path(source.path)])
    return [f"Wrote {counted(outcome.space.states, 'position')} to {path}."]


def _lines(puzzle: AnyPuzzle, origin: Origin, limits: Limits) -> Iterator[str]:
    line_of = csv.writer(SimpleNamespace(write=str), lineterminator="\n").writerow
    yield line_of(["position", "distance"])
    with plugin_faults(type(puzzle)):
        try:
            for state, distance in positions(puzzle, origin, limits):
                yield line_of([as_text(str(puzzle.format_state(state)), _FORMULA), distance])
        except LimitReached as limit:
            raise BadNews(f"The positions could not be listed: {limit}.") from limit
