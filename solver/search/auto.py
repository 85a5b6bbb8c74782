"""What `auto` races against the engine that it starts with, since nothing tells which will win."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from solver.result import Engine
from solver.rules.tokens import NoTokens
from solver.search.algorithm import Problem, Search
from solver.search.budget import Budget
from solver.search.own_bound import has_own_bound
from solver.search.race import Entrant, Race, Withdrawn
from solver.search.registry import algorithm, candidates, choose
from solver.shortcuts import without

if TYPE_CHECKING:
    from solver.search.analysis import Analysis

_SWEEPS = Engine.BFS, Engine.BIDIRECTIONAL
_GLANCE = 20_000
_GLANCE_A_RULE = 100
"""So that a glance takes about as long as the analysis that follows it."""


def race_for(problem: Problem, engine: Engine, search: Search) -> Race | None:
    """None if the engine has no rival."""
    rivals, puzzle, kernel = [], problem.puzzle, problem.kernel
    if not (kernel and (engine in _SWEEPS or has_own_bound(puzzle))):
        return None
    chosen = Entrant(engine, search)
    if has_own_bound(puzzle):
        own = algorithm(Engine.HEURISTIC).search_of(problem)
        rivals.append(Entrant(Engine.HEURISTIC, own, blocks_rivals=bool(puzzle._named_functions())))
        problem = problem._replace(puzzle=without(puzzle, ["fewest_moves_left"]))
        other = choose(problem, candidates(Engine.AUTO), is_auto=True)
        chosen = Entrant(other.engine, other.search_of(problem))
    if not (analysis := chosen.engine in _SWEEPS and puzzle.rule_analysis(problem.start)):
        return Race(chosen, lambda: [chosen, *rivals], 0) if rivals else None
    guided = Entrant(Engine.HEURISTIC, partial(_guided, analysis, problem))
    glance = max(_GLANCE, _GLANCE_A_RULE * kernel.max_moves)

    def field() -> list[Entrant]:
        is_plain = kernel.backwards() is kernel
        narrowed = None if is_plain else analysis.from_both_ends(problem.start)
        return [Entrant(Engine.BIDIRECTIONAL, narrowed) if narrowed else chosen, guided, *rivals]

    if analysis.tables_won:
        return Race(guided, field, 50 * glance, is_favourite=True)
    return Race(chosen, field, glance)


def _guided(analysis: Analysis, problem: Problem, budget: Budget) -> list[str] | None:
    try:
        analysis.tables_won = False
        path = analysis.guided(problem.start, problem.kernel, budget)
    except NoTokens:
        raise Withdrawn from None
    analysis.tables_won = True
    return path
