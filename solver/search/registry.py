"""From a name in `Engine` to the module of that name here, and from what is asked to what runs."""

from functools import cache
from importlib import import_module

from solver.puzzle import AnyPuzzle
from solver.result import Engine
from solver.search.algorithm import Algorithm, Problem
from solver.shortcuts import trusted

FALLBACKS = (Engine.BFS, Engine.PYTHON)


@cache
def algorithm(engine: Engine) -> Algorithm:
    """The one subclass of `Algorithm` that the engine's module defines."""
    module = import_module(f"solver.search.{engine}")
    classes = (each for each in vars(module).values() if isinstance(each, type))
    own = (each for each in classes if each.__module__ == module.__name__)
    (kind,) = (each for each in own if issubclass(each, Algorithm))
    return kind(engine)


@cache
def candidates(asked: Engine) -> list[Algorithm]:
    """The engines that may run when this one is asked for, best first."""
    if asked is not Engine.AUTO:
        return [algorithm(engine) for engine in dict.fromkeys((asked, *FALLBACKS))]
    every = (algorithm(engine) for engine in Engine if engine is not Engine.AUTO)
    return sorted(every, key=lambda each: -(each.preference or 0))


def needs_table(engine: Engine) -> bool:
    """Whether a table must be prepared for it. For `auto` that is a choice, not a need."""
    return engine is not Engine.AUTO and algorithm(engine).needs_table


def needing_tables(asked: Engine, puzzle: AnyPuzzle, count: int, workers: int) -> list[Algorithm]:
    """The engines whose tables to prepare for this many instances with the puzzle's goal."""
    puzzle = trusted(puzzle)
    if asked is not Engine.AUTO:
        return [algorithm(asked)] if algorithm(asked).uses_tables(puzzle) else []
    return [each for each in candidates(asked) if each.repays(puzzle, count, workers)]


def choose(problem: Problem, engines: list[Algorithm], is_auto: bool) -> Algorithm:
    for each in engines:
        if (not is_auto or each.pays(problem)) and each.objection(problem) is None:
            return each
    raise AssertionError("the python engine suits everything")
