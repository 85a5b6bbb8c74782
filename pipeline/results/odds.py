"""An instance's shortest solutions and its chance, in a line for `show`."""

from contextlib import suppress
from decimal import MIN_EMIN, Context
from fractions import Fraction
from math import inf

from pipeline.inputs.plugin_faults import PluginFault
from pipeline.inputs.plugins import Rulebook
from pipeline.output.terminal import format_count
from pipeline.workers.runner import Runner
from solver import LimitReached, Limits, Status, reading
from solver.generation import generator_class
from solver.puzzle import AnyPuzzle
from solver.search.counting import count_distinct

_UNCOUNTED = "Its solutions could not be counted"


def odds_line(rulebook: Rulebook, instance: str, limits: Limits) -> str:
    with Runner(rulebook, reading.Context(rulebook.catalog), limits) as runner:
        try:
            return runner.run(instance, limits.seconds or inf, _counted, limits)
        except PluginFault as fault:
            return f"{_UNCOUNTED}: {fault}."


def _counted(puzzle: AnyPuzzle, limits: Limits) -> str:
    generator, distinct = generator_class(type(puzzle)), ""
    try:
        solutions = generator.solutions(puzzle, limits)
        chance, count = solutions.odds()
    except LimitReached as limit:
        # Counting is many searches, so how far the last one came tells nothing.
        remedy = {Status.TIMEOUT: "--timeout", Status.OUT_OF_MEMORY: "--memory"}.get(limit.status)
        cause = f"{str(limit).partition(';')[0]}; try a larger {remedy}" if remedy else limit
        return f"{_UNCOUNTED}: {cause}."
    with suppress(LimitReached):
        distinct = f" ({count_distinct(solutions):,} distinct)"
    grade = generator.grade_of(chance)
    return (
        f"{format_count(count)} solution{'s' * (count != 1)}{distinct}; "
        f"chance that random play wins {format_chance(chance)}{f' ({grade})' if grade else ''}"
    )


def format_chance(chance: Fraction) -> str:
    """Three digits, however small it is.

    >>> format_chance(Fraction(1, 48000)), format_chance(Fraction(1, 2**5000))
    ('2.08e-05', '7.08e-1506')
    """
    if chance == 0 or chance > 1e-300:
        return f"{float(chance):.3g}"
    return f"{Context(3, Emin=MIN_EMIN).divide(chance.numerator, chance.denominator):g}"
