"""Making the levels that `generate` writes. A plugin does it in a child, which can be killed."""

from collections.abc import Iterator
from contextlib import closing
from functools import cache
from math import inf
from typing import NamedTuple

from pipeline.errors import CommandError
from pipeline.inputs.plugin_faults import plugin_faults
from pipeline.inputs.plugins import Rulebook
from pipeline.output.progress_bar import ProgressBar
from pipeline.workers.sandbox import Died, Overdue, Sandbox
from solver import InvalidInstance, Limits
from solver.generation import CannotGenerate, Wanted, generate, generator_for
from solver.generation.grades import Level
from solver.generation.sifting import difficulty
from solver.puzzle import AnyPuzzle, Catalog


class Order(NamedTuple):
    puzzle: str
    wanted: Wanted
    settings: tuple[tuple[str, str], ...]
    size: int
    seed: int
    limits: Limits
    graded: bool


def make_levels(order: Order, rulebook: Rulebook) -> tuple[list[Level], str | None]:
    """What is found and, if that is too little, why."""
    # A search stops itself at the timeout, and grading has as long again.
    seconds, levels = 2 * (order.limits.seconds or inf) + 1, list[Level]()
    with ProgressBar() as bar, closing(Sandbox(rulebook.files)) as sandbox:
        try:
            while len(levels) < order.size:
                bar.show("Generating", len(levels), order.size)
                if order.puzzle in rulebook.plugin_hashes:
                    levels.append(sandbox.call(seconds, _next_level, order))
                else:
                    levels.append(_next_level(rulebook.catalog, order))
        except (CannotGenerate, Overdue, Died) as shortfall:
            return levels, str(shortfall)
        finally:
            _levels.cache_clear()
    return levels, None


def _next_level(catalog: Catalog, order: Order) -> Level:
    with plugin_faults(kind := catalog[order.puzzle]):
        try:
            return next(_levels(kind, order))
        except InvalidInstance as error:
            raise CommandError(str(error)) from error
        except CannotGenerate as error:
            shortfall = error
    raise shortfall  # It is no fault of the plugin's.


@cache
def _levels(kind: type[AnyPuzzle], order: Order) -> Iterator[Level]:
    """Kept, so that each call goes on from the last."""
    generator = generator_for(kind, order.wanted, dict(order.settings))
    for puzzle in generate(generator, order.size, order.seed, order.limits):
        grading = difficulty(generator, puzzle, order.limits) if order.graded else ()
        yield Level(generator.file_text(puzzle), *grading)
